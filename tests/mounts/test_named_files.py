"""The files that a mount's command line names run by themselves at its next start."""

import sys

import pytest
import tomlkit

from deskgate.config.model import Config, Mount
from deskgate_capabilities.files.mount_files import touches_a_mount_file
from deskgate_capabilities.processes.capability import processes_capability
from tests.support.gate import running
from tests.support.systems import posix_only
from tests.support.waiting import eventually


@pytest.fixture
def work(home):
    (home / "work/tools").mkdir(parents=True)
    (home / "work/tools/server.py").write_text("mine")
    return home.resolve() / "work"


@pytest.mark.parametrize(
    "mount",
    [
        Mount(command="~/work/tools/server.py"),
        Mount(command="./server.py", cwd="~/work/tools"),
        Mount(command="python", args=("-u", "work/tools/server.py", "work", "\0")),
        Mount(command="node", args=("--require=${WORK}/tools/server.py",)),
        Mount(command="python", args=("${UNSET_ONE:-~/work}/tools/server.py",)),
        Mount(command="uv", args=("--directory", "~/work/tools", "run", "server.py")),
    ],
)
def test_a_script_and_what_holds_it_count_but_not_its_neighbours(work, mount, monkeypatch):
    monkeypatch.setenv("WORK", str(work))
    config = Config(mounts={"m": mount, "far": Mount(url="https://example.com")})
    names = ["tools/server.py", "tools/SERVER.py", "tools", "tools/notes.txt", "server.py", "a"]
    assert [each for each in names if touches_a_mount_file(str(work / each), config)] == names[:3]


@posix_only("it makes links")
def test_links_on_the_way_and_a_missing_script_count(work):
    (work / "current").symlink_to("tools")
    config = Config(mounts={"m": Mount(command="x", args=("current/new.py",), cwd=str(work))})
    names = ["current", "tools/new.py", "tools/server.py"]
    assert [each for each in names if touches_a_mount_file(str(work / each), config)] == names[:2]


@pytest.mark.skipif(sys.platform != "linux", reason="Linux only: no other system has a sandbox")
async def test_a_confined_command_cannot_change_or_swap_it(home, work):
    (work / "current").symlink_to("tools")
    args = ["current/server.py", "later.py", "."]
    config = {
        "processes": {"run": "allow"},
        "folders": {"work": {"path": str(work), "write": "allow"}},
        "mounts": {"m": {"command": "python", "args": args, "cwd": str(work)}},
    }
    async with running(
        home / "app", lambda locations: [processes_capability(locations)], tomlkit.dumps(config)
    ) as app:
        heard = []
        app.service.notice_listeners.add(heard.append)

        async def works(line):
            done = await app.call("POST", "/processes/run", cwd="work", shell=line)
            return done["exit_code"] == 0

        assert not await works("echo x > tools/server.py || mv tools moved || ln -sfT . current")
        assert (work / "current/server.py").read_text() == "mine"
        assert await works("touch tools/notes.txt later.py")
        await eventually(lambda: heard)
        assert heard[0].endswith("by themselves: work/later.py.")
