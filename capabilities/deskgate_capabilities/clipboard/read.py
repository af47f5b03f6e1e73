"""GET /clipboard/read."""

from functools import partial
from typing import Annotated

from deskgate.gate.arguments import CursorArguments, about
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Context, Endpoint, Plan, Preview, Result
from deskgate.text import visible
from deskgate.workers import in_worker
from deskgate_capabilities.clipboard.clipboard import Clip, Clipboard
from deskgate_capabilities.clipboard.formats import Format, paths_in, text_of
from deskgate_capabilities.desktop.pictures import picture_reading
from deskgate_capabilities.desktop.previewed import Reading, reading_plan
from deskgate_capabilities.desktop.session import Unavailable, required


class ReadArguments(CursorArguments, frozen=True):
    format: Annotated[Format, about("Default: the best one on offer.")] | None = None


def read_endpoint(clipboard: Clipboard | Unavailable) -> Endpoint[ReadArguments]:
    async def plan(arguments: ReadArguments, _: Context) -> Plan:
        summary = "read the clipboard" + (f" ({arguments.format})" if arguments.format else "")
        read = partial(_read, required(clipboard), arguments)
        return reading_plan(summary, Effect("clipboard.read"), read)

    return Endpoint(
        "GET",
        "/clipboard/read",
        "Read what the person copied: text, HTML, an image or the paths of files.",
        ReadArguments,
        plan,
        needs=("clipboard.read",),
        long_fields=("text", "paths"),
        available=not isinstance(clipboard, Unavailable),
    )


async def _read(clipboard: Clipboard, arguments: ReadArguments) -> Reading:
    clip = await clipboard.read(arguments.format)
    return await in_worker(_reading_of, clip)


def _reading_of(clip: Clip) -> Reading:
    result: Result = {"format": clip.format, "formats": clip.offered}
    if clip.format == "image":
        return picture_reading(clip.content, "This image is what will be sent.", result)
    text = text_of(clip.content, clip.type_name)
    if clip.format != "files":
        return Reading({**result, "text": text}, Preview("text", text))
    paths = paths_in(text)
    # A newline in a name must not pass for the start of another path.
    return Reading({**result, "paths": paths}, Preview("text", "\n".join(map(visible, paths))))
