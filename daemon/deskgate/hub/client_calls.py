"""Puts every call to a client of the hub through the gate, as `POST /hub/call`."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec

from deskgate.as_json import indented_json
from deskgate.catalog import Auth, Descriptor, Invocation, Method
from deskgate.errors import CallError, Reason
from deskgate.gate.arguments import Arguments, given_in, validate
from deskgate.gate.effects import Effect, fingerprint_of
from deskgate.gate.endpoint import Context, Endpoint, Plan, Preview, Result
from deskgate.gate.gate import WaitArguments
from deskgate.gate.offer import WAIT, Forwarding
from deskgate.hub.access import HubToken
from deskgate.hub.clients import Client, Clients
from deskgate.text import shortened

HUB_CALL = "/hub/call"
DEADLINE_SECONDS: float = 600
KEPT_TICKETS = 4096
_LONGEST_TICKET = 200
# How the history ends a call that got a ticket. "running" would say that it has not ended.
_WAITING: dict[str, Reason] = {"approval_pending": "approval_pending", "running": "busy"}


class Request(Arguments, frozen=True, kw_only=True):
    method: Method
    path: str
    query: dict[str, Any] | None = None
    # Any JSON value will do, but hosts accept only a schema that names one type.
    body: Annotated[Any, msgspec.Meta(extra_json_schema={"type": "object"})] = None
    headers: dict[str, str] | None = None
    auth: Auth | None = None


class ClientCall(Request, frozen=True, kw_only=True):
    client: str


R = TypeVar("R", bound=Request)
CONTENTS = ("query", "body", "headers", "auth")


def read_request(kind: type[R], invocation: Invocation) -> R:
    """The body is someone else's to interpret, so a string stays a string."""
    given = given_in(invocation)
    body = given.pop("body", None)
    return msgspec.structs.replace(validate(kind, given), body=body)


class ClientAnswer(Result):
    """`{"data": ...}`. Wrapped, so that none of a client's fields passes for one of the gate's."""

    from_deskgate = False


class ClientError(CallError):
    """A client's own error. The caller gets it as it came, and the history none of its words."""

    def __init__(self, client_id: str, error: dict[str, Any]) -> None:
        waiting = _WAITING.get(_text_in(error.get("details"), "reason"))
        news = "a ticket to wait with" if waiting else "an error"
        super().__init__(waiting or "failed", f"{shortened(client_id)} answered with {news}.")
        self._error = error

    def to_json(self) -> dict[str, Any]:
        return self._error or super().to_json()


@dataclass(frozen=True, kw_only=True)
class ClientCalls(Forwarding):
    forget_tickets: Callable[[HubToken], None]


def client_calls(clients: Clients, deadline_seconds: float = DEADLINE_SECONDS) -> ClientCalls:
    """Make it once and keep it: it remembers the tickets that clients have given."""
    calls = _ClientCalls(clients, deadline_seconds)
    call = Endpoint(
        *("POST", HUB_CALL, "Call a client of the hub.", ClientCall, calls.plan),
        contents=CONTENTS,
        available=False,  # so that it answers, yet is in no catalog that we publish
        direct=False,
        cancellable=True,
        read_arguments=lambda invocation: read_request(ClientCall, invocation),
    )
    wait = Endpoint("POST", WAIT, "", WaitArguments, calls.plan_wait, cancellable=True)
    return ClientCalls([call], wait=wait, has_ticket=calls.has_ticket, forget_tickets=calls.forget)


def no_such_client(client_id: str) -> CallError:
    return CallError(
        "not_found", f'There is no client "{shortened(client_id)}". listClients shows who is here.'
    )


class _Ticket(NamedTuple):
    """A downstream Deskgate takes all our callers for one, so we keep their tickets apart."""

    caller: str
    text: str
    client_id: str
    token: str


class _ClientCalls:
    def __init__(self, clients: Clients, deadline_seconds: float) -> None:
        self._clients = clients
        self._deadline_seconds = deadline_seconds
        self._tickets: dict[_Ticket, Effect] = {}  # least recently given first

    async def plan(self, call: ClientCall, context: Context) -> Plan:
        if context.caller.startswith("mdp:"):
            raise CallError("denied", "An MDP server cannot call this hub's clients.")
        client, descriptor, _ = self._resolve(call)
        effect = _effect_of(client, descriptor)
        if (call.method, call.path) == ("POST", WAIT):
            wait = Invocation("POST", WAIT, call.query or {}, call.body)
            if "ticket" in (given := given_in(wait)):
                return self._resume(client, validate(WaitArguments, given), context)
        return self._plan(call, effect, context)

    def has_ticket(self, caller: str, ticket: str) -> bool:
        return self._giver_of(caller, ticket) is not None

    def forget(self, token: HubToken) -> None:
        """Tickets given to it or by it must not pass to the next token of its name."""
        self._tickets = {
            each: effect
            for each, effect in self._tickets.items()
            if each.caller != token.caller and each.token != token.name
        }

    async def plan_wait(self, wait: WaitArguments, context: Context) -> Plan:
        client = self._clients.get(self._giver_of(context.caller, wait.ticket) or "")
        if client is None:
            raise CallError("offline", "The client that gave this ticket is not connected now.")
        return self._resume(client, wait, context)

    def _giver_of(self, caller: str, ticket: str) -> str | None:
        held = (each for each in self._tickets if each.text == ticket and each.caller == caller)
        return next((each.client_id for each in held), None)

    def _resume(self, client: Client, wait: WaitArguments, context: Context) -> Plan:
        """Allowed along with the call that got the ticket, so nothing else may go with it."""
        effect = self._tickets.get(_Ticket(context.caller, wait.ticket, client.id, client.token))
        if effect is None:
            raise CallError("not_found", f"{shortened(client.id)} gave you no such ticket.")
        body = {name: value for name, value in msgspec.structs.asdict(wait).items() if value}
        call = ClientCall(client=client.id, method="POST", path=WAIT, body=body)
        return self._plan(call, msgspec.structs.replace(effect, settled=True), context)

    def _plan(self, call: ClientCall, effect: Effect, context: Context) -> Plan:
        planned, described, _ = self._resolve(call)

        async def run() -> Result:
            client, descriptor, params = self._resolve(call)
            if (client.token, descriptor) != (planned.token, described):
                raise CallError("conflict", "The client changed, so nothing was sent. Try again.")
            return await self._send(client, call, params, context.caller, effect)

        summary = f"call {call.method} {shortened(call.path)} on {shortened(call.client)}"
        return Plan(summary, (effect,), run, lambda: _preview(call))

    def _resolve(self, call: ClientCall) -> tuple[Client, Descriptor, dict[str, str]]:
        client = self._clients.get(call.client)
        if client is None:
            raise no_such_client(call.client)
        if found := client.find(call.method, call.path):
            return client, *found
        raise CallError(
            "not_found",
            f"{shortened(client.id)} has no {call.method} {shortened(call.path)}. "
            "listPaths shows what it has.",
        )

    async def _send(
        self, client: Client, call: ClientCall, params: dict[str, str], caller: str, effect: Effect
    ) -> Result:
        try:
            async with asyncio.timeout(self._deadline_seconds):
                answer = await client.call(
                    call.method, call.path, params, call.query, call.body, call.headers, call.auth
                )
        except TimeoutError:
            raise CallError(
                "expired",
                f"{shortened(client.id)} did not answer in {self._deadline_seconds:g} s. "
                "Check whether the call took effect before making it again.",
            ) from None
        error = answer.error or {}
        gives_tickets = client.find("POST", WAIT) is not None
        ticket = _text_in(answer.data if answer.ok else error.get("details"), "ticket")
        if gives_tickets and 0 < len(ticket) <= _LONGEST_TICKET:
            self._remember(_Ticket(caller, ticket, client.id, client.token), effect)
        if not answer.ok:
            raise ClientError(client.id, error)
        result = ClientAnswer() if answer.data is msgspec.UNSET else ClientAnswer(data=answer.data)
        result.from_deskgate = gives_tickets
        return result

    def _remember(self, ticket: _Ticket, effect: Effect) -> None:
        self._tickets.pop(ticket, None)
        self._tickets[ticket] = effect
        if len(self._tickets) > KEPT_TICKETS:
            del self._tickets[next(iter(self._tickets))]


def _effect_of(client: Client, descriptor: Descriptor) -> Effect:
    return Effect(
        "hub.call",
        provider=client.id,
        tool=f"{descriptor.method or 'GET'} {descriptor.path}",
        fingerprint=fingerprint_of([client.token, descriptor]),
    )


def _preview(call: ClientCall) -> Preview:
    given = {name: value for name in CONTENTS if (value := getattr(call, name)) is not None}
    arguments = indented_json(given) if given else ""
    return Preview("text", f"{call.method} {call.path}\n{arguments}".rstrip())


def _text_in(fields: object, name: str) -> str:
    value = fields.get(name) if isinstance(fields, dict) else None
    return value if isinstance(value, str) else ""
