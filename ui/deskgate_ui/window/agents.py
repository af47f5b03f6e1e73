"""The Agents page: who is connected, and how to connect another."""

from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, button, column, scrolling
from deskgate_ui.widgets.pages import Page, advice, section
from deskgate_ui.widgets.text_view import TextView, as_lines
from deskgate_ui.widgets.words import caller_name, tr
from deskgate_ui.window.add_server import AddServerDialog
from deskgate_ui.window.hosts import HostList
from deskgate_ui.window.other_host import OtherHostDialog
from deskgate_ui.window.servers import ServerList


class AgentsPage(Page):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self.connected = TextView(tr("Connected hosts"), lines=6)
        self._nobody = advice(tr("None. A host appears here while it is running."))
        self.hosts = HostList(bridge)
        self.other_host = OtherHostDialog(bridge, self)
        self.add_server = AddServerDialog(bridge, self)
        self.servers = ServerList(bridge, self.add_server)
        self._no_servers = advice(
            tr("None. Add one only if your agents reach their tools through an MDP server.")
        )
        other = button(tr("Another &host…"), self.other_host.begin)
        add = button(tr("Add a &server…"), self.add_server.begin)
        sections = (
            section(tr("Connected now"), self.connected, self._nobody),
            section(tr("On this computer"), self.hosts, beside=other),
            section(tr("MDP servers"), self._no_servers, self.servers, beside=add),
        )
        self.setLayout(column(scrolling(column(*sections, STRETCH, spacing=20), 14)))

    def refresh(self) -> None:
        status = self._bridge.status
        servers = [f"mdp:{each.name}" for each in status.servers if each.state == "connected"]
        callers = as_lines([f"●  {caller_name(each)}" for each in (*status.hosts, *servers)])
        self.connected.set_text(callers, multiline=True)
        self.connected.setVisible(bool(callers))
        self._nobody.setVisible(not callers)
        self.servers.show_servers(status.servers)
        self._no_servers.setVisible(not status.servers)
