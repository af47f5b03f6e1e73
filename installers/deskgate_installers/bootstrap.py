"""Sets a bare clone up for `make run`, `test` or `package`. Runs before anything is installed."""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".venv"

# By their Debian names, and what each group is for.
TO_RUN = {
    "Qt": "libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libxkbcommon0 fonts-dejavu-core",
    "Qt on X11": "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0",
    "Qt on Wayland": "libwayland-cursor0 libwayland-egl1",
    "the clipboard": "xclip wl-clipboard",
    "opening documents": "xdg-utils",
    "confined commands": "bubblewrap",
}
TO_TEST = {
    "an X11 desktop": "xvfb xauth openbox trayer xdotool x11-utils dunst",
    "a Wayland desktop": "sway grim",
    "a keyring": "dbus gnome-keyring libsecret-tools",
    "checking login entries": "desktop-file-utils systemd libglib2.0-bin",
    "shell completion": "zsh fish",
    "real commands": "git nodejs npm python3-venv",
}
TO_PACKAGE = {"building packages": "binutils xz-utils"}
TO_COMPARE = {"a browser as a client": "chromium", "timing searches": "ripgrep"}
BY_GOAL = {
    "run": TO_RUN,
    "test": TO_RUN | TO_TEST,
    "test-peers": TO_RUN | TO_TEST | TO_COMPARE,
    "package": TO_RUN | TO_PACKAGE,
}


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - any Python may be asked to run this
        sys.exit("Deskgate needs Python 3.11 or later. Name one: make run PYTHON=python3.12")
    goal = sys.argv[1]
    developing = goal != "run"
    if sys.platform == "linux":
        install_system_packages(BY_GOAL[goal], insist=developing)
    install_python_packages(".[dev]" if developing else ".")


def install_system_packages(groups: dict[str, str], *, insist: bool) -> None:
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        if not VENV.exists():
            print("Install these with your package manager (the names are Debian's):")
            for purpose, names in groups.items():
                print(f"  for {purpose}: {names}")
        return
    wanted = " ".join(groups.values()).split()
    if importlib.util.find_spec("ensurepip") is None:
        wanted.append(f"python{sys.version_info.major}.{sys.version_info.minor}-venv")
    installed = installed_packages()
    # Node often comes from elsewhere, and Debian's npm would then refuse to install beside it.
    installed |= {"nodejs", "npm"} if shutil.which("npm") else set()
    missing = [name for name in wanted if name not in installed]
    if not missing:
        return
    by_hand = f"Some features need system packages. As root: apt-get install {' '.join(missing)}"
    if not insist and (VENV / "installed").exists():
        print(by_hand)  # it was tried at the first start; do not ask for a password every time
        return
    print(f"Installing system packages: {' '.join(missing)}", flush=True)
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    apt = ["sudo", *apt] if shutil.which("sudo") and not is_root() else apt
    subprocess.run([*apt, "update"], check=False)
    if subprocess.run([*apt, "install", "-y", "--no-install-recommends", *missing]).returncode:
        print(by_hand)


def is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def installed_packages() -> set[str]:
    """With what each provides, since newer releases rename some (libglib2.0-0t64)."""
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Abbrev} ${Package} ${Provides}\n"]
    lines = subprocess.run(query, capture_output=True, text=True, check=True).stdout.splitlines()
    return {name.strip(",") for line in lines if line[1:2] == "i" for name in line.split()[1:]}


def install_python_packages(what: str) -> None:
    inputs = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    fingerprint = hashlib.sha256(b"".join([*inputs, os.fsencode(ROOT)])).hexdigest()
    python = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    stamp = VENV / "installed"
    if python.exists() and stamp.exists():
        if stamp.read_text() in (fingerprint + what, fingerprint + ".[dev]"):
            return
    else:
        run(sys.executable, "-m", "venv", str(VENV))
    print("Installing Python packages into .venv", flush=True)
    run(str(python), "-m", "pip", "install", "--quiet", "-c", "constraints.txt", "-e", what)
    stamp.write_text(fingerprint + what)


def run(*argv: str) -> None:
    if subprocess.run(argv, cwd=ROOT).returncode:
        sys.exit(f"Set-up failed at: {' '.join(argv)}")


if __name__ == "__main__":
    main()
