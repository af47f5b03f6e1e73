"""A case that changes a shared input puts it back."""

import os
import shutil

from tests.benchmarks.cases.case import WHOLE, case
from tests.benchmarks.inputs import NEEDLE, RARE_SUFFIX, files_below
from tests.benchmarks.report import KB, MB

BYTES = (4 * KB, MB)
SEARCHED = (25, 2450)
CHANGED = (1, 245)
READ_AT_ONCE = 20


def tree_and_files(job):
    tree = job.inputs.tree(job.size)
    return tree, job.keep(lambda: files_below(tree))


def rare_files(job):
    tree, files = tree_and_files(job)
    return tree, [f"{tree}/{each}" for each in files if each.endswith(RARE_SUFFIX)]


@case("GET /files/folders")
def folders(job):
    assert {each["name"] for each in job.timed()["folders"]} == {"inputs", "project"}


@case("GET /files/list", "{} files", (10, 1000))
def list_(job):
    path = job.inputs.flat(job.size)
    entries = job.timed(path=path, **WHOLE)["entries"]
    assert sorted(each["name"] for each in entries) == sorted(os.listdir(path))


@case("GET /files/info", "{bytes}", (4 * KB, 20 * MB), is_flat=True)
def info(job):
    assert job.timed(path=job.inputs.file(job.size))["size"] == job.size


@case("GET /files/read", "{bytes}", BYTES)
def read(job):
    path = job.inputs.file(job.size)
    pages = [job.timed(path=path, **WHOLE)]
    while "next" in pages[-1]:
        pages.append(job.timed(path=path, cursor=pages[-1]["next"], **WHOLE))
    assert "".join(page["text"] for page in pages).encode() == path.read_bytes()


@case("GET /files/read", "tail of {bytes}", (20 * MB,), is_flat=True)
def tail(job):
    text = job.timed(path=job.inputs.file(job.size), tail=10)["text"]
    assert text.count("\n") == 10
    assert job.inputs.text(MB).endswith(text)


@case("GET /files/read-many", "20 files, {bytes} in all", (20 * KB, 600 * KB))
def read_many(job):
    sizes = [job.size // READ_AT_ONCE + each for each in range(READ_AT_ONCE)]
    files = job.timed(paths=[str(job.inputs.file(each)) for each in sizes], **WHOLE)["files"]
    assert [each["text"] for each in files] == [job.inputs.text(each) for each in sizes]


@case("GET /files/find", "in {} files", SEARCHED)
def find(job):
    tree, expected = rare_files(job)
    assert sorted(job.timed(path=tree, glob=f"*{RARE_SUFFIX}", **WHOLE)["paths"]) == expected


@case("GET /files/search", "in {} files", SEARCHED)
def search(job):
    tree, expected = rare_files(job)
    matches = job.timed(path=tree, pattern=NEEDLE, **WHOLE)["matches"]
    assert sorted(each["path"] for each in matches) == expected


@case("POST /files/write", "{bytes}", BYTES)
def write(job):
    file = job.keep(lambda: job.inputs.marked("written", job.size))
    file.advance()
    assert job.timed(path=file.path, text=file.content, mode="overwrite")["change"]
    file.check()


@case("POST /files/edit", "in {bytes}", BYTES)
def edit(job):
    file = job.keep(lambda: job.inputs.marked("edited", job.size))
    old, new = file.advance()
    assert f"+{new}" in job.timed(path=file.path, edits=[{"old": old, "new": new}])["diff"]
    file.check()


@case("POST /files/mkdir", "{} deep", (1, 10))
def mkdir(job):
    top = job.inputs.folder / "made"
    path = top.joinpath(*["d"] * (job.size - 1))
    job.timed(path=path)
    assert path.is_dir()
    shutil.rmtree(top)


@case("POST /files/delete", "a tree of {}", CHANGED)
def delete(job):
    tree = job.inputs.tree(job.size)
    change = job.timed(path=tree, recursive=True)["change"]
    assert not tree.exists()
    job.untimed("POST", "/files/undo", change=change)


@case("POST /files/move", "a tree of {}", CHANGED)
def move(job):
    tree, files = tree_and_files(job)
    moved = tree.with_name("moved")
    job.timed(path=tree, to=moved)
    assert not tree.exists() and files_below(moved) == files
    moved.rename(tree)


@case("POST /files/copy", "a tree of {}", CHANGED)
def copy(job):
    tree, files = tree_and_files(job)
    copied = tree.with_name("copied")
    job.timed(path=tree, to=copied)
    assert all((copied / each).read_bytes() == (tree / each).read_bytes() for each in files)
    shutil.rmtree(copied)


@case("POST /files/undo", "deleting a tree of {}", CHANGED)
def undo(job):
    tree, files = tree_and_files(job)
    job.timed(change=job.untimed("POST", "/files/delete", path=tree, recursive=True)["change"])
    assert files_below(tree) == files
