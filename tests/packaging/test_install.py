"""Each form of the project installs outside the checkout, and does the main job there."""

import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.app import BIN, App
from tests.support.desktop import Desktop
from tests.support.host import Host

ROOT = Path(__file__).parents[2]
FORMS, INSTALLERS = ("wheel", "sdist", "git"), ("pip", "pipx", "uv")
# Each form and each installer once. EVERY_INSTALL=1 tries all nine pairs.
PAIRS = (itertools.product if os.environ.get("EVERY_INSTALL") else zip)(FORMS, INSTALLERS)

pytestmark = pytest.mark.timeout(600)  # the first run downloads Qt


def run(*argv, cwd, **variables):
    caches = ROOT / ".pytest_cache"  # HOME is new in every test
    env = os.environ | {
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        "PIP_CACHE_DIR": caches / "pip",
        "UV_CACHE_DIR": caches / "uv",
        "UV_PYTHON": sys.executable,
        "UV_PYTHON_DOWNLOADS": "never",
        **variables,
    }
    done = subprocess.run(argv, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    """The wheel and the repository are made from the sdist, so it has to be complete."""
    folder = tmp_path_factory.mktemp("forms")
    run("uv", "build", "--out-dir", folder, cwd=ROOT, HOME=folder)
    (wheel,), (sdist,) = folder.glob("*.whl"), folder.glob("*.tar.gz")
    shutil.unpack_archive(sdist, folder)
    repository = folder / sdist.name.removesuffix(".tar.gz")
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    for command in (["init"], ["add", "."], ["commit", "--message", "Everything"]):
        run(*git, *command, cwd=repository, HOME=folder)
    return {"wheel": wheel, "sdist": sdist, "git": f"git+{repository.as_uri()}"}


def install(installer, form, home):
    """Returns the folder that has the commands."""
    shutil.copy(ROOT / "constraints.txt", home)
    pins = f"--constraint={home / 'constraints.txt'}"
    if installer == "pip":
        run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=home)
        run("pip", "--python", "venv", "install", "--no-compile", pins, form, cwd=home)
        return home / "venv/bin"
    if installer == "pipx":  # it finds uv on PATH, and so shares that cache
        run("pipx", "install", f"--pip-args={pins}", form, cwd=home)
    else:
        run("uv", "tool", "install", pins, form, cwd=home)
    return home / ".local/bin"


@pytest.mark.parametrize(("form", "installer"), list(PAIRS))
def test_an_install_does_the_main_job(forms, form, installer, home, monkeypatch):
    monkeypatch.chdir(home)
    commands = install(installer, forms[form], home)
    (home / "notes").mkdir()
    (home / "notes/a.txt").write_text("hello\n")
    with Desktop(home) as desktop, App(home, desktop.env, bin_folder=commands) as app:
        app.start("--expose", home / "notes")
        with Host(*app.relay_command()) as host:
            assert host.call("files_read", path="notes/a.txt")["text"] == "hello\n"
            write = host.begin_tool("files_write", path="notes/b.txt", text="yes")
            desktop.answer_prompt("alt+a")
            assert "change" in host.outcome(write)
        assert (home / "notes/b.txt").read_text() == "yes"
        assert app.run("host", "add", "cursor").returncode == 0
        assert str(commands / "deskgate-mcp") in (home / ".cursor/mcp.json").read_text()
    assert list(home.glob("**/site-packages/deskgate_ui/translations/deskgate_zh_CN.qm"))
