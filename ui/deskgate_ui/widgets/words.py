"""Wording that the tray, the prompt and the window share."""

import html
import re
import time
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QDateTime, QLocale

from deskgate.config.model import Decision
from deskgate.status import HubStatus, MountStatus, ServerStatus, Status
from deskgate.text import visible

_OWN_NAMES = re.compile(r"desk.?gate|^(cli|command.?line|window|you)$", re.IGNORECASE)


def tr(text: str) -> str:
    return QCoreApplication.translate("Deskgate", text)


def tr_later(text: str) -> str:
    """Marks text for translation where it is written, for `tr` to be called on it elsewhere."""
    return text


def headline(status: Status) -> str:
    if status.paused_until:
        return tr("Paused until {time}").format(time=clock_time(status.paused_until))
    if status.state == "waiting":
        if status.pending == 1:
            return tr("1 request is waiting for you")
        return tr("{count} requests are waiting for you").format(count=status.pending)
    return {
        "paused": tr("Paused"),
        "trouble": tr("Needs your attention"),
        "connected": tr("Connected"),
        "ready": tr("Ready"),
    }[status.state]


def server_state(server: ServerStatus) -> str:
    return {
        "connecting": tr("Connecting…"),
        "connected": tr("Connected"),
        "offline": tr("Offline"),
        "problem": tr("Problem"),
    }.get(server.state, server.state)


def mount_state(mount: MountStatus) -> str:
    if mount.state == "connected":
        counted = {0: tr("Connected, no tools"), 1: tr("Connected, 1 tool")}
        return counted.get(mount.tools, tr("Connected, {count} tools").format(count=mount.tools))
    return {
        "connecting": tr("Connecting…"),
        "needs_login": tr("Needs you to sign in"),
        "problem": tr("Problem"),
        "off": tr("Off"),
    }[mount.state]


def problems_of(status: Status) -> list[str]:
    """Where the service's remedy is a command, and the window has a button, it names that."""
    sign_in = tr("{name} needs you to sign in, on the Mounts page.")
    reworded = {
        f"{each.name}: {each.detail}": sign_in.format(name=each.name)
        for each in status.mounts
        if each.state == "needs_login"
    }
    return [reworded.get(each, each) for each in status.problems]


def hub_state(hub: HubStatus) -> str:
    return {
        "off": tr("Off"),
        "starting": tr("Starting…"),
        "listening": tr("Listening"),
        "problem": tr("Problem"),
    }[hub.state]


def level_name(level: Decision) -> str:
    return {"allow": tr("Allow"), "ask": tr("Ask"), "deny": tr("Deny")}[level]


def clock_time(when: float) -> str:
    moment = QDateTime.fromSecsSinceEpoch(round(when)).time()
    # The locale's own format has a narrow space, which `visible` would write as an escape.
    return moment.toString("h:mm AP" if _has_twelve_hours() else "HH:mm")


def _has_twelve_hours() -> bool:
    return "a" in QLocale().timeFormat(QLocale.FormatType.ShortFormat).lower()


def time_ago(when: float) -> str:
    minutes = int(time.time() - when) // 60
    if minutes < 1:
        return tr("just now")
    if minutes < 60:
        return tr("{count} min ago").format(count=minutes)
    if minutes < 24 * 60:
        return tr("{count} h ago").format(count=minutes // 60)
    return time.strftime("%Y-%m-%d", time.localtime(when))


def caller_name(caller: str) -> str:
    """Raw, like `caller`. A host cannot pass for a server, a token, `cli` or the app."""
    door, _, name = caller.partition(":")
    if caller == "cli":
        return tr("Command line")
    if door == "mdp":
        return tr("Server {name}").format(name=name)
    if door == "token":
        return tr("Token {name}").format(name=name)
    plain = name.isascii() and name.replace("-", "").replace("_", "").isalnum()
    return name if door == "mcp" and plain and not _OWN_NAMES.search(name) else caller


def caller_origin(caller: str) -> str:
    return {
        "cli": tr("A program or person on this computer"),
        "mcp": tr("An agent on this computer, by the name it gives"),
        "mdp": tr("Anyone who can reach that server"),
        "token": tr("Whoever holds that token of the hub"),
    }.get(caller.partition(":")[0], "")


def from_home(path: str) -> str:
    try:
        return str("~" / Path(path).relative_to(Path.home()))
    except ValueError:
        return path


def one_line(text: str, length: int) -> str:
    """For a place with no room, where the whole text is a click away. Keeps both ends."""
    if len(text) > length:
        text = f"{text[: length // 2]}…{text[-(length // 2) :]}"
    return visible(text)


def menu_text(text: str) -> str:
    return one_line(text, 80).replace("&", "&&")


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup that means `text`."""
    return f'<p style="white-space: pre-wrap">{html.escape(one_line(text, 1000))}</p>'
