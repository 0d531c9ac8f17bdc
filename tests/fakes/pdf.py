"""A plain PDF of a text, for the atas that the Banco Central serves only in that form."""

import textwrap

_LINES_A_PAGE = 60
_LAYOUT = "/MediaBox [0 0 595 842] /Resources << /Font << /F1 3 0 R >> >>"
_ESCAPES = str.maketrans({"\\": r"\\", "(": r"\(", ")": r"\)"})


def pdf_of(text):
    lines = [
        line
        for paragraph in text.splitlines()
        for line in textwrap.wrap(paragraph, 110, break_long_words=False, break_on_hyphens=False)
    ]
    pages = [lines[start : start + _LINES_A_PAGE] for start in range(0, len(lines), _LINES_A_PAGE)]
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for page in pages:
        shown = " ".join(f"({line.translate(_ESCAPES)}) '" for line in page)
        stream = f"BT /F1 9 Tf 12 TL 40 800 Td {shown} ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R {_LAYOUT} /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body, offsets = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, start=1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n0000000000 65535 f \n{offsets}{trailer}".encode(
        "cp1252", "replace"
    )
