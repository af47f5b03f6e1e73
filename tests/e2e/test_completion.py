"""Tab is pressed in the real shells, on a terminal."""

import os
import select
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.systems import posix_only
from tests.support.waiting import PATIENCE

pytestmark = posix_only("these shells need a pseudo-terminal")

ODD_NAME = "odd $(touch ran) name"
# How to start it, to load the completion, and to define a command that shows its arguments.
SHELLS = {
    "bash": (
        ["bash", "--norc", "-i"],
        'eval "$(deskgate completion bash)"',
        "shown() { shift; printf '%s|' \"$@\"; echo END$?; }",
    ),
    "zsh": (
        ["zsh", "-f", "-i"],
        'autoload compinit; compinit -u -D; eval "$(deskgate completion zsh)"',
        "shown() { shift; printf '%s|' \"$@\"; echo END$?; }",
    ),
    "fish": (
        ["fish", "--no-config", "-i"],
        "deskgate completion fish | source",
        "function shown; printf '%s|' $argv[2..]; echo END$status; end",
    ),
}
CASES = {
    "fol\tli\t--j\t": "folder|list|--json|",
    "folder add ~/notes --write de\t": "--write|deny|",
    "folder add pi\t": "folder|add|pictures",
    "folder remove od\t": f"folder|remove|{ODD_NAME}|",
    "host add wi\t--dr\t": "host|add|windsurf|--dry-run|",
    "call G\t/files/sea\t": "call|GET|/files/search|",
    "completion f\t": "completion|fish|",
}


@contextmanager
def terminal(argv, app, folder):
    """Gives a function that types keys, and returns the screen up to the next END0."""
    ours, theirs = os.openpty()
    env = app.env | {"PATH": f"{app.bin}:{app.env['PATH']}", "TERM": "vt100"}
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    shell = subprocess.Popen(argv, env=env, cwd=folder, preexec_fn=lambda: os.login_tty(0), **ends)

    def type_in(keys):
        os.write(ours, keys.encode())
        screen = b""
        while b"END0" not in screen:
            assert select.select([ours], [], [], PATIENCE)[0], screen
            screen += os.read(ours, 65536)
        return screen.decode(errors="replace")

    try:
        yield type_in
    finally:
        shell.kill()
        shell.wait()
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_and_names(shell, app, home):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    (home / "pictures").mkdir()
    (home / "pixel.txt").touch()
    app.configure(
        f'[folders.notes]\npath = "~/notes"\n[folders."{ODD_NAME}"]\npath = "~/pictures"\n'
    )
    app.start()
    argv, load, show = SHELLS[shell]
    with terminal(argv, app, home) as type_in:
        type_in(f"{load}; {show}; shown\n")
        for keys, words in CASES.items():
            # Ctrl-A, to run the completed line as the arguments of `shown`.
            assert words in type_in(f"deskgate {keys}\x01shown \n")
    assert not (home / "ran").exists()


def test_names_are_left_out_quietly_when_they_cannot_be_had(app):
    app.configure("not toml")
    for kind in ("folder", "endpoint", "token"):
        done = app.run("completion", "bash", "--names", kind)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
