"""POST /clipboard/write."""

from typing import Annotated

from deskgate.errors import CallError
from deskgate.gate.arguments import Arguments, about
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Context, Endpoint, Plan, Preview, Result
from deskgate.text import byte_size
from deskgate_capabilities.clipboard.clipboard import LARGEST_TEXT_BYTES, Clipboard
from deskgate_capabilities.clipboard.formats import formats_among
from deskgate_capabilities.desktop.session import Unavailable, required
from deskgate_capabilities.toolkit import HTML, TEXT

_WRITING = Effect("clipboard.write")
_ONLY_TEXT_KEPT = (
    "This desktop's clipboard holds one format at a time, so only text was copied. "
    "Send html alone to paste with formatting."
)


class WriteArguments(Arguments, frozen=True):
    text: str | None = None
    html: Annotated[str, about("On Linux it is left out if text is given too.")] | None = None


def write_endpoint(clipboard: Clipboard | Unavailable) -> Endpoint[WriteArguments]:
    def plan(arguments: WriteArguments, context: Context) -> Plan:
        has_text = arguments.text is not None or arguments.html is not None
        if not has_text:
            raise CallError("invalid", "Give text, html or both; or else image_path alone.")
        return _plan_text(required(clipboard), arguments)

    return Endpoint(
        "POST",
        "/clipboard/write",
        "Replace the clipboard with text, HTML or an image, for the person to paste.",
        WriteArguments,
        plan,
        needs=("clipboard.write",),
        contents=("text", "html"),
        available=not isinstance(clipboard, Unavailable),
    )


def _plan_text(clipboard: Clipboard, arguments: WriteArguments) -> Plan:
    given = {TEXT: arguments.text, HTML: arguments.html}
    texts = {name: text for name, text in given.items() if text is not None}
    result: Result = {}
    if len(texts) > 1 and not clipboard.holds_several_types:
        del texts[HTML]
        result["note"] = _ONLY_TEXT_KEPT
    contents = {name: text.encode() for name, text in texts.items()}
    size = sum(map(len, contents.values()))
    if size > LARGEST_TEXT_BYTES:
        limit = byte_size(LARGEST_TEXT_BYTES)
        raise CallError("too_large", f"The clipboard takes at most {limit}. Write a file instead.")

    async def preview() -> Preview:
        if len(texts) == 1:
            return Preview("text", "".join(texts.values()))
        return Preview("text", f"As text:\n{texts[TEXT]}\n\nAs HTML:\n{texts[HTML]}")

    async def run() -> Result:
        await clipboard.write(contents)
        return {"formats": list(formats_among(list(contents))), **result}

    kinds = " and ".join("text" if name == TEXT else "HTML" for name in texts)
    summary = f"replace the clipboard with {byte_size(size)} of {kinds}"
    return Plan(summary if size else "clear the clipboard", (_WRITING,), run, preview)
