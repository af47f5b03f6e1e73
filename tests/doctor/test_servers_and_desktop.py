import signal
from asyncio import to_thread

import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.hub_app import free_port
from tests.support.systems import WINE
from tests.support.waiting import eventually, wait_until
from tests.support.watched_hub import WatchedHub


def servers(token=None, **urls):
    line = f'token = "{token}"\n' if token else ""
    if WINE:  # it does not say who owns a connection
        line += "allow_other_user = true\n"
    return "".join(f'[servers.{name}]\nurl = "{url}"\n{line}' for name, url in urls.items())


@pytest.fixture
def app(home):
    with Desktop(home, display=False) as session, App(home, session.env) as app:
        session.start_keyring()
        yield app


async def test_servers_are_tried_without_registering_and_the_app_stays_on(app, examine):
    gone = f"ws://127.0.0.1:{free_port()}"
    async with WatchedHub() as ws, WatchedHub("http") as http, WatchedHub() as closed:
        for name, token in {"ws": ws.token, "http": http.token, "wrong": "wrong"}.items():
            await to_thread(app.run, "token", "set", name, input=token)
        app.configure(
            servers("ws", ws=ws.url)
            + servers("http", http=http.url)
            + servers("wrong", closed=closed.url)
            + servers(gone=gone)
        )
        stopped = await to_thread(examine, app)
        assert ws.requests and http.requests and ws.messages == http.messages == []

        await to_thread(app.start, "--headless")
        await eventually(lambda: ws.clients and http.clients)
        running = await to_thread(examine, app)
        assert len(ws.registrations) == len(http.registrations) == 1
        assert (await ws.call("GET", "/files/folders"))["ok"]
        await to_thread(app.run, "stop")
    assert running["server ws"].startswith("ok: Connected")
    for report in (stopped, running):
        assert report.failures == {"server closed"}
        assert "HTTP 401" in report["server closed"]
        assert report["server http"].startswith("ok")
        assert report["server gone"].startswith("warning")


async def test_a_desktop_with_everything_and_then_with_less(home, examine):
    with Desktop(home) as desktop, App(home, desktop.env) as app:
        tray, keyring = desktop.start_tray(), desktop.start_keyring()
        (home / "copied").write_text("private words")
        # It serves its contents once, and its list of formats any number of times.
        desktop.start("xclip", "-quiet", "-loops", "1", "-selection", "clipboard", home / "copied")
        paste = ("xclip", "-out", "-selection", "clipboard")
        wait_until(lambda: desktop.run(*paste, "-target", "TARGETS").stdout, "the copy")
        async with WatchedHub() as server, WatchedHub() as other:
            app.run("token", "set", "work", input=server.token)
            app.configure(servers("work", work=server.url) + servers("lost", other=other.url))
            await to_thread(app.start)
            await eventually(lambda: server.clients)
            report = await to_thread(examine, App(home))  # as over SSH: the app's session counts
            await to_thread(app.run, "stop")
            for check in ("tray", "keyring", "clipboard", "sandbox", "server work"):
                assert report[check].startswith("ok"), report[check]
            assert "deskgate token set lost" in report["server other"]
            report = await to_thread(examine, app)
            assert report["server work"].endswith("takes connections. ")
            assert report.failures == {"server other"} and server.token not in report.text
            assert desktop.run(*paste).stdout == "private words"

            desktop.stop(tray)
            desktop.lock_keyring()
            calls = desktop.record_bus(home / "calls")
            report = await to_thread(examine, app)
            wait_until(lambda: '"Locked"' in calls.read_text(), "the question to the keyring")
            assert "member=Unlock" not in calls.read_text()  # which is what raises the dialog
        assert report["tray"].startswith("warning") and "AppIndicator" in report["tray"]
        assert report["keyring"].startswith("warning: The keyring is locked")
        assert report["server work"].startswith("skipped")

        keyring.send_signal(signal.SIGSTOP)
        app.env["QT_QPA_PLATFORM"] = "missing"
        report = examine(app)
        assert report.failures == {"keyring", "tray"}
        assert "not answering" in report["keyring"]
        assert '"missing"' in report["tray"] and "libxcb-cursor0" in report["tray"]
