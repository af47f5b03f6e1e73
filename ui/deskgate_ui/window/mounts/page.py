"""The Mounts page: what others provide to agents through the gate."""

from deskgate.config.model import Mount
from deskgate.service import Service
from deskgate.status import MountStatus
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, button, column, row, scrolling
from deskgate_ui.widgets.pages import Page, Rows, advice, section
from deskgate_ui.widgets.words import tr
from deskgate_ui.window.mounts.card import MountCard
from deskgate_ui.window.mounts.form import MountDialog
from deskgate_ui.window.mounts.importing import ImportDialog
from deskgate_ui.window.mounts.log import LogDialog
from deskgate_ui.window.mounts.plugins import PluginList
from deskgate_ui.window.mounts.secrets import SecretsDialog


class MountsPage(Page):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self.form = MountDialog(bridge, self)
        self.importing = ImportDialog(bridge, self)
        self.log = LogDialog(bridge, self)
        self.secrets = SecretsDialog(bridge, self)
        self.start_import = button(tr("&Import…"), self.importing.begin)
        self.add = button(tr("A&dd a mount…"), self.form.begin)
        self._about = advice("")
        self._rows: Rows[str, MountCard] = Rows(
            lambda name: MountCard(bridge, name, self.form, self.log, self.secrets), 6
        )
        self.cards = self._rows.by_key
        self.plugins = PluginList(bridge)
        actions = row(self.start_import, self.add)
        sections = (
            section(tr("MCP servers"), self._about, self._rows, beside=actions),
            section(tr("Plugins"), self.plugins),
        )
        self.setLayout(column(scrolling(column(*sections, STRETCH, spacing=20), 14)))

    def refresh(self) -> None:
        async def read(service: Service) -> dict[str, tuple[MountStatus, Mount]]:
            mounts = service.config.mounts
            return {each.name: (each, mounts[each.name]) for each in service.status().mounts}

        self._bridge.run(read, done=self._show)
        self.plugins.refresh()

    def _show(self, mounts: dict[str, tuple[MountStatus, Mount]]) -> None:
        for gone in self.cards.keys() - mounts.keys():
            self.cards[gone].stop_signing_in()
        self._rows.show_keys(sorted(mounts, key=str.casefold))
        for name, (status, mount) in mounts.items():
            self.cards[name].show_mount(status, mount)
        some = tr(
            "Every agent reaches these through Deskgate. "
            "Direct also lists a server's tools to MCP hosts one by one."
        )
        none = tr(
            "None yet. Mount an MCP server, and Deskgate runs it once for all your agents, keeps "
            "its secrets in the keyring and asks before each call. Import takes those that "
            "Claude, Cursor, VS Code and other hosts already have."
        )
        self._about.setText(some if mounts else none)
