"""Converts the document on standard input to Markdown, in a process that may be killed.

Arguments: the file's extension, and the memory it may take. Exit status 0 comes with the Markdown
on standard output, and REFUSED with an error's reason and the end of its message.
"""

import sys

from deskgate_capabilities.files.system import limit_own_memory

REFUSED = 3


def main() -> int:
    extension, memory = sys.argv[-2:]
    import anydoc

    limit_own_memory(int(memory))
    content = sys.stdin.buffer.read()
    kind = anydoc.format_from_bytes(content) or anydoc.format_from_extension(extension)
    try:
        # The only other choice uploads the document.
        sys.stdout.buffer.write(anydoc.to_markdown_bytes(content, kind, ocr="reject").encode())
        return 0
    except anydoc.NeedsOcrError:
        if markdown := _page_by_page(content):
            sys.stdout.buffer.write(markdown.encode(errors="replace"))
            return 0
        refusal = "unavailable is a scan with no text, and Deskgate does no OCR"
    except anydoc.EncryptedError:
        refusal = "unavailable is protected by a password"
    except (anydoc.ResourceLimitError, MemoryError):
        refusal = "too_large unpacks to more than is safe to convert"
    except anydoc.ConvertError:
        refusal = "invalid is damaged, or not the kind of document that its name says"
    sys.stdout.buffer.write(refusal.encode())
    return REFUSED


def _page_by_page(pdf: bytes) -> str:
    """anydoc refuses a whole PDF for one page without text, even if that is only its cover."""
    import pypdfium2

    texts = [page.get_textpage().get_text_bounded().strip() for page in pypdfium2.PdfDocument(pdf)]
    pages = (
        f"## Page {number}\n\n{text or '*(No text: this page is blank or a picture.)*'}\n"
        for number, text in enumerate(texts, start=1)
    )
    return "\n".join(pages).replace("\r\n", "\n") if any(texts) else ""


if __name__ == "__main__":
    sys.exit(main())
