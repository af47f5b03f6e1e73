"""Converts the document on standard input to Markdown, in a process that may be killed.

Arguments: the file's extension, and the memory it may take. Exit status 0 comes with the Markdown
on standard output, and REFUSED with an error's reason and the end of its message.
"""

import sys

from deskgate_capabilities.files.system import limit_own_memory

REFUSED = 3

_LOCKED = ("unavailable", "is protected by a password")
_DAMAGED = ("invalid", "is damaged, or not the kind of document that its name says")


class _RefusalError(Exception):
    """Its arguments are a reason and the end of a message."""


def main() -> int:
    extension, memory = sys.argv[-2:]
    import anydoc

    limit_own_memory(int(memory))
    content = sys.stdin.buffer.read()
    kind = anydoc.format_from_bytes(content) or anydoc.format_from_extension(extension)
    try:
        if kind == "pdf":  # anydoc guesses at its layout, and moves or drops text when wrong
            markdown = _of_pdf(content)
        else:  # any other choice for `ocr` uploads the document
            markdown = anydoc.to_markdown_bytes(content, kind, ocr="reject")
    except _RefusalError as error:
        return _refuse(*error.args)
    except anydoc.EncryptedError:
        return _refuse(*_LOCKED)
    except (anydoc.ResourceLimitError, MemoryError):
        return _refuse("too_large", "unpacks to more than is safe to convert")
    except anydoc.ConvertError:
        return _refuse(*_DAMAGED)
    sys.stdout.buffer.write(markdown.encode(errors="replace"))
    return 0


def _of_pdf(content: bytes) -> str:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(content)
        texts = [page.get_textpage().get_text_bounded().strip() for page in document]
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise _RefusalError(*(_LOCKED if is_locked else _DAMAGED)) from None
    if not any(texts):
        raise _RefusalError("unavailable", "has no text. It may be a scan, and there is no OCR")
    pages = (
        f"## Page {number}\n\n{text or '*(No text: this page is blank or a picture.)*'}\n"
        for number, text in enumerate(texts, start=1)
    )
    # PDFium has a character of its own for a hyphen at the end of a line.
    return "\n".join(pages).replace("\r\n", "\n").replace("\x02", "-\n")


def _refuse(reason: str, cause: str) -> int:
    sys.stdout.buffer.write(f"{reason} {cause}".encode())
    return REFUSED


if __name__ == "__main__":
    sys.exit(main())
