"""One client's connection, whichever transport carries it."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from deskgate.errors import CallError
from deskgate.hub.access import HubToken, without_tokens
from deskgate.hub.clients import AuthSource, Client, Mode
from deskgate.hub.port import bounds, reading
from deskgate.hub.port.outbox import Outbox
from deskgate.hub.port.refusals import Refusal, no_token
from deskgate.mdp import codec, messages
from deskgate.mdp.messages import CallClient, CallClientResult
from deskgate.text import visible

if TYPE_CHECKING:
    from deskgate.hub.port.switchboard import Switchboard

log = logging.getLogger(__name__)


class Farewell(NamedTuple):
    code: int  # of a WebSocket's close frame
    reason: str = "The session has ended. Connect again."
    status: int = 404  # for a poll that is waiting


class Connection:
    def __init__(
        self,
        board: "Switchboard",
        mode: Mode,
        token: HubToken | None,
        origin: str | None,
    ) -> None:
        self.mode = mode
        self.secure = board.admission.tls is not None
        self.token = token
        self.origin = origin
        self.connected_at = self.last_seen_at = time.time()
        self.client: Client | None = None
        self.outbox = Outbox()
        self.farewell: Farewell | None = None  # once it is closed
        self.on_close: Callable[[], object] = lambda: None
        self._board = board
        self._transport_token = token
        self._calls: dict[str, asyncio.Future[CallClientResult | CallError]] = {}
        self._missed_pings = 0
        self._timer = self._await_registration()

    def note_seen(self) -> None:
        self.last_seen_at = time.time()
        self._missed_pings = 0

    def receive(self, frame: str) -> None:
        """Raises `Refusal`, after closing the connection unless it can go on."""
        if self.farewell:
            return
        try:
            self._handle(reading.without_half_characters(frame))
        except Refusal as refusal:
            # Most clients do not show what they are told. Strangers must not fill the log.
            if token := self.token or self._token_in(frame):
                why = visible(without_tokens(str(refusal)))
                log.info("Hub: refused a message with the token %s. %s", token.name, why)
            # A WebSocket can say no only by closing. The HTTP loop has the answer to the request.
            if not (self.mode == "http-loop" and self.token and refusal.status == 400):
                self.refuse(refusal)
            raise

    async def call(self, client: Client, message: CallClient) -> CallClientResult:
        if client is not self.client:
            raise CallError("offline", f'"{client.id}" has left the hub. The call was not sent.')
        request_id = message.request_id = secrets.token_hex(12)
        frame = codec.encode(message)
        if self._board.tokens.appear_in(frame):
            raise CallError(
                "invalid", "The call holds a token of this hub, so it was not sent. Leave it out."
            )
        if not self.outbox.put(request_id, frame):
            raise CallError("busy", f'"{client.id}" is not reading its calls. Try again later.')
        self._calls[request_id] = asyncio.get_running_loop().create_future()
        try:
            outcome = await self._calls[request_id]
        finally:
            self._calls.pop(request_id, None)
            self.outbox.withdraw(request_id)
        if isinstance(outcome, CallError):
            raise outcome
        return outcome

    def revoke(self, token: HubToken) -> None:
        if self._transport_token == token:  # or the next registration would bring it back
            self._transport_token = None
        if self.token == token:
            self.refuse(Refusal(401, "The token has been removed."))

    def refuse(self, refusal: Refusal) -> None:
        self.close(Farewell(refusal.close_code, str(refusal), refusal.status))

    def close(self, farewell: Farewell) -> None:
        if not self.farewell:
            self.farewell = farewell
            self._leave()
            self._timer.cancel()
            self._board.forget(self)
            self.outbox.stirred.set()
            self.on_close()

    def _handle(self, frame: str) -> None:
        if not self.token and not self._token_in(frame):
            raise no_token()
        self.note_seen()
        try:
            message = codec.decode(frame)
        except CallError as error:
            self._handle_unreadable(frame, error)
            return
        if not (self.token or isinstance(message, messages.RegisterClient)):
            raise no_token()
        match message:
            case messages.CallClientResult():
                self._settle(message.request_id, reading.checked_result(message))
            case messages.Ping(timestamp):
                if not self.outbox.put(object(), codec.encode(messages.Pong(timestamp))):
                    raise Refusal(503, "This client sends pings and does not read the answers.")
            case messages.RegisterClient():
                self._register(message, frame)
            case messages.UpdateClientCatalog(client_id, listed):
                if not self.client or self.client.id != client_id:
                    raise Refusal(400, "That client is not registered on this connection.")
                reading.check_paths(listed)
                self._board.update(self.client, listed, len(frame))
            case messages.UnregisterClient(client_id):
                if self.client and self.client.id == client_id:
                    self._leave()
                    self._timer.cancel()
                    self._timer = self._await_registration()
                    self._board.note_unregistered(self)
            case messages.CallClient():
                raise Refusal(400, "Only a server sends callClient. To make calls, use /mcp.")

    def _handle_unreadable(self, frame: str, error: CallError) -> None:
        """A bad answer costs only its own call."""
        if (request_id := codec.request_id_in(frame)) not in self._calls:
            raise Refusal(400, f"The message is not valid MDP. {error.excerpt or error.message}")
        failure = CallError(
            "failed", "The client's answer is not valid MDP.", excerpt=error.excerpt
        )
        self._settle(request_id, failure)

    def _token_in(self, frame: str) -> HubToken | None:
        return self._board.admission.token_in(frame)

    def _register(self, message: messages.RegisterClient, frame: str) -> None:
        # The message's token comes first: tabs share a cookie, yet may each have their own.
        stated = self._token_in(frame) if message.auth else None
        if not (token := stated or self._transport_token or self.token):
            raise no_token()
        described = message.client
        reading.check_client(described)
        if self.client and (self.client.id, self.token) != (described.id, token):
            self._leave()
        self.token = token
        source: AuthSource = "message"
        if self._transport_token:
            source = "transport+message" if message.auth else "transport"
        if self.client:
            self.client.auth_source = source
            self._board.describe(self.client, described, len(frame))
        else:
            client = Client(described, token.name, source, self)
            self._board.seat(self, client, len(frame))
            self.client = client
            self._timer.cancel()
            self._timer = self._await_ping()
            self.outbox.stirred.set()

    def _leave(self) -> None:
        client, self.client = self.client, None
        if client:
            self._board.unseat(client)
            gone = f'"{client.id}" left the hub before it answered. The call may have run.'
            for request_id in list(self._calls):
                self._settle(request_id, CallError("offline", gone))

    def _settle(self, request_id: str, outcome: CallClientResult | CallError) -> None:
        """Only a call that was made on this connection can be answered on it."""
        self.outbox.withdraw(request_id)
        answer = self._calls.pop(request_id, None)
        if answer and not answer.done():
            answer.set_result(outcome)

    def _await_registration(self) -> asyncio.TimerHandle:
        late = Refusal(408, f"Send registerClient within {bounds.REGISTER_SECONDS:g} seconds.")
        return asyncio.get_running_loop().call_later(bounds.REGISTER_SECONDS, self.refuse, late)

    def _await_ping(self) -> asyncio.TimerHandle:
        return asyncio.get_running_loop().call_later(bounds.PING_SECONDS, self._ping)

    def _ping(self) -> None:
        # Counted rather than timed, so that waking from sleep does not drop everyone.
        if self._missed_pings >= bounds.MISSED_PINGS:
            self.close(Farewell(1001, "The client answers no pings."))
        else:
            self._missed_pings += 1
            self.outbox.put(messages.Ping, codec.encode(messages.Ping(int(time.time() * 1000))))
            self._timer = self._await_ping()
