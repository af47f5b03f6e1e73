"""`make package`: builds this system's packages into dist/."""

import sys

from deskgate_packaging import bundle, linux, macos, windows
from deskgate_packaging.workshop import BUILD, DIST, remove

_MOST_MEGABYTES = 80


def main() -> None:
    remove(BUILD)
    BUILD.mkdir(parents=True)
    DIST.mkdir(exist_ok=True)
    package = {"linux": linux.package, "darwin": macos.package, "win32": windows.package}
    for file in package[sys.platform](bundle.build(BUILD / "deskgate")):
        megabytes = file.stat().st_size / 1e6
        print(f"{file}: {megabytes:.1f} MB", flush=True)
        if megabytes > _MOST_MEGABYTES:
            sys.exit(f"That is over {_MOST_MEGABYTES} MB. See what has grown in {BUILD}.")


main()
