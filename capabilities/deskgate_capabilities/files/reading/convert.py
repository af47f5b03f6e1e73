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
    except anydoc.NeedsOcrError as error:
        pages = ", ".join(map(str, error.pages[:20]))
        refusal = (
            f"unavailable is a scan: {len(error.pages)} of its {error.page_count} pages ({pages}) "
            "hold pictures and no text, and Deskgate does no OCR"
        )
    except anydoc.EncryptedError:
        refusal = "unavailable is protected by a password"
    except (anydoc.ResourceLimitError, MemoryError):
        refusal = "too_large unpacks to more than is safe to convert"
    except anydoc.ConvertError:
        refusal = "invalid is damaged, or not the kind of document that its name says"
    sys.stdout.buffer.write(refusal.encode())
    return REFUSED


if __name__ == "__main__":
    sys.exit(main())
