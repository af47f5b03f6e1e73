import os
import tempfile
from pathlib import Path

import pytest

from deskgate_capabilities.files.capability import files_capability
from tests.support.gate import running


class Files:
    """The real service with the folder `r` exposed. `outside` is beside it, and is not."""

    def __init__(self, harness, root, outside):
        self.harness = harness
        self.root = root
        self.outside = outside

    async def expose(self, settings='write = "allow"', more=""):
        await self.harness.configure(f"[folders.r]\npath = '{self.root}'\n{settings}\n{more}")

    def put(self, name, content=b"x"):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def get(self, name, path=None, /, **arguments):
        return self.harness.call("GET", f"/files/{name}", path=path, **arguments)

    def post(self, name, path=None, /, **arguments):
        return self.harness.call("POST", f"/files/{name}", path=path, **arguments)

    def edit(self, path, old, new, every=False, **arguments):
        return self.post("edit", path, edits=[{"old": old, "new": new, "all": every}], **arguments)

    async def pages(self, name, path=None, /, **arguments):
        pages = [await self.get(name, path, **arguments)]
        while "next" in pages[-1]:
            pages.append(await self.get(name, path, cursor=pages[-1]["next"], **arguments))
        return pages

    async def names(self, path="r", **arguments):
        return [entry["name"] for entry in (await self.get("list", path, **arguments))["entries"]]


@pytest.fixture
async def files(tmp_path):
    root, outside = tmp_path / "R", tmp_path / "O"
    root.mkdir()
    outside.mkdir()
    async with running(tmp_path / "app", lambda places: [files_capability(places)]) as harness:
        files = Files(harness, root, outside)
        await files.expose()
        yield files


@pytest.fixture
def other_drive(tmp_path):
    if not os.path.isdir("/dev/shm") or os.stat("/dev/shm").st_dev == tmp_path.stat().st_dev:
        pytest.skip("needs a second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as path:
        yield Path(path).absolute()  # under Wine, with its drive
