import json
import os
import sqlite3
from contextlib import closing

from deskgate.locations import Locations
from deskgate_installers import hosts
from deskgate_ui.doctor import examination
from deskgate_ui.doctor.disk import check_history
from deskgate_ui.doctor.instance import Instance
from tests.support.systems import linux_only, posix_only

NOTES = '[folders.notes]\npath = "~/notes"\n'


def everything_in(home):
    return {each: each.is_file() and each.read_bytes() for each in home.rglob("*")}


def test_a_new_install_passes_and_nothing_is_created(app, home):
    before = everything_in(home)
    done = app.run("doctor")
    assert done.returncode == 0, done.stdout
    assert "Fix: Run `deskgate folder add PATH`." in done.stdout
    assert "no failures" in done.stdout
    assert done.stdout.endswith(f"Diagnostic log: {home / 'deskgate/data/deskgate.log'}\n")
    assert everything_in(home) == before


def test_running_and_after_a_crash(app, home, examine):
    app.configure(NOTES)
    process = app.start("--headless")
    app.call("GET", "/files/folders")
    report = examine(app)
    assert f"pid {app.status()['pid']}" in report["app"]
    assert report["history"].startswith("ok") and report["folder notes"].startswith("ok")
    assert os.path.exists(report.json["log"])

    app.run("pause")
    app.configure(NOTES + 'raed = "allow"\n')
    report = examine(app)
    assert report.failures == {"config"}
    assert "line 3" in report["config"] and 'Did you mean "read"' in report["config"]
    assert "deskgate resume" in report["app"] and report["folder"].startswith("skipped")

    app.configure(NOTES)
    app.crash()
    process.wait()
    before = everything_in(home)
    assert not examine(app).failures
    assert everything_in(home) == before


@linux_only("it writes an XDG login entry and takes bubblewrap's place")
def test_each_fault_is_found_with_its_remedy(app, home, examine, monkeypatch):
    (home / "bin").mkdir()
    (home / "bin/bwrap").write_text("#!/bin/sh\necho no namespaces >&2; exit 1\n")
    (home / "bin/bwrap").chmod(0o755)
    app.env["PATH"] = f"{home / 'bin'}:{app.env['PATH']}"
    app.configure(
        NOTES + '[folders.gone]\npath = "~/gone\\u202e"\n[folders.own]\npath = "~/deskgate"\n'
        '[processes]\nunconfined = "deny"\n[clipboard]\nread = "deny"\nwrite = "deny"\n'
    )
    hosts.add("windsurf")  # for the usual instance
    monkeypatch.setenv("DESKGATE_HOME", app.env["DESKGATE_HOME"])
    hosts.add("codex")
    hosts.add("cursor")
    app.run("autostart", "on")
    for file in (home / ".cursor/mcp.json", *(home / ".config/autostart").iterdir()):
        file.write_text(file.read_text().replace(str(app.bin), "/moved"))
    (home / ".claude.json").write_text(json.dumps({}))
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").write_text("{")

    before = everything_in(home)
    report = examine(app)
    assert everything_in(home) == before
    assert report.failures == {
        *("folder gone", "folder own", "sandbox", "host cursor", "host gemini", "login")
    }
    assert "deskgate folder remove gone" in report["folder gone"] and "\u202e" not in report.text
    assert "hidden" in report["folder own"]
    assert "no namespaces" in report["sandbox"]
    assert "deskgate host add cursor" in report["host cursor"]
    assert "/moved/deskgate" in report["login"]
    assert report["host codex"].startswith("ok")
    assert report["host windsurf"].startswith("warning") and "another" in report["host windsurf"]
    assert report["host claude-code"].startswith("skipped")
    assert report["clipboard"].startswith("skipped")


def test_a_history_that_is_newer_damaged_or_has_no_place(home):
    locations = Locations.under(home / "a #1 50%")
    locations.create()
    file = locations.data / "history.sqlite3"

    def verdict():
        (finding,) = check_history(Instance(locations))
        return f"{finding.level}: {finding.detail}"

    with closing(sqlite3.connect(file)) as connection:
        connection.executescript("CREATE TABLE calls AS SELECT zeroblob(50000) AS text")
    sound = file.read_bytes()
    assert verdict().startswith("ok")
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA user_version = 99")
    assert verdict().startswith("failure: A newer Deskgate")
    for content in (b"not a database" * 100, sound[:8192].ljust(len(sound), b"\xff")):
        file.write_bytes(content)
        assert verdict() == f"warning: {file} is damaged."
    file.unlink()
    locations.data.rmdir()
    locations.data.touch()
    assert verdict().startswith("failure: Deskgate cannot keep files")


@posix_only("a named pipe stands for a drive that never answers")
async def test_a_check_that_hangs_is_given_up(home, monkeypatch):
    monkeypatch.setattr(examination, "PATIENCE_SECONDS", 0.5)
    monkeypatch.setenv("DESKGATE_HOME", str(home))
    os.mkfifo(home / "config.toml")
    try:
        findings = await examination.examine(Instance(Locations.current()))
    finally:
        (home / "config.toml").write_bytes(b"")  # lets the worker go
    assert "No answer" in findings["config"][0].detail
    assert findings["folder"][0].level == "skipped"
