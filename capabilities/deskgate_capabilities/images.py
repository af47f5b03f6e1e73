"""Fits an image into a result."""

import base64
import io
import threading
from typing import TYPE_CHECKING

from deskgate.errors import CallError
from deskgate.text import byte_size

if TYPE_CHECKING:
    from PIL.Image import Image

LARGEST_IMAGE_BYTES = 64 * 1024 * 1024
MOST_PIXELS = 64_000_000

_FITTING_BYTES = 1_000_000 // 4 * 3
_LONGEST_SIDE = 8000  # models refuse more
_SCALED_SIDE = 2560
# Only these are decoded: some of Pillow's other readers start programs.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "ICO", "AVIF")
_FORMATS_HOSTS_TAKE = ("PNG", "JPEG", "GIF", "WEBP")
_ORIENTATION_TAG = 0x0112

_decoding = threading.BoundedSemaphore(2)  # each may take some hundred MB


def fit_image(content: bytes) -> dict[str, str]:
    """A result's `image` field, with at most 1 MB of base64. Blocks, and fails with CallError.

    An image that fits, in a format that hosts take, keeps its bytes.
    """
    from PIL import Image

    if len(content) > LARGEST_IMAGE_BYTES:
        raise CallError("too_large", f"The image is over {byte_size(LARGEST_IMAGE_BYTES)}.")
    too_many_pixels = CallError("too_large", f"The image has over {MOST_PIXELS:,} pixels.")
    try:
        with _decoding, Image.open(io.BytesIO(content), formats=_FORMATS) as image:
            fits = len(content) <= _FITTING_BYTES and max(image.size) <= _LONGEST_SIDE
            if not fits:
                image.draft(None, (_SCALED_SIDE, _SCALED_SIDE))  # a JPEG can decode at less size
            if image.width * image.height > MOST_PIXELS:
                raise too_many_pixels
            image.load()  # a broken image would make the host's whole request fail
            upright = image.getexif().get(_ORIENTATION_TAG, 1) == 1
            if fits and upright and image.format in _FORMATS_HOSTS_TAKE:
                return _field(image.format, content)
            return _scaled(image)
    except CallError:
        raise
    except Image.DecompressionBombError:
        raise too_many_pixels from None
    except Exception as error:  # Pillow's readers raise all kinds on damaged input
        message = f"The image is damaged, or in none of these formats: {', '.join(_FORMATS)}."
        raise CallError("invalid", message) from error


def _scaled(source: "Image") -> dict[str, str]:
    from PIL import Image, ImageOps

    is_photo = source.format in ("JPEG", "MPO")
    ImageOps.exif_transpose(source, in_place=True)
    if source.mode.startswith("I;16"):  # a plain conversion would clip it to white
        source = source.convert("I").point(lambda value: value / 256)
    mode = "RGBA" if source.has_transparency_data else "RGB"
    image = source if source.mode == mode else source.convert(mode)
    image.thumbnail((_SCALED_SIDE, _SCALED_SIDE))
    image.info.clear()
    # PNG keeps the text in a screenshot sharp.
    if not is_photo and len(content := _saved(image, "PNG")) <= _FITTING_BYTES:
        return _field("PNG", content)
    if mode == "RGBA":
        image = Image.alpha_composite(Image.new(mode, image.size, "white"), image).convert("RGB")
    while len(content := _saved(image, "JPEG")) > _FITTING_BYTES:
        side = int(max(image.size) * 0.95 * (_FITTING_BYTES / len(content)) ** 0.5)
        image.thumbnail((side, side))
    return _field("JPEG", content)


def _saved(image: "Image", kind: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, quality=85, compress_level=3)
    return buffer.getvalue()


def _field(kind: str, content: bytes) -> dict[str, str]:
    return {"mime_type": f"image/{kind.lower()}", "base64": base64.b64encode(content).decode()}
