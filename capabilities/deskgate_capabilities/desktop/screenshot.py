"""GET /desktop/screenshot."""

import asyncio
import math
import time
from functools import partial
from typing import TYPE_CHECKING, Annotated

from deskgate.errors import CallError
from deskgate.gate.arguments import Arguments, about
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Context, Endpoint, Plan
from deskgate.workers import in_worker
from deskgate_capabilities.desktop.cameras import Camera
from deskgate_capabilities.desktop.pictures import picture_reading, png_of
from deskgate_capabilities.desktop.previewed import Reading, reading_plan
from deskgate_capabilities.desktop.session import Unavailable, required
from deskgate_capabilities.toolkit import Toolkit

if TYPE_CHECKING:
    from PIL.Image import Image

_PATIENCE_SECONDS = 5
_FADE_OUT_SECONDS = 0.7  # desktops go on drawing a window for a moment after it closes

Region = Annotated[
    list[int], about("[x, y, width, height] in screen pixels.", min_length=4, max_length=4)
]


class ScreenshotArguments(Arguments, frozen=True):
    region: Region | None = None


def screenshot_endpoint(
    camera: Camera | Unavailable, toolkit: Toolkit | None
) -> Endpoint[ScreenshotArguments]:
    turn = asyncio.Lock()  # each capture takes tens of megabytes

    async def plan(arguments: ScreenshotArguments, _: Context) -> Plan:
        capture, region = required(camera), arguments.region
        if region and (min(region[:2]) < 0 or min(region[2:]) < 1):
            raise CallError("invalid", "In region, x and y are at least 0, and sizes at least 1.")

        async def read(*, unseen: bool = False) -> Reading:
            async with turn:
                try:
                    screen = await (_apart_from_prompts(capture, toolkit) if unseen else capture())
                except TimeoutError:
                    message = "The desktop did not answer. Try again, or tell the person."
                    raise CallError("unavailable", message) from None
                return await in_worker(_reading_of, screen, region)

        summary = "take a screenshot of " + ("part of the screen" if region else "the whole screen")
        return reading_plan(summary, Effect("desktop.screenshot"), read, partial(read, unseen=True))

    return Endpoint(
        "GET",
        "/desktop/screenshot",
        "A picture of the person's screen, or of a region for more detail.",
        ScreenshotArguments,
        plan,
        needs=("desktop.screenshot",),
        available=not isinstance(camera, Unavailable),
    )


async def _apart_from_prompts(capture: Camera, toolkit: Toolkit | None) -> "Image":
    """A prompt shows what is not allowed yet, such as the clipboard, so it must not be pictured."""
    if toolkit is None:
        return await capture()
    seen = await asyncio.wait_for(toolkit.prompt_last_seen(), _PATIENCE_SECONDS)
    if seen != math.inf:
        await asyncio.sleep(max(0, seen + _FADE_OUT_SECONDS - time.monotonic()))
        screen = await capture()
        if await asyncio.wait_for(toolkit.prompt_last_seen(), _PATIENCE_SECONDS) == seen:
            return screen
    message = "A Deskgate prompt is on the screen. Try again once it has been answered."
    raise CallError("busy", message)


def _reading_of(screen: "Image", region: list[int] | None) -> Reading:
    size = {"width": screen.width, "height": screen.height}
    x, y, width, height = region or (0, 0, screen.width, screen.height)
    if x + width > screen.width or y + height > screen.height:
        message = f"The region leaves the screen, which is {screen.width} by {screen.height}."
        raise CallError("invalid", message, screen=size)
    picture = png_of(screen.crop((x, y, x + width, y + height)))
    caption = f"This picture is what will be sent ({width} by {height} pixels of the screen)."
    return picture_reading(picture, caption, {"screen": size})
