"""The environment that a command gets: the login shell's, less everything not known to be safe."""

import functools
import os
import re
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress

from deskgate_capabilities.processes.masking import masked

_LOGIN_SECONDS = 5

_ALWAYS = re.compile(
    r"PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_[A-Z]+|TZ|LOCALE_ARCHIVE"
    r"|(JAVA|ANDROID|CARGO|RUSTUP|VOLTA|PNPM|GEM|CUDA)_HOME|(PYENV|RBENV|DOTNET)_ROOT"
    r"|GOROOT|GOPATH|GEM_PATH|NVM_DIR|ASDF_DIR|ASDF_DATA_DIR|PYENV_VERSION|RUSTUP_TOOLCHAIN"
)
_WITH_NETWORK = re.compile(
    r"(?i:(https?|all|no)_proxy|npm_config_registry)|(PIP|UV)_INDEX_URL|GOPROXY"
    r"|(NIX_)?SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|NODE_EXTRA_CA_CERTS|PIP_CERT"
)
_UNCONFINED = re.compile(
    r"DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|XDG_[A-Z_]+|SSH_AUTH_SOCK"
    r"|DOCKER_HOST|TMPDIR|TEMP|TMP|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|OS|USERNAME"
    r"|USERPROFILE|USERDOMAIN|COMPUTERNAME|HOMEDRIVE|HOMEPATH|(LOCAL)?APPDATA|ALLUSERSPROFILE"
    r"|(COMMON)?PROGRAM(FILES(\(X86\))?|W6432|DATA)|PSMODULEPATH|PUBLIC"
    r"|PROCESSOR_ARCHITECTURE|NUMBER_OF_PROCESSORS"
)
# Nobody sits at this terminal: no pager, editor, colour or full-screen line editing.
_UNATTENDED = {
    "TERM": "dumb",
    "NO_COLOR": "1",
    "PAGER": "cat",
    "GIT_PAGER": "cat",
    "GIT_EDITOR": "false",
    "GIT_TERMINAL_PROMPT": "0",
    "PYTHONUNBUFFERED": "1",
    "PYTHONIOENCODING": "utf-8",
    "PYTHON_BASIC_REPL": "1",
}


class Login:
    """What the person's login shell sets up.

    It is asked before the first command and never again, since a command may have changed a
    file that the profile runs.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._variables: dict[str, str] | None = None

    def variables(self) -> dict[str, str]:
        with self._lock:
            if self._variables is None:
                login = _ask_login_shell()
                # An app started from a terminal may know folders that no profile adds.
                path = [*_folders(login), *_folders(dict(os.environ))] or os.get_exec_path({})
                self._variables = {**os.environ, **login}
                self._variables["PATH"] = os.pathsep.join(dict.fromkeys(path))
            return self._variables

    def environment(self, *, network: bool, unconfined: bool) -> dict[str, str]:
        passed = {
            name: value
            for name, value in self.variables().items()
            if _ALWAYS.fullmatch(name)
            or (unconfined and _UNCONFINED.fullmatch(name))
            or ((network or unconfined) and _WITH_NETWORK.fullmatch(name) and _no_secret(value))
        }
        return {"LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"} | (
            passed | _UNATTENDED
        )


def current_login() -> Login:
    """The one that commands and mounts share, so that the profile runs once."""
    return _login_at(os.path.expanduser("~"))


@functools.cache
def _login_at(_home: str) -> Login:
    return Login()


def _no_secret(value: str) -> bool:
    return "@" not in value and masked(value) == value


def _folders(variables: dict[str, str]) -> list[str]:
    # A relative entry would find programs in whatever folder a command runs in.
    return [each for each in variables.get("PATH", "").split(os.pathsep) if os.path.isabs(each)]


if sys.platform == "win32":

    def _ask_login_shell() -> dict[str, str]:
        return {}  # every program of a session starts with the same PATH

else:
    import pwd
    import signal

    def _ask_login_shell() -> dict[str, str]:
        # Into a file: a profile may print anything, or leave a daemon holding a pipe open.
        with suppress(OSError, KeyError), tempfile.NamedTemporaryFile() as answer:
            shell = os.environ.get("SHELL") or pwd.getpwuid(os.getuid()).pw_shell
            # Interactive too, since version managers install themselves in .bashrc and .zshrc.
            process = subprocess.Popen(
                [shell, "-i", "-l", "-c", f"/usr/bin/env -0 > '{answer.name}'"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                start_new_session=True,
            )
            try:
                process.wait(_LOGIN_SECONDS)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
            entries = (each.partition("=") for each in os.fsdecode(answer.read()).split("\0"))
            return {name: value for name, _, value in entries if name}
        return {}
