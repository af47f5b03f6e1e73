import json
import socket
import sys

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.waiting import wait_until


def test_mounts_and_plugins_are_checked_without_running_them(app, home, examine):
    touch = json.dumps(["-c", f"open({str(home / 'ran')!r}, 'w')"])
    app.configure(f"""
        plugins.enabled = ["absent"]
        [mounts]
        fine = {{command = {json.dumps(sys.executable)}, args = {touch}}}
        gone = {{command = "no-such-program"}}
        astray = {{command = "x", cwd = "~/nowhere"}}
        unset = {{command = "x", env = {{A = "${{NO_SUCH_VARIABLE}}"}}}}
        off = {{command = "no-such-program", call = "deny"}}
    """)
    failures = {"mount gone", "mount astray", "mount unset", "plugin absent"}
    report = examine(app)
    assert report.failures == failures and not (home / "ran").exists()
    assert report["mount fine"].startswith("ok") and report["mount off"].startswith("skipped")
    assert "deskgate mount remove gone" in report["mount gone"]
    assert "NO_SUCH_VARIABLE" in report["mount unset"] and "nowhere" in report["mount astray"]

    app.start("--headless")
    wait_until(lambda: [m["state"] for m in app.status()["mounts"]].count("problem") == 4, "faults")
    report = examine(app)
    assert report.failures >= failures and "not installed" in report["plugin absent"]
    shown = app.run("status").stdout
    assert "Mounts:" in shown and "Plugins:" in shown and "Hub:" not in shown


def test_a_mount_makes_the_keyring_needed(home, examine):
    with Desktop(home, display=False) as session, App(home, session.env) as app:
        app.configure('[mounts.a]\nurl = "http://127.0.0.1:9/mcp"\nheaders.X = "${keyring:a}"')
        assert examine(app).failures == {"keyring"}
        session.start_keyring()
        assert "failure: The keyring has no token" in examine(app)["mount a"]


def test_the_hub(app, home, examine):
    with socket.create_server(("127.0.0.1", 0)) as other:
        listen = f"127.0.0.1:{other.getsockname()[1]}"
        app.configure(f'[hub]\nlisten = "{listen}"')
        assert examine(app)["hub"].startswith("failure: It cannot listen")
    assert "deskgate token create" in examine(app)["hub"]
    app.run("token", "create", "a")
    app.start("--headless")
    wait_until(lambda: app.status()["hub"]["state"] == "listening", "the hub")
    assert examine(app)["hub"].startswith(f"ok: Listening on http://{listen}")
    assert f"Hub:\n  http://{listen}" in app.run("status").stdout
    app.run("stop")
    app.configure(f'[hub]\nlisten = "{listen}"\ntls_cert = "~/a.pem"\ntls_key = "~/a.key"')
    assert "a.pem cannot be read" in examine(app)["hub"]
