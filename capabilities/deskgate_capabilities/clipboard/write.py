"""POST /clipboard/write."""

from typing import Annotated

from deskgate.errors import CallError
from deskgate.gate.arguments import Arguments, about
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Context, Endpoint, Plan, Preview, Result
from deskgate.locations import Locations
from deskgate.text import byte_size
from deskgate.workers import in_worker
from deskgate_capabilities.clipboard.clipboard import LARGEST_TEXT_BYTES, Clipboard
from deskgate_capabilities.clipboard.formats import formats_among
from deskgate_capabilities.desktop.pictures import full_size_png, picture_reading
from deskgate_capabilities.desktop.session import Unavailable, required
from deskgate_capabilities.desktop.shown_file import ShownFile
from deskgate_capabilities.files.guard import Guard, Place
from deskgate_capabilities.images import LARGEST_IMAGE_BYTES
from deskgate_capabilities.toolkit import HTML, PNG, TEXT

_WRITING = Effect("clipboard.write")
_ONLY_TEXT_KEPT = (
    "This desktop's clipboard holds one format at a time, so only text was copied. "
    "Send html alone to paste with formatting."
)


class WriteArguments(Arguments, frozen=True):
    text: str | None = None
    html: Annotated[str, about("On Linux it is left out if text is given too.")] | None = None
    image_path: Annotated[str, about("An image in an exposed folder.")] | None = None


def write_endpoint(
    locations: Locations, clipboard: Clipboard | Unavailable
) -> Endpoint[WriteArguments]:
    def plan(arguments: WriteArguments, context: Context) -> Plan:
        has_text = arguments.text is not None or arguments.html is not None
        if has_text == (arguments.image_path is not None):
            raise CallError("invalid", "Give text, html or both; or else image_path alone.")
        if arguments.image_path is None:
            return _plan_text(required(clipboard), arguments)
        return _plan_image(
            required(clipboard), Guard(locations, context).resolve(arguments.image_path)
        )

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


def _plan_image(clipboard: Clipboard, place: Place) -> Plan:
    summary = f"replace the clipboard with the image {place.label}"
    reading = place.effect("files.read")
    try:
        shown = ShownFile(place)
    except CallError as error:
        return Plan.failing(summary, (_WRITING, reading), error, (reading,))

    def content() -> bytes:
        with shown.open() as file:
            return file.read(LARGEST_IMAGE_BYTES + 1)

    def preview() -> Preview:
        return picture_reading(content(), f"{place.label}, {shown.size}", {}).preview

    async def run() -> Result:
        await clipboard.write({PNG: await in_worker(lambda: full_size_png(content()))})
        return {"formats": ["image"]}

    return Plan(summary, (_WRITING, reading), run, preview, target=shown.version)
