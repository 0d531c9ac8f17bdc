"""Files as a desk's programs save them, and as they go wrong."""

import io
import zipfile

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_FONT = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica"
_FONT += " /Encoding /WinAnsiEncoding >> >>"


def word_file(body, padding=0):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        document = f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", document + " " * padding)
    return packed.getvalue()


def drawn_pdf(*pages, trailer=""):
    """Each page is a content stream. PDFium finds the objects without a table of them."""
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Kids [{kids}] /Count {len(pages)} >>"]
    for page in pages:
        layout = f"/MediaBox [0 0 595 842] /Resources << {_FONT} >>"
        objects += [
            f"<< /Type /Page /Parent 2 0 R {layout} /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(page)} >>\nstream\n{page}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF\n".encode("cp1252")


def printed(*lines):
    return "BT /F 10 Tf 14 TL 40 800 Td " + " ".join(f"({line}) '" for line in lines) + " ET"


def encrypted_pdf():
    key = f"/Filter /Standard /V 1 /R 2 /P -4 /O ({'o' * 32}) /U ({'u' * 32})"
    return drawn_pdf(printed("Segredo"), trailer=f"/Encrypt << {key} >> /ID [(a) (a)]")
