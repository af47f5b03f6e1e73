"""Deskgate.app, which lives in the menu bar, on a disk image."""

import platform
import plistlib
from collections.abc import Iterator
from pathlib import Path

from deskgate import __version__
from deskgate_packaging.icon import save_icon
from deskgate_packaging.runtime import Runtime
from deskgate_packaging.workshop import BUILD, DIST, run, write

_INFO = {
    "CFBundleName": "Deskgate",
    "CFBundleIdentifier": "app.deskgate",
    "CFBundlePackageType": "APPL",
    "CFBundleExecutable": "deskgate",
    "CFBundleIconFile": "deskgate.icns",
    "CFBundleVersion": __version__,
    "CFBundleShortVersionString": __version__,
    "CFBundleAllowMixedLocalizations": True,
    "LSUIElement": True,  # no Dock icon
    "LSArchitecturePriority": [platform.machine()],  # or a script is started under Rosetta
    "NSHighResolutionCapable": True,
}


def package(bundle: Runtime) -> Iterator[Path]:
    volume = BUILD / "volume"
    app = volume / "Deskgate.app"
    lay_out(bundle, app / "Contents")
    (volume / "Applications").symlink_to("/Applications")
    run("codesign", "--force", "--deep", "--sign", "-", app)
    file = DIST / f"deskgate-{__version__}-macos-{platform.machine()}.dmg"
    run(
        *("hdiutil", "create", "-ov", "-format", "ULMO", "-fs", "HFS+"),
        *("-volname", "Deskgate", "-srcfolder", volume, file),
    )
    yield file


def lay_out(bundle: Runtime, contents: Path) -> None:
    write(contents / "Info.plist", plistlib.dumps(_INFO))
    # macOS finds Info.plist from the running program, so Python itself has to be in MacOS.
    bundle.programs.rename(contents / "MacOS")
    bundle.root.rename(contents / "Resources")
    (contents / "lib").symlink_to("Resources/lib")
    save_icon(contents / "Resources/deskgate.icns", 1024)
