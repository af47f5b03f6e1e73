"""`GET /skills/ID/a` and `GET /ID/skills/a` read the skill `/a/skill.md` of a client."""

from typing import Any, NamedTuple
from urllib.parse import unquote

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from deskgate.catalog import Invocation
from deskgate.errors import CallError
from deskgate.hub.access import HubToken
from deskgate.hub.client_calls import HUB_CALL, ClientError
from deskgate.hub.clients import Clients
from deskgate.hub.port.admission import is_credential
from deskgate.hub.port.requests import while_connected
from deskgate.service import Service

HOLD_SECONDS: float = 45

_CODE_STATUSES = {"bad_request": 400, "not_found": 404, "not_ready": 503, "timeout": 504}
_REFUSED = ("denied", "no_approver")


class Skill(NamedTuple):
    client_id: str
    folder: str


def skill_at(request: Request) -> Skill | None:
    # Split before decoding, as an id may hold a slash.
    match [unquote(each) for each in request.scope["raw_path"].rstrip(b"/").split(b"/")]:
        case ["", "skills", client_id, *folders] | ["", client_id, "skills", *folders]:
            return Skill(client_id, "".join(f"/{each}" for each in folders))
    return None


async def read_skill(
    service: Service, clients: Clients, request: Request, skill: Skill, token: HubToken
) -> Response:
    path = f"{skill.folder}/skill.md"
    query = {name: value for name, value in request.query_params.items() if name != "token"}
    is_own = skill.client_id == service.client_id
    if is_own:
        invocation = Invocation("GET", path, query)
    else:
        client, in_capitals = clients.get(skill.client_id), f"{skill.folder}/SKILL.md"
        if client and not client.find("GET", path) and client.find("GET", in_capitals):
            path = in_capitals
        given = {"query": query, "headers": _headers_to_pass_on(request)}
        call = {"client": skill.client_id, "method": "GET", "path": path}
        invocation = Invocation("POST", HUB_CALL, body=call | {k: v for k, v in given.items() if v})
    invocation.caller, invocation.hold_seconds = token.caller, HOLD_SECONDS
    try:
        result = await while_connected(request, service.catalog.invoke(invocation))
    except CallError as error:
        return JSONResponse({"error": error.to_json()}, _status_of(error))
    return _as_text(result if is_own else result.get("data"))


def _headers_to_pass_on(request: Request) -> dict[str, str]:
    return {
        name: value
        for name, value in request.headers.items()
        if name == "accept-language" or (name.startswith("x-") and not is_credential(name))
    }


def _status_of(error: CallError) -> int:
    if isinstance(error, ClientError):
        return 502
    return 403 if error.reason in _REFUSED else _CODE_STATUSES.get(error.to_json()["code"], 502)


def _as_text(content: Any) -> Response:
    """Never as the type that the client declares, which could make it a page of our origin."""
    if isinstance(content, str):
        return Response(content, media_type="text/markdown")
    return JSONResponse({"data": content})
