"""The Agents page: who is connected, and how to connect another."""

import json
import os
import shutil
import sys
import sysconfig

from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QWidget

from deskgate.status import ServerStatus
from deskgate.system.run_folder import deskgate_home
from deskgate.workers import in_worker
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, Card, Label, button, column, heading, row, scrolling
from deskgate_ui.widgets.text_view import TextView, as_lines, fixed_font
from deskgate_ui.widgets.tones import Tone
from deskgate_ui.widgets.words import caller_name, one_line, server_state, tr
from deskgate_ui.window.add_server import AddServerDialog

_SERVER_TONES: dict[str, Tone] = {"connected": "good", "problem": "bad"}


class AgentsPage(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._snippet = ""
        self.cards: dict[str, ServerCard] = {}
        self.hosts = TextView(tr("Connected hosts"), lines=4)
        self.hosts_state = Label()
        self.snippet = TextView(tr("Settings for an MCP host"), lines=14, font=fixed_font())
        self.copy = button(tr("Cop&y"), self._copy)
        snippet = Card()
        snippet.fill(row(self.snippet, column(self.copy, STRETCH), grow=0))
        how = tr(
            "To connect Claude, Cursor or another MCP host, paste this into its MCP settings "
            "and restart it."
        )
        hosts = column(
            row(heading(tr("On this computer"), 1.1), STRETCH, self.hosts_state),
            self.hosts,
            Label(how, "quiet", wrap=True),
            snippet,
        )
        self.add_server = AddServerDialog(bridge, self)
        self._cards = column()
        self._no_servers = Label(
            tr("None. Add one only if your agents reach their tools through an MDP server."),
            "quiet",
            wrap=True,
        )
        add = button(tr("Add a &server…"), self.add_server.begin)
        title = row(heading(tr("MDP servers"), 1.1), STRETCH, add)
        servers = column(title, self._no_servers, self._cards)
        self.setLayout(column(scrolling(column(hosts, servers, STRETCH, spacing=22), 14)))
        bridge.status_changed.connect(self._show_status)
        bridge.run(lambda _: in_worker(host_settings), done=self._show_snippet)

    def showEvent(self, _: QShowEvent) -> None:
        self.copy.setText(tr("Cop&y"))
        self._show_status()

    def _show_snippet(self, snippet: str) -> None:
        self._snippet = snippet
        self.snippet.set_text(snippet, multiline=True)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._snippet)
        self.copy.setText(tr("Copied"))

    def _show_status(self) -> None:
        if not self.isVisible():
            return
        status = self._bridge.status
        connected = tr("{count} connected").format(count=len(status.hosts))
        self.hosts_state.setText(connected if status.hosts else tr("None connected"))
        self.hosts_state.set_tone("good" if status.hosts else "quiet")
        hosts = as_lines([f"●  {caller_name(host)}" for host in status.hosts])
        self.hosts.set_text(hosts, multiline=True)
        self.hosts.setVisible(bool(hosts))
        for name in self.cards.keys() - {server.name for server in status.servers}:
            self.cards[name].hide()
            self.cards.pop(name).deleteLater()
        for server in status.servers:
            if server.name not in self.cards:
                self.cards[server.name] = ServerCard(self._bridge, server.name)
                self._cards.addWidget(self.cards[server.name])
            self.cards[server.name].show_server(server)
        self._no_servers.setVisible(not status.servers)


class ServerCard(Card):
    def __init__(self, bridge: Bridge, name: str) -> None:
        super().__init__()
        self.state = Label()
        self.detail = TextView(tr("Address and state"), lines=4)
        self.remove = button(
            tr("Remove"), lambda: bridge.edit_config(lambda editor: editor.remove_server(name))
        )
        self.remove.setAccessibleName(tr("Remove the server {name}").format(name=name))
        title = row(heading(one_line(name, 40)), self.state, STRETCH, spacing=12)
        self.fill(row(column(title, self.detail, spacing=2), self.remove, spacing=18, grow=0))

    def show_server(self, server: ServerStatus) -> None:
        self.state.setText(server_state(server))
        self.state.set_tone(_SERVER_TONES.get(server.state, "quiet"))
        self.detail.set_text(as_lines([server.url, server.detail]).strip(), multiline=True)


def host_settings() -> str:
    """With an absolute path, since hosts start programs with a PATH of their own."""
    beside = [os.path.dirname(sys.argv[0]), sysconfig.get_path("scripts")]
    folders = os.pathsep.join([*filter(None, beside), *os.get_exec_path()])
    relay = shutil.which("deskgate-mcp", path=folders)
    entry: dict[str, object] = {"command": os.path.abspath(relay) if relay else "deskgate-mcp"}
    if home := deskgate_home():
        entry["env"] = {"DESKGATE_HOME": home}
    return json.dumps({"mcpServers": {"deskgate": entry}}, indent=2, ensure_ascii=False)
