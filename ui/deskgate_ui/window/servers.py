"""The MDP servers, each with its state."""

from deskgate.server_setup import remove_server
from deskgate.status import ServerStatus
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, Card, Label, button, column, heading, row
from deskgate_ui.widgets.notices import ask
from deskgate_ui.widgets.pages import Rows
from deskgate_ui.widgets.text_view import TextView, as_lines
from deskgate_ui.widgets.tones import STATE_TONES
from deskgate_ui.widgets.words import one_line, server_state, tr
from deskgate_ui.window.add_server import AddServerDialog


class ServerList(Rows[str, "ServerCard"]):
    def __init__(self, bridge: Bridge, form: AddServerDialog) -> None:
        super().__init__(lambda name: ServerCard(bridge, name, form), 6)

    def show_servers(self, servers: tuple[ServerStatus, ...]) -> None:
        # By name, since a server that reconnects goes to the end of the status.
        self.show_keys(sorted(server.name for server in servers))
        for server in servers:
            self.by_key[server.name].show_server(server)


class ServerCard(Card):
    server: ServerStatus

    def __init__(self, bridge: Bridge, name: str, form: AddServerDialog) -> None:
        super().__init__()
        self._bridge = bridge
        self.state = Label()
        self.detail = TextView(tr("Address and state"), lines=4)
        self.retry = button(
            tr("Retry now"), lambda: bridge.run(lambda service: service.retry_server(name))
        )
        self.retry.setAccessibleName(tr("Retry the server {name} now").format(name=name))
        self.change = button(tr("Change…"), lambda: form.begin_change(self.server))
        self.change.setAccessibleName(tr("Change the server {name}").format(name=name))
        self.remove = button(tr("Remove"), self._confirm_removal)
        self.remove.setAccessibleName(tr("Remove the server {name}").format(name=name))
        title = row(heading(one_line(name, 40)), self.state, STRETCH, spacing=12)
        actions = row(self.retry, self.change, self.remove)
        self.fill(row(column(title, self.detail, spacing=2), actions, spacing=18, grow=0))

    def show_server(self, server: ServerStatus) -> None:
        self.server = server
        self.state.setText(server_state(server))
        self.state.set_tone(STATE_TONES.get(server.state, "quiet"))
        self.detail.set_text(as_lines([server.url, server.detail]).strip(), multiline=True)
        self.retry.setVisible(server.state != "connected")

    def _confirm_removal(self) -> None:
        bridge, name = self._bridge, self.server.name
        ask(
            self.window(),
            tr("Remove the server {name}?").format(name=one_line(name, 40)),
            tr("Its rules, and any token that was entered for it here, are removed with it."),
            {tr("Remove"): lambda: bridge.run(lambda service: remove_server(service, name))},
        )
