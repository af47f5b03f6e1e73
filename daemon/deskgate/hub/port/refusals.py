"""Why a request or a message is turned away, in terms of HTTP and of WebSocket."""

from starlette.responses import JSONResponse, Response

from deskgate.errors import DeskgateError

_CLOSE_CODES = {413: 1009, 415: 1003, 503: 1013}
_POLICY_VIOLATION = 1008


class Refusal(DeskgateError):
    """Its message never repeats a credential."""

    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self._headers = headers
        self.close_code = _CLOSE_CODES.get(status, _POLICY_VIOLATION)

    def response(self) -> Response:
        challenge = {"www-authenticate": 'Bearer realm="Deskgate"'} if self.status == 401 else None
        return JSONResponse({"error": str(self)}, self.status, challenge or self._headers)


def no_token() -> Refusal:
    return Refusal(401, "The token is missing or not valid. Make one with `deskgate token create`.")


def too_large() -> Refusal:
    return Refusal(413, "The message is over the limit of 16 MB. Send less at a time.")
