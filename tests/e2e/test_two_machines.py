"""Two Deskgates over TLS: an agent on the hub reaches the other, whose own person decides."""

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.hub import certificate
from tests.support.hub_app import hub_app


def test_a_host_on_the_hub_reads_and_writes_on_the_other_machine(home, notes, tmp_path):
    tls, ca_file = certificate(tmp_path)
    with (
        hub_app(tmp_path / "desk", **tls) as desk,
        Desktop(home) as desktop,
        App(home, desktop.env) as laptop,
    ):
        desktop.start_tray()
        desktop.start_keyring()
        assert laptop.run("token", "set", "desk", input=desk.token).returncode == 0
        laptop.run("server", "add", "desk", desk.url, "--token", "desk", "--ca-file", ca_file)
        config = laptop.config_file.read_text()
        laptop.configure(config.replace("[servers.desk]", "[servers.desk]\nhold_seconds = 0.5"))
        laptop.start("--expose", notes)

        read = desk.call("GET", "/files/read", query={"path": "notes/a.txt"})
        assert read["data"]["text"] == "hello\n"
        assert desk.clients()[0]["connection"]["secure"]

        write = desk.call("POST", "/files/write", body={"path": "notes/b.txt", "text": "é界"})
        waiting = write["error"]["error"]["details"]
        assert waiting["reason"] == "approval_pending"
        desktop.answer_prompt("alt+a")
        assert not (notes / "b.txt").exists()  # nobody is waiting for it yet
        while "error" in (resumed := desk.host.call("calls_wait", ticket=waiting["ticket"])):
            assert resumed["error"]["details"]["reason"] == "running"
        assert "change" in resumed["data"]
        assert (notes / "b.txt").read_text(encoding="utf-8") == "é界"

        there = [(each["caller"], each["decided_by"]) for each in laptop.log()]
        assert there[:2] == [("mdp:desk", "folders.notes.read"), ("mdp:desk", "you")]
        here = [(each["caller"], each["decided_by"]) for each in desk.app.log()]
        assert here.count(("mcp:test-host", "hub.call")) >= 2

        desk.app.run("token", "remove", "guest")
        assert desk.clients() == []
    files = [each for folder in (home, tmp_path) for each in folder.rglob("*") if each.is_file()]
    assert not any(desk.token.encode() in each.read_bytes() for each in files)
