"""Prepares images for a prompt and for the clipboard. All of it blocks."""

import base64
import io
from typing import TYPE_CHECKING

from deskgate.errors import CallError
from deskgate.gate.endpoint import Preview, Result
from deskgate_capabilities.desktop.previewed import Reading
from deskgate_capabilities.images import MOST_PIXELS, fit_image

if TYPE_CHECKING:
    from PIL.Image import Image


def picture_reading(content: bytes, caption: str, others: Result) -> Reading:
    """A result with the image fitted into it, and a preview of those same bytes."""
    field = fit_image(content)
    if field["mime_type"] not in ("image/png", "image/jpeg"):  # all that a prompt can show
        field = fit_image(_reencoded(content))
    preview = Preview("text", caption, base64.b64decode(field["base64"]))
    return Reading({**others, "image": field}, preview)


def full_size_png(content: bytes) -> bytes:
    """An image file's pixels, upright, in the one format that every program pastes."""
    fit_image(content)  # refuses what is damaged, too large or unsafe to decode
    return _reencoded(content)


def png_of(image: "Image") -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()


def _reencoded(content: bytes) -> bytes:
    from PIL import Image, ImageOps

    with Image.open(io.BytesIO(content)) as source:
        if source.width * source.height > MOST_PIXELS:
            raise CallError("too_large", f"The image has over {MOST_PIXELS:,} pixels.")
        image = ImageOps.exif_transpose(source)
    if image.mode not in ("1", "L", "LA", "I;16", "I;16B", "P", "RGB", "RGBA"):
        image = image.convert("RGBA")
        image.info.clear()  # its colour profile is for the old mode
    return png_of(image)
