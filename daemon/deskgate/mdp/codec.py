"""Messages to and from JSON. Whatever goes wrong is a CallError, fit to answer with. No I/O."""

import re
from contextlib import suppress

import msgspec

from deskgate import limits
from deskgate.errors import CallError
from deskgate.mdp.messages import CallClientResult, Message
from deskgate.text import byte_size, shortened

# ValueError covers msgspec's own errors and lone surrogates.
UNREADABLE = (ValueError, RecursionError)

_REQUEST_ID = re.compile(r'"requestId"\s{0,99}:\s{0,99}("(?:[^"\\]|\\.){0,999}")')
_decoder: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)
_encoder = msgspec.json.Encoder()


class _Request(msgspec.Struct, rename="camel"):
    request_id: str


def decode(frame: str | bytes) -> Message:
    if not isinstance(frame, str):
        raise CallError("invalid", "The message came in a binary frame. Send a text frame.")
    try:
        return _decoder.decode(frame)
    except RecursionError:
        advice = f"Keep it within {limits.NESTING_LEVELS} levels."
        raise CallError("too_large", f"The message nests too deeply. {advice}") from None
    except ValueError as error:
        raise CallError(
            "invalid",
            "The message is not valid MDP. Correct it and send it again.",
            excerpt=shortened(str(error)),
        ) from None


def request_id_in(frame: str | bytes) -> str | None:
    """The id under which to answer a frame that `decode` refused, if it shows one."""
    text = frame if isinstance(frame, str) else frame.decode(errors="replace")
    try:
        return msgspec.json.decode(text, type=_Request).request_id
    except msgspec.ValidationError:
        return None  # sound JSON without an id of its own; one further in is not ours to answer
    except UNREADABLE:
        if found := _REQUEST_ID.search(text):
            with suppress(ValueError):
                return msgspec.json.decode(found[1], type=str)
        return None


def encode(message: Message) -> bytes:
    what = "result" if isinstance(message, CallClientResult) else "message"
    try:
        frame = _encoder.encode(message)
    except Exception as error:  # encoding runs code of the objects that it meets
        raise CallError(
            "failed",
            f"The {what} cannot be written as JSON. It must hold only JSON values and valid text.",
            excerpt=shortened(_valid_text(str(error))),
        ) from None
    if len(frame) > limits.MESSAGE_BYTES:
        raise CallError(
            "too_large",
            f"The {what} is {byte_size(len(frame))}, over the limit of "
            f"{byte_size(limits.MESSAGE_BYTES)}. Ask for less at a time.",
        )
    return frame


def encode_error(request_id: str, error: CallError) -> bytes:
    answer = error.to_json()
    try:
        return encode(CallClientResult(request_id, ok=False, error=answer))
    except CallError:
        # The cause still gets through, without whatever made it unsendable.
        answer["message"] = _valid_text(shortened(answer["message"], 2000))
        answer["details"] = {"reason": error.reason}
        return _encoder.encode(CallClientResult(request_id, ok=False, error=answer))


def _valid_text(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
