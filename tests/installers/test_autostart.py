import os
import plistlib
import re
import shlex
import shutil
import subprocess

import psutil
import pytest

from deskgate.errors import DeskgateError
from deskgate_installers import autostart
from deskgate_installers.autostart import entries
from tests.support.app import BIN, App
from tests.support.desktop import Desktop
from tests.support.systems import linux_only, posix_only
from tests.support.waiting import wait_until

AWKWARD = "my 100%f $HOME é日本 \"a\" 'b' `c` \\d=;"
WINDOW = "^Deskgate$"
xdg_or_systemd = linux_only("its entries are XDG's and systemd's")


def entry_files(home):
    return sorted(path for path in (home / ".config").rglob("deskgate*.*") if path.is_file())


@pytest.mark.parametrize("folder", ["plain", "two words é", AWKWARD])
@xdg_or_systemd
def test_the_desktop_entry_is_valid_and_names_its_program(tmp_path, folder):
    program = f"/{folder}/deskgate"
    text = entries.desktop_entry([program, "--instance", f"/{folder}"])
    (tmp_path / "a.desktop").write_text(text)
    done = subprocess.run(["desktop-file-validate", tmp_path / "a.desktop"], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert entries.program_of_desktop_entry(text) == program


@pytest.mark.parametrize("folder", ["two words é", AWKWARD])
@xdg_or_systemd
def test_the_app_starts_from_its_desktop_entry(home, install, folder):
    app = App(home, bin_folder=install(folder))
    login = dict(app.env)
    del login["DESKGATE_HOME"]
    app.env["DESKGATE_HOME"] = str(home / folder)
    with app:
        app.run("autostart", "on")
        (entry,) = entry_files(home)
        subprocess.run(["gio", "launch", entry], env=login, check=True)
        pid = wait_until(lambda: app.status().get("pid"), "the app")
        assert str(app.bin / "deskgate") in psutil.Process(pid).cmdline()


@pytest.mark.parametrize("folder", ["two words é", AWKWARD])
@xdg_or_systemd
def test_systemd_accepts_the_unit_and_the_app_runs_from_its_command(home, install, folder):
    with App(home, bin_folder=install(folder)) as app:
        app.env["DESKGATE_HOME"] = str(home / folder)
        app.run("autostart", "on", "--headless")
        link, unit = entry_files(home)
        assert (link.parent.name, link.resolve()) == ("default.target.wants", unit)
        verify = ["systemd-analyze", "--user", "--man=no", "verify", unit]
        login = {"HOME": str(home), "PATH": os.environ["PATH"], "XDG_RUNTIME_DIR": str(home)}
        done = subprocess.run(verify, env=login, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")

        # At this level it prints the unit as it has understood it.
        debug = login | {"SYSTEMD_LOG_LEVEL": "debug"}
        parsed = subprocess.run(verify, env=debug, capture_output=True, text=True).stdout
        assert f"ConditionFileIsExecutable: {app.bin / 'deskgate'} " in parsed
        words = shlex.split(re.search("Command Line: (.*)", parsed)[1])
        argv = [re.sub(r"\\([$`])", r"\1", word).replace("$$", "$") for word in words]
        with subprocess.Popen(argv, env=login, stdin=subprocess.DEVNULL) as process:
            try:
                wait_until(lambda: app.status().get("pid") == process.pid, "the app")
            finally:
                process.terminate()
        assert process.returncode == 0


def test_the_launch_agent_and_the_run_command_carry_any_path():
    command = [f"/{AWKWARD}<&/deskgate", "--at-login"]
    agent = entries.launch_agent("app.deskgate", command)
    assert plistlib.loads(agent.encode())["ProgramArguments"] == command
    assert entries.program_of_launch_agent(agent) == command[0]
    assert entries.program_of_launch_agent("<plist") is None

    line = entries.run_command([r"C:\Zoë 100%\pythonw.exe", "--instance", "D:\\a b\\"])
    assert line == r'"C:\Zoë 100%\pythonw.exe" --instance "D:\a b\\"'
    assert entries.program_of_run_command(line) == r"C:\Zoë 100%\pythonw.exe"
    with pytest.raises(DeskgateError, match="shorter path"):
        entries.run_command(["C:\\" + "a" * 260])


@xdg_or_systemd
def test_one_kind_of_entry_replaces_the_other_and_off_removes_either(home):
    assert not autostart.is_on()
    autostart.turn_on(headless=True)
    assert autostart.is_on()
    autostart.turn_on()
    assert entry_files(home) == [home / ".config/autostart/deskgate.desktop"]
    autostart.turn_on(headless=True)
    assert {path.name for path in entry_files(home)} == {"deskgate.service"}
    autostart.turn_off()
    assert (autostart.is_on(), entry_files(home)) == (False, [])


@xdg_or_systemd
def test_a_separate_instance_has_its_own_entry(monkeypatch, home):
    autostart.turn_on()
    monkeypatch.setenv("DESKGATE_HOME", str(home / "other"))
    assert not autostart.is_on()
    autostart.turn_on()
    assert len(entry_files(home)) == 2
    autostart.turn_off()
    assert [path.name for path in entry_files(home)] == ["deskgate.desktop"]


def test_on_and_off_for_each_instance_on_any_system(monkeypatch, home):
    autostart.turn_on()
    usual = autostart.working_entry()
    with monkeypatch.context() as separately:
        separately.setenv("DESKGATE_HOME", str(home / "other é"))
        assert not autostart.is_on()
        autostart.turn_on(headless=True)
        assert autostart.working_entry() not in (None, usual)
        autostart.turn_off()
        assert not autostart.is_on()
    assert autostart.working_entry() == usual is not None
    autostart.turn_off()
    assert not autostart.is_on()


def test_a_path_that_no_entry_can_hold_is_refused(monkeypatch, home):
    monkeypatch.setenv("DESKGATE_HOME", str(home / "two\nlines"))
    with pytest.raises(DeskgateError, match="control character"):
        autostart.turn_on()


@xdg_or_systemd
def test_the_desktops_own_settings_are_respected(home):
    entry = home / ".config/autostart/deskgate.desktop"
    entry.parent.mkdir(parents=True)
    entry.write_text(f'[Desktop Entry]\nExec="{BIN}/deskgate" %U\n')
    assert autostart.is_on()
    entry.write_text(entries.desktop_entry(["/gone/deskgate"]) + "Hidden=true\n")
    autostart.repair()
    assert not autostart.is_on()
    autostart.turn_on()
    assert autostart.is_on()


@xdg_or_systemd
def test_a_handwritten_unit_is_neither_overwritten_nor_deleted(home):
    unit = home / ".config/systemd/user/deskgate.service"
    unit.parent.mkdir(parents=True)
    unit.write_text("[Service]\nExecStart=/mine\n")
    with pytest.raises(DeskgateError, match="not written by Deskgate"):
        autostart.turn_on(headless=True)
    autostart.turn_off()
    assert unit.read_text() == "[Service]\nExecStart=/mine\n"


@pytest.mark.parametrize("flags", [[], ["--headless"]])
@xdg_or_systemd
def test_only_an_entry_whose_program_has_gone_is_repaired(home, install, flags):
    other = install("other")
    App(home, separate=False, bin_folder=other).run("autostart", "on", *flags)
    entry = entry_files(home)[-1]
    before = entry.read_text()
    autostart.repair()
    assert entry.read_text() == before
    shutil.rmtree(other)
    assert not autostart.is_on()
    with App(home, separate=False) as app:
        app.start()
    assert entry.read_text() == before.replace(str(other), str(BIN))


@xdg_or_systemd
def test_the_app_starts_although_its_entry_cannot_be_read(home):
    (home / ".config/autostart/deskgate.desktop").mkdir(parents=True)
    with App(home, separate=False) as app:
        app.start()
        assert "Is a directory" in app.run("autostart", "on").stderr


@posix_only("it closes the streams between fork and exec")
def test_the_app_starts_with_no_output_streams(home):
    with App(home) as app:
        app.start("--at-login", preexec_fn=lambda: os.closerange(1, 3))
        assert app.call("GET", "/desktop/info")["ok"]


def test_a_login_start_leaves_the_window_of_a_running_app_closed(home):
    with Desktop(home) as desktop, App(home, desktop.env) as app:
        desktop.start_tray()
        app.configure(f'[folders.a]\npath = "{home}"')
        first = app.start("--at-login")
        second = app.run("--at-login")
        assert (second.returncode, second.stderr) == (0, "")
        assert app.status()["pid"] == first.pid
        assert not desktop.windows(WINDOW)
        app.run()
        assert wait_until(lambda: desktop.windows(WINDOW), "the window")
