"""A tarball that runs from wherever it is unpacked, and a .deb of the same folder."""

import platform
import shutil
from collections.abc import Iterator
from pathlib import Path

from deskgate import __version__
from deskgate_installers.bootstrap import TO_RUN
from deskgate_packaging.icon import save_icon
from deskgate_packaging.runtime import Runtime
from deskgate_packaging.workshop import BUILD, DIST, PROJECT, ROOT, recipe, run, write

_INSTALLED = Path("/opt/deskgate")
_ICON_SIZES = (16, 24, 32, 48, 64, 128, 256)
_COMPLETIONS = {
    "bash": "bash-completion/completions/deskgate",
    "zsh": "zsh/vendor-completions/_deskgate",
    "fish": "fish/vendor_completions.d/deskgate.fish",
}


def package(bundle: Runtime) -> Iterator[Path]:
    _add_desktop_files(bundle)
    run("chmod", "-R", "go-w", bundle.root)  # conda's files come writable by their group
    yield _tarball(bundle)
    if shutil.which("dpkg-deb"):
        yield _deb(bundle)
    else:
        print("No .deb: dpkg-deb is not installed.")


def _add_desktop_files(bundle: Runtime) -> None:
    share = bundle.root / "share"
    write(share / "applications/deskgate.desktop", recipe("deskgate.desktop"))
    for size in _ICON_SIZES:
        save_icon(share / f"icons/hicolor/{size}x{size}/apps/deskgate.png", size)
    for shell, path in _COMPLETIONS.items():
        write(share / path, run(bundle.programs / "deskgate", "completion", shell))


def _tarball(bundle: Runtime) -> Path:
    file = DIST / f"deskgate-{__version__}-linux-{platform.machine()}.tar.xz"
    run(
        *("tar", "--create", "--file", file, "--use-compress-program", "xz --threads=0"),
        *("--sort=name", "--owner=root:0", "--group=root:0"),
        *("--directory", bundle.root.parent, bundle.root.name),
    )
    return file


def _deb(bundle: Runtime) -> Path:
    tree = BUILD / "deb"
    installed = shutil.copytree(bundle.root, tree / _INSTALLED.relative_to("/"), symlinks=True)
    (tree / "usr/bin").mkdir(parents=True)
    for name in PROJECT["scripts"]:
        (tree / "usr/bin" / name).symlink_to(_INSTALLED / "bin" / name)
    (installed / "share").rename(tree / "usr/share")
    write(
        tree / "usr/share/doc/deskgate/copyright",
        (ROOT / "LICENSE").read_text(encoding="utf-8")
        + f"\nThe licences of the bundled parts are in {_INSTALLED}/licenses.\n",
    )
    architecture = run("dpkg", "--print-architecture").strip()
    control = recipe("control").format(
        version=__version__,
        architecture=architecture,
        kilobytes=run("du", "--summarize", "--apparent-size", "-k", tree).split()[0],
        depends=", ".join(" ".join(TO_RUN.values()).split()),
    )
    write(tree / "DEBIAN/control", control)
    file = DIST / f"deskgate_{__version__}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", tree, file)
    return file
