import re

import pytest

from deskgate.errors import CallError
from deskgate_capabilities.desktop.notify import PER_MINUTE
from deskgate_capabilities.desktop.rate_limit import RateLimit
from tests.support.gate import refusal
from tests.support.sessions import stored_history
from tests.support.systems import linux_only
from tests.support.waiting import wait_until

SERVICE = "org.freedesktop.Notifications"


@pytest.fixture
def start_dunst(x11, tmp_path):
    started = []

    def start(markup="full"):
        (tmp_path / "dunstrc").write_text(f"[global]\nmarkup = {markup}\n")
        started.append(x11.start("dunst", "-config", tmp_path / "dunstrc"))
        wait_until(lambda: x11.bus_has(SERVICE), "dunst")

    yield start
    for dunst in started:
        x11.stop(dunst)
    wait_until(lambda: not x11.bus_has(SERVICE), "dunst to leave")


def received(desktop):
    """The title and body of each notification that dunst has shown."""
    desktop.run("dunstctl", "close-all")
    reply = desktop.run(
        *("dbus-send", "--print-reply", f"--dest={SERVICE}", "/org/freedesktop/Notifications"),
        "org.dunstproject.cmd0.NotificationListHistory",
    ).stdout

    def values(key):
        return re.findall(rf'string "{key}"\s+variant\s+string "(.*?)"\n\s+\)', reply, re.DOTALL)

    return list(zip(values("summary"), values("body"), strict=True))


def notify(gate, **arguments):
    return gate.call("POST", "/desktop/notify", **arguments)


@pytest.mark.parametrize(
    ("markup", "body"),
    [("full", "&lt;b&gt;é&lt;/b&gt; &amp;\n\\u202e\\x00"), ("no", "<b>é</b> &\n\\u202e\\x00")],
)
async def test_it_names_the_caller_and_text_stays_text(serve, x11, start_dunst, markup, body):
    start_dunst(markup)
    async with serve() as gate:
        sent = notify(gate, caller="mcp:a\nb", title="Built", text="<b>é</b> &\r\n\u202e\0")
        assert await sent == {"sent": True}
    assert received(x11) == [("mcp:a\\nb says: Built", body)]
    assert b"Built" not in stored_history(gate)


async def test_a_flood_is_cut_off_for_its_caller_only(serve, x11, start_dunst):
    start_dunst()
    async with serve() as gate:
        for number in range(PER_MINUTE):
            await notify(gate, text=f"number {number}")
        await refusal(notify(gate, text="one too many"), "busy")
        await notify(gate, text="from another", caller="mcp:other")
    assert len(received(x11)) == PER_MINUTE + 1


async def test_without_a_notification_service_it_says_so(serve, x11):
    async with serve() as gate:
        error = await refusal(notify(gate, text="hello"), "unavailable")
    assert "no notification service" in error.message


@linux_only("elsewhere only the tray app notifies")
async def test_empty_and_overlong_texts_are_refused(serve):
    async with serve() as gate:
        await refusal(notify(gate, text=" \n"), "invalid")
        await refusal(notify(gate, text="x" * 1001), "invalid")


def test_the_limit_lifts_with_time_and_new_names_do_not_escape_it():
    now = 0
    limit = RateLimit("things", 1, lambda: now)
    for caller in "abc":
        limit.take(caller)
    now = 45
    with pytest.raises(CallError) as refused:
        limit.take("d")
    assert refused.value.details == {"retry_seconds": 15}
    now = 60
    limit.take("a")
