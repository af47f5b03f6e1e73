import signal
from asyncio import to_thread

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.mdp_server import MdpServer
from tests.support.systems import WINE
from tests.support.waiting import eventually, wait_until

SECRET = "s3cret-value"


def servers(token=None, **urls):
    line = f'token = "{token}"\n' if token else ""
    if WINE:  # it does not say who owns a connection
        line += "allow_other_user = true\n"
    return "".join(f'[servers.{name}]\nurl = "{url}"\n{line}' for name, url in urls.items())


async def test_servers_are_tried_without_registering_and_the_app_stays_on(app, examine):
    async with MdpServer() as gone:
        pass
    async with MdpServer() as ws, MdpServer("http") as http, MdpServer(token="x") as closed:
        app.configure(servers(ws=ws.url, http=http.url, closed=closed.url, gone=gone.url))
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
        app.run("token", "set", "work", input=SECRET)
        (home / "copied").write_text("private words")
        # It serves its contents once, and its list of formats any number of times.
        desktop.start("xclip", "-quiet", "-loops", "1", "-selection", "clipboard", home / "copied")
        paste = ("xclip", "-out", "-selection", "clipboard")
        wait_until(lambda: desktop.run(*paste, "-target", "TARGETS").stdout, "the copy")
        async with MdpServer(token=SECRET) as server, MdpServer() as other:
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
            assert report.failures == {"server other"} and SECRET not in report.text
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
