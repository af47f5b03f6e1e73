"""The Hub page: its switch and settings, its tokens, and the clients that came in with them."""

from deskgate.config import model
from deskgate.config.hub import DEFAULT_LISTEN
from deskgate.hub.extension import Hub
from deskgate.service import Service
from deskgate.status import HubClientStatus
from deskgate.workers import in_worker
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, Card, Label, button, column, heading, row, scrolling
from deskgate_ui.widgets.pages import Page, advice, section
from deskgate_ui.widgets.text_view import TextView, as_lines
from deskgate_ui.widgets.tones import STATE_TONES
from deskgate_ui.widgets.words import from_home, hub_state, one_line, tr
from deskgate_ui.window.activity.table import Table
from deskgate_ui.window.hub.new_token import NewTokenDialog
from deskgate_ui.window.hub.settings import HubSettingsDialog
from deskgate_ui.window.hub.token_list import TokenList

_MOST_CLIENTS_IN_SIGHT = 8


class HubPage(Page):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self._hub = model.Hub()
        self._address = DEFAULT_LISTEN  # the config has none while the hub is off
        self._clients: tuple[HubClientStatus, ...] = ()
        self.form = HubSettingsDialog(bridge, self)
        self.new_token = NewTokenDialog(bridge, self, self.refresh)
        self.state = Label()
        self.facts = TextView(tr("Address and state"), lines=8)
        self.switch = button("", self._switch)
        self.settings = button(tr("&Settings…"), lambda: self.form.begin(self._hub, self._address))
        self._card = Card()
        title = row(heading(tr("Hub")), self.state, STRETCH, spacing=12)
        actions = column(row(self.switch, self.settings), STRETCH)
        self._card.fill(row(column(title, self.facts, spacing=2), actions, spacing=18, grow=0))
        about = advice(
            tr(
                "The hub opens one port, so that browser pages, editors and other computers can "
                "offer their capabilities to your agents, and agents can call Deskgate over HTTP."
            )
        )
        self.add_token = button(tr("Cr&eate a token…"), self.new_token.begin)
        self.tokens = TokenList(self._revoke)
        columns = [(tr("Name"), None), (tr("Id"), None), (tr("Token"), 18), (tr("Over"), 14)]
        self.clients = Table(tr("Connected clients"), [*columns, (tr("Paths"), 8)])
        self._nobody = advice(tr("None. An MDP client appears here once it has registered."))
        sections = (
            column(about, self._card),
            section(tr("Tokens"), self.tokens, beside=self.add_token),
            section(tr("Connected clients"), self._nobody, self.clients),
        )
        self.setLayout(column(scrolling(column(*sections, STRETCH, spacing=20), 14)))
        self.clients.hide()
        self.switch.hide()  # until it is known which way it goes

    def refresh(self) -> None:
        async def read(service: Service) -> model.Hub:
            return service.config.hub

        self._show_clients(self._bridge.status.hub.clients)
        self._bridge.run(read, done=self._show_hub)
        self._bridge.run(
            lambda service: in_worker(service.extension(Hub).tokens.list),
            done=self.tokens.show_tokens,
            failed=self.tokens.show_note,
        )
        self.look_again_soon()  # a token made by the command line changes no status

    def _show_hub(self, hub: model.Hub) -> None:
        status = self._bridge.status.hub
        self._hub, self._address = hub, hub.listen or self._address
        self.state.setText(hub_state(status))
        self.state.set_tone(STATE_TONES.get(status.state, "quiet"))
        self._card.tone = "warning" if status.state == "problem" else None
        self._card.update()
        self.switch.setText(tr("T&urn off") if hub.listen else tr("T&urn on"))
        self.switch.show()
        where = tr("Address: {address}").format(address=status.url or self._address)
        origins = tr("Web origins: {origins}").format(origins=", ".join(hub.origins) or tr("none"))
        tls = hub.tls_cert and tr("TLS certificate: {path}").format(path=from_home(hub.tls_cert))
        lines = [each for each in (where, origins, tls, status.detail) if each]
        self.facts.set_text(as_lines(lines), multiline=True)

    def _show_clients(self, clients: tuple[HubClientStatus, ...]) -> None:
        self._nobody.setVisible(not clients)
        self.clients.setVisible(bool(clients))
        if clients == self._clients:
            return
        self._clients, position = clients, self.clients.verticalScrollBar().value()
        self.clients.clear()
        for each in sorted(clients, key=lambda each: each.id):
            over = "WebSocket" if each.mode == "ws" else "HTTP"
            names = one_line(each.name, 100), one_line(each.id, 100), each.token
            self.clients.addTopLevelItem(self.clients.new_row(*names, over, str(each.paths)))
        rows = min(len(clients), _MOST_CLIENTS_IN_SIGHT) * self.clients.row_size.height()
        self.clients.setFixedHeight(rows + self.clients.header().sizeHint().height() + 4)
        self.clients.doItemsLayout()
        self.clients.verticalScrollBar().setValue(position)

    def _switch(self) -> None:
        listen = None if self._hub.listen else self._address
        self._bridge.edit_config(lambda editor: editor.update_hub(listen=listen))

    def _revoke(self, name: str) -> None:
        async def revoke(service: Service) -> None:
            await in_worker(service.extension(Hub).tokens.remove, name)
            service.token_changed(name)
            await service.edit_config(lambda editor: editor.remove_allow_rules_of(f"token:{name}"))

        self._bridge.run(revoke, done=lambda _: self.refresh())
