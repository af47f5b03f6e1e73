"""What a confined command sees outside its folder: the system and toolchains."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress

from deskgate_capabilities.files.guard import Guard
from deskgate_capabilities.files.links import Route, follow
from deskgate_capabilities.files.names import is_within

# Not /run, /var or /tmp: a socket stays connectable even where it is read-only.
SYSTEM = (
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt",
    "/nix/store", "/gnu/store", "/run/current-system", "/sys/devices/system/cpu",
)  # fmt: skip

SETUP = "/run/deskgate"  # in the sandbox: the files that are written for its command

# Under the home folder. Only the parts that hold programs: ~/.cargo has credentials too.
_TOOLCHAINS = (
    ".pyenv", ".rye", ".local/lib", ".local/pipx", ".local/share/pipx", ".local/share/uv/python",
    ".local/share/uv/tools", ".local/share/pypoetry/venv", ".local/share/virtualenvs",
    ".virtualenvs", ".cache/pypoetry/virtualenvs", "miniconda3", "miniforge3", "anaconda3",
    "micromamba/envs", ".conda/envs", ".pixi/envs",
    ".nvm", ".volta", ".local/share/fnm", ".local/share/pnpm", ".bun/bin", ".deno/bin",
    ".cargo/bin", ".rustup", ".rbenv", ".rvm", ".local/share/gem/ruby", ".sdkman/candidates",
    ".jdks", ".ghcup", ".opam", ".asdf", ".tool-versions", ".local/share/mise",
)  # fmt: skip
# Downloaded packages. With the network they are left out, so that a tool can fill its own.
_PACKAGE_CACHES = (
    ".cargo/registry", ".cargo/git/checkouts", "go/pkg/mod", ".m2/repository", ".nuget/packages",
    ".cache/node/corepack", ".cache/ms-playwright",
)  # fmt: skip
# Variables that name a toolchain kept somewhere else.
_ROOTS = (
    "PYENV_ROOT", "RBENV_ROOT", "RUSTUP_HOME", "NVM_DIR", "VOLTA_HOME", "ASDF_DIR", "ASDF_DATA_DIR",
    "JAVA_HOME", "GOROOT", "DOTNET_ROOT", "ANDROID_HOME", "CUDA_HOME", "GEM_HOME",
)  # fmt: skip
_BESIDE_BIN = ("lib", "lib64", "libexec", "include", "pyvenv.cfg")


def toolchains(guard: Guard, home: str, login: dict[str, str], *, network: bool) -> dict[str, str]:
    """Where each is looked for, and where it really is. None lies within another."""
    wanted = [f"{home}/{each}" for each in _TOOLCHAINS + (() if network else _PACKAGE_CACHES)]
    wanted += [os.path.normpath(login[name]) for name in _ROOTS if login.get(name, "")[:1] == "/"]
    # The Python that runs Deskgate is one of the person's too, and venvs may link to it.
    for folder in map(os.path.normpath, [*login["PATH"].split(":"), f"{sys.base_prefix}/bin"]):
        prefix, name = os.path.split(folder)
        wanted.append(folder)
        if name == "bin" and prefix not in (home, "/"):
            wanted += [f"{prefix}/{each}" for each in _BESIDE_BIN]
    found: dict[str, str] = {}
    shown_already = tuple(f"{each}/" for each in SYSTEM)
    real_home = os.path.realpath(home)
    for each in sorted(wanted):
        if not f"{each}/".startswith(shown_already) and os.access(each, os.F_OK):
            route = follow(each)
            if _may_show(guard, route, real_home):
                found[each] = route.real
                shown_already += (f"{each}/",)
    return found


def _may_show(guard: Guard, route: Route, home: str) -> bool:
    exposed = [root.route().real for root in guard.roots]
    links = [alias for alias in route.aliases if os.path.islink(alias)]
    if any(is_within(link, folder) for link in links for folder in exposed):
        return False  # a command could have pointed it anywhere
    if any(is_within(each, route.real) for each in (home, "/tmp", "/run", *guard.private.paths)):
        return False
    if not any(is_within(route.real, folder) for folder in (*exposed, *guard.private.paths)):
        return True
    # Part of another project is that project's, but an exposed home still has its toolchains.
    place = guard.place_at(route.real, os.path.isdir(route.real))
    return (
        not place.hidden
        and is_within(home, place.roots[0].route().real)
        and place.decision("files.read") == "allow"
    )


def administrators_secrets() -> list[str]:
    """What only root may read in /etc. Root owns it, so dropping its privileges hides nothing."""
    return list(_closed_to_others("/etc"))


def _closed_to_others(directory: str) -> Iterator[str]:
    with suppress(OSError), os.scandir(directory) as entries:
        for entry in entries:
            if entry.is_symlink():
                continue
            status = entry.stat()
            if not status.st_mode & stat.S_IROTH:
                yield from [entry.path] if status.st_size or entry.is_dir() else []
            elif entry.is_dir():
                yield from _closed_to_others(entry.path)
