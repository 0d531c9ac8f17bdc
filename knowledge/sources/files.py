"""A folder's files as text."""

from pathlib import Path

from charset_normalizer import from_bytes

from knowledge.errors import CopomError

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # what editors and Excel save in Brazil


def decode(data: bytes) -> str | None:
    return data.decode(encoding) if (encoding := encoding_of(data)) else None


def encoding_of(data: bytes) -> str | None:
    """The first of the encodings that fits, or None if it is no text."""
    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1)
    # The library's own ranking takes some long UTF-8 texts for Windows-1252.
    found = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if found is None or "\0" in str(found):
        return None
    return "utf-8-sig" if found.encoding == "utf_8" else found.encoding


def read_text(path: Path) -> str:
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise CopomError(f"{path}: {error.strerror}.") from None
    if text is None:
        raise CopomError(f"{path}: not a text file; save it as UTF-8 text or CSV.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def text_of_pdf(pdf: bytes) -> str:
    """Empty if it can't be opened, or is a scan."""
    from knowledge.sources.pdf import page_texts  # most runs never need PDFium

    return "\n".join("\n".join(page_texts(pdf, every_gap=True) or []).splitlines()).strip()


def read_printed(path: Path) -> str:
    """A PDF's text, or a text file that was taken from one."""
    text = text_of_pdf(path.read_bytes()) if path.suffix.lower() == ".pdf" else read_text(path)
    if not text.strip():
        raise CopomError(f"{path}: it holds no text that can be read.")
    return text.strip()


def signature_of(path: Path) -> tuple[int, ...] | None:
    """It changes when the file does. None if there is none to look at."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
