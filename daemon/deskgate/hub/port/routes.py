"""The port's ASGI app. Host and Origin are checked here, before any route."""

from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import Message, Receive, Scope, Send
from starlette.websockets import WebSocket

from deskgate.hub.clients import Clients
from deskgate.hub.port import http_loop, websocket
from deskgate.hub.port.admission import COOKIE, COOKIE_SECONDS
from deskgate.hub.port.mcp_route import McpRoute
from deskgate.hub.port.refusals import Refusal, no_token
from deskgate.hub.port.requests import body_of, check_length, require
from deskgate.hub.port.skills import read_skill, skill_at
from deskgate.hub.port.switchboard import Switchboard
from deskgate.hub.port.wires import Wire
from deskgate.service import Service

# Nothing that the port serves is to run as a page, be guessed to be a script, or be kept.
_ON_EVERY_ANSWER = {
    "content-security-policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
    "vary": "Origin",
}


class Routes:
    def __init__(self, service: Service, clients: Clients, board: Switchboard) -> None:
        self.mcp = McpRoute(service)
        self._service = service
        self._clients = clients
        self._board = board
        self._admission = board.admission
        self._loop = http_loop.HttpLoop(board)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self._serve_websocket(WebSocket(scope, receive, send), receive, send)
            return
        try:
            with suppress(ClientDisconnect):
                await self._serve_request(Request(scope, receive), send)
        finally:
            Wire.of(scope).rest()

    async def _serve_websocket(self, socket: WebSocket, receive: Receive, send: Send) -> None:
        try:
            self._admission.check_host(socket)
            if socket.scope["path"].startswith("/mdp/"):
                raise Refusal(404, "Open the WebSocket at /. This hub is in no cluster.")
            await websocket.serve(self._board, socket, receive, send)
        except Refusal as refusal:
            await socket.send_denial_response(refusal.response())

    async def _serve_request(self, request: Request, send: Send) -> None:
        added = dict(_ON_EVERY_ANSWER)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = list(message.get("headers", ()))
                headers = MutableHeaders(scope=message)
                for name, value in added.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            self._admission.check_host(request)
            if page := self._admission.page_of(request):
                added |= _for_page(page)
            self._board.check_open()
            check_length(request)
            response = await self._answer(request, send_with_headers)
        except Refusal as refusal:
            response = refusal.response()
        if response:
            await response(request.scope, request.receive, send_with_headers)

    async def _answer(self, request: Request, send: Send) -> Response | None:
        if request.method == "OPTIONS":
            return _preflight(request)
        match request.scope["path"].rstrip("/").split("/")[1:]:
            case ["mdp", "meta"]:
                return _meta(request)
            case ["mdp", "auth"]:
                return await self._trade_for_cookie(request)
            case ["mdp", "http-loop", "connect" | "send" | "poll" | "disconnect" as action]:
                return await self._loop.answer(request, action)
            case ["mdp", "clients", _, *_]:
                return self._tell_of_twin(request)
            case ["mcp"]:
                await self.mcp.serve(request, self._admission.caller_of(request), send)
                return None
        if skill := skill_at(request):
            token = self._admission.caller_of(request)
            require(request, "GET")
            return await read_skill(self._service, self._clients, request, skill, token)
        # An MCP host that is refused looks under /.well-known, and a 404 says there is no OAuth.
        if request.scope["path"].startswith("/.well-known/") or self._admission.token_of(request):
            raise Refusal(404, "There is nothing here. MCP is at /mcp, and MDP at / and /mdp.")
        raise no_token()

    def _tell_of_twin(self, request: Request) -> Response:
        """Lets a client that was replaced see whether it would in turn replace another."""
        if not (token := self._admission.token_of(request)):
            raise no_token()
        require(request, "GET")
        if not self._board.holds(token, request.scope["path"].removeprefix("/mdp/clients/")):
            raise Refusal(404, "No client with this token has this id.")
        return Response(status_code=204)

    async def _trade_for_cookie(self, request: Request) -> Response:
        require(request, "POST", "DELETE")
        admission, cookie, seconds = self._admission, "", 0
        if request.method == "POST":
            # Not for another cookie, or one would never expire.
            token = admission.token_in(await body_of(request)) or admission.stated_token(request)
            if not token:
                raise no_token()
            cookie, seconds = admission.cookie_for(token, request), COOKIE_SECONDS
        response = Response(status_code=204)
        secure = admission.tls is not None
        response.set_cookie(
            COOKIE, cookie, seconds, secure=secure, httponly=True, samesite="strict"
        )
        return response


def _for_page(origin: str) -> dict[str, str]:
    return {
        "access-control-allow-origin": origin,
        "access-control-allow-credentials": "true",
        "access-control-expose-headers": "mcp-session-id, mcp-protocol-version, www-authenticate",
    }


def _preflight(request: Request) -> Response:
    headers = {
        "access-control-allow-methods": "GET, POST, DELETE",
        "access-control-allow-headers": request.headers.get("access-control-request-headers", ""),
        "access-control-allow-private-network": "true",
        "access-control-max-age": "600",
    }
    return Response(status_code=204, headers=headers)


def _meta(request: Request) -> Response:
    """Without `cluster`, a clustering server takes us for no peer at all, and so never joins."""
    require(request, "GET", "HEAD")
    scheme, host = request.scope["scheme"], request.headers["host"]
    return JSONResponse(
        {
            "protocol": "mdp",
            "protocolVersion": "2.0.0",
            "supportedProtocolRanges": ["^2.0.0"],
            "serverId": "deskgate",  # anyone may ask, so it does not name the machine
            "endpoints": {
                "ws": f"{scheme.replace('http', 'ws')}://{host}",
                "httpLoop": f"{scheme}://{host}/mdp/http-loop",
                "auth": f"{scheme}://{host}/mdp/auth",
                "meta": f"{scheme}://{host}/mdp/meta",
            },
            "features": {"upstreamProxy": False, "clusterControl": False},
        }
    )
