"""An MCP server with one tool, and the authorization server that guards it, on loopback."""

import base64
import hashlib
import json
import secrets
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit


def visit(address):
    """A browser whose person agrees at once."""
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as page:
        page.read()


class OAuthServer:
    """Use as a context manager. A refresh token works once."""

    def __init__(self, *, guarded=True, registers=True):
        self.guarded, self.registers = guarded, registers
        self.declines = False
        self.scope_to_call = None
        self.authorization_endpoint = None
        self.clients = {"own-id": "own-secret"}
        self.access, self.refresh = {}, {}  # the valid ones, with their scopes
        self.issued, self.grants, self.authorizations, self.headers_seen = [], [], [], []
        self._codes = {}
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        self.url = f"{self.origin}/mcp"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def answer(self, method, path, query, body, authorization):
        """The status, a JSON body, and headers."""
        match method, path:
            case "POST", "/mcp" | "/other":
                return self._mcp(json.loads(body), authorization)
            case "GET", "/.well-known/oauth-protected-resource" if self.guarded:
                return 200, {"resource": self.origin, "authorization_servers": [self.origin]}, {}
            case "GET", "/.well-known/oauth-authorization-server" if self.guarded:
                return 200, self._metadata(), {}
            case "POST", "/register":
                self.clients[client := secrets.token_hex(4)] = None
                return 201, json.loads(body) | {"client_id": client}, {}
            case "GET", "/authorize":
                return self._authorize(query)
            case "POST", "/token":
                return self._token(dict(parse_qsl(body)))
            case "POST", "/revoke":
                for valid in (self.access, self.refresh):
                    valid.pop(dict(parse_qsl(body))["token"], None)
                return 200, {}, {}
        return 405 if path == "/mcp" else 404, {}, {}

    def _metadata(self):
        return {
            "issuer": self.origin,
            "authorization_endpoint": self.authorization_endpoint or f"{self.origin}/authorize",
            "token_endpoint": f"{self.origin}/token",
            "revocation_endpoint": f"{self.origin}/revoke",
            "registration_endpoint": f"{self.origin}/register" if self.registers else None,
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": ["none", "client_secret_post"],
        }

    def _authorize(self, query):
        self.authorizations.append(query)
        self._codes[code := secrets.token_hex(8)] = query
        outcome = {"error": "access_denied"} if self.declines else {"code": code}
        back = urlencode(outcome | {"state": query["state"]})
        return 302, {}, {"Location": f"{query['redirect_uri']}?{back}"}

    def _token(self, form):
        if self.clients.get(form.get("client_id"), "") != form.get("client_secret"):
            return 401, {"error": "invalid_client"}, {}
        if form["grant_type"] == "refresh_token":
            scope = self.refresh.pop(form["refresh_token"], None)
        else:
            asked = self._codes.pop(form["code"])
            digest = hashlib.sha256(form["code_verifier"].encode()).digest()
            proven = base64.urlsafe_b64encode(digest).rstrip(b"=").decode()
            scope = asked.get("scope", "") if proven == asked["code_challenge"] else None
        if scope is None:
            return 400, {"error": "invalid_grant"}, {}
        access, refresh = secrets.token_hex(16), secrets.token_hex(16)
        self.access[access] = self.refresh[refresh] = scope
        self.issued += access, refresh
        self.grants.append(form["grant_type"])
        tokens = {"access_token": access, "refresh_token": refresh, "token_type": "Bearer"}
        return 200, tokens | {"expires_in": 3600, "scope": scope}, {}

    def _mcp(self, message, authorization):
        self.headers_seen.append(authorization)
        scope = self.access.get((authorization or "").removeprefix("Bearer "))
        if self.guarded and scope is None:
            return 401, {}, {"WWW-Authenticate": 'Bearer scope="read"'}
        method, needed = message.get("method"), self.scope_to_call
        if method == "tools/call" and needed and needed not in scope.split():
            challenge = f'Bearer error="insufficient_scope", scope="{needed}"'
            return 403, {}, {"WWW-Authenticate": challenge}
        if "id" not in message:
            return 202, {}, {}
        results = {
            "initialize": {
                "protocolVersion": "2025-06-18",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "guarded", "version": "1"},
            },
            "tools/list": {"tools": [{"name": "hello", "inputSchema": {"type": "object"}}]},
            "tools/call": {"content": [{"type": "text", "text": "hello"}]},
        }
        unknown = {"error": {"code": -32601, "message": "Method not found"}}
        outcome = {"result": results[method]} if method in results else unknown
        return 200, {"jsonrpc": "2.0", "id": message["id"], **outcome}, {}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        target = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        query, authorization = dict(parse_qsl(target.query)), self.headers["Authorization"]
        status, data, headers = self.server.owner.answer(
            self.command, target.path, query, body, authorization
        )
        content = json.dumps(data).encode()
        self.send_response(status)
        headers |= {"Content-Type": "application/json", "Content-Length": len(content)}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass
