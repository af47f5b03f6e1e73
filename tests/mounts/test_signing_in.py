from functools import partial

from deskgate_capabilities.mounts import login
from deskgate_capabilities.mounts.extension import Mounts
from tests.mounts.mounting import mounted, reaches
from tests.support.desktop import Desktop
from tests.support.gate import refusal
from tests.support.oauth_server import OAuthServer, visit


async def test_a_mount_waits_for_a_login_and_then_connects(home, monkeypatch):
    monkeypatch.setattr(login, "login", partial(login.login, open_browser=visit))
    with Desktop(home, display=False) as session, OAuthServer() as server:
        session.start_keyring()
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", session.env["DBUS_SESSION_BUS_ADDRESS"])
        async with mounted(home / "app", connected=False, m={"url": "${keyring:url}"}) as app:
            await reaches(app, "m", "problem")
            await app.service.set_token("url", server.url)
            await reaches(app, "m", "needs_login")
            error = await refusal(app.call("POST", "/mcp/m/hello"), "offline")
            assert "sign in" in error.message
            await app.service.extension(Mounts).login("m")
            await reaches(app, "m", "connected")
            assert (await app.call("POST", "/mcp/m/hello"))["text"]
