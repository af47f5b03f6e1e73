import asyncio
import os
import re
from contextlib import suppress

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from deskgate_capabilities.files.changing.diff import unified_diff
from deskgate_capabilities.files.changing.replace import Edit, apply_edit
from tests.support.gate import refusal
from tests.support.systems import linux_only


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        (b"X", "X", r"$$ $& \1 \g<0>", rb"$$ $& \1 \g<0>"),
        (b"a\r\nb\nc\r\n", "a", "z", b"z\r\nb\nc\r\n"),
        (b"a\r\nb\r\n", "a\nb", "a\nx\nb", b"a\r\nx\r\nb\r\n"),
        (b"a\r\nb\nc\r\nd", "a\nb\nc\nd", "A\nb\nc\nD", b"A\r\nb\nc\r\nD"),
        (b"a\r\nb", "b", "b\nc", b"a\r\nb\r\nc"),
        (b"a\rb\r", "a\nb", "a\nx\nb", b"a\rx\rb\r"),
        (b"a 1%\r9%\nb\n", "a", "a\nx", b"a\nx 1%\r9%\nb\n"),
        (b"a 1%\r9%\r\nb\r\n", "a", "a\nx", b"a\r\nx 1%\r9%\r\nb\r\n"),
        (b"a\r\n", "a", "1%\r9%", b"1%\r9%\r\n"),
        (b"a\nb\n", "a\r\nb", "x\r\ny", b"x\ny\n"),
        (b"a\r\nb\r\n", "a\r\n", "a\n", b"a\nb\r\n"),
        (b"\xef\xbb\xbfa", "a", "b", b"\xef\xbb\xbfb"),
        (b"\xfe\xff\0a\0\r\0\n", "a", "b\nc", b"\xfe\xff\0b\0\r\0\n\0c\0\r\0\n"),
    ],
)
async def test_an_edit_changes_only_the_bytes_asked_for(files, before, old, new, after):
    path = files.put("a", before)
    await files.edit("r/a", old, new)
    assert path.read_bytes() == after


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(["a", "b", "\n", "\r\n"]), max_size=14).map("".join),
    st.text("ab\n", min_size=1, max_size=3),
    st.text("abc\n", max_size=4),
)
def test_line_endings_do_not_change_what_an_edit_means(text, old, new):
    plain = text.replace("\r\n", "\n")
    assume(old in plain)
    edited = apply_edit(text, Edit(old=old, new=new, all=True), "Edit")
    assert edited.replace("\r\n", "\n") == plain.replace(old, new)
    assert apply_edit(text, Edit(old=old, new=old, all=True), "Edit") == text
    if "\n" in text and "\n" not in text.replace("\r\n", ""):
        assert edited == plain.replace(old, new).replace("\n", "\r\n")


def patched(text, diff):
    lines, result, at = re.findall(r".*\n|.+", text), [], 0
    diff = re.sub(r"\n\\ No newline at end of file\n", "\0", diff)
    for line in re.findall(r"[^\n\0]*[\n\0]", diff)[2:]:
        mark, content = line[0], line[1:].rstrip("\0")
        if mark == "@":
            start, count, new_start, new_count = map(int, re.findall(r"\d+", line))
            result += lines[at : (at := start - bool(count))]
            assert len(result) == new_start - bool(new_count)
            continue
        if mark != "+":
            assert lines[at] == content
            at += 1
        if mark != "-":
            result.append(content)
    return "".join(result + lines[at:])


PIECES = st.lists(st.sampled_from(["a\n", "b\n", "\n", "c", "d\n", "e\n"]), max_size=14).map(
    "".join
)


@settings(max_examples=500)
@given(PIECES, PIECES, PIECES, PIECES, PIECES)
def test_a_diff_turns_the_old_text_into_the_new(start, old, middle, new, end):
    before, after = start + old + middle + end, start + middle + new + end
    assert patched(before, unified_diff(before, after, "a")) == after


def test_a_diff_of_a_large_file_shows_only_what_changed():
    before = "same\n" * 50_000
    diff = unified_diff(f"a\n{before}b\n", f"A\n{before}B\n", "f")
    assert re.findall(r"^[-+]\w", diff, re.MULTILINE) == ["-a", "+A", "-b", "+B"]
    assert diff.count("same") == 6


async def test_bytes_that_do_not_decode_are_never_lost(files):
    path = files.put("a", b"\xa9\na")
    await refusal(files.edit("r/a", "a", "b"), "encoding")
    await refusal(files.edit("r/a", "a", "\u754c", encoding="cp1252"), "encoding")
    assert path.read_bytes() == b"\xa9\na"
    await files.edit("r/a", "a", "b", encoding="cp1252")
    assert path.read_bytes() == b"\xa9\nb"
    files.put("twice", b"\x87\x90a")
    await refusal(files.edit("r/twice", "a", "b", encoding="shift_jis"), "encoding")


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "gb18030"])
async def test_a_large_file_is_written_back_exactly(files, codec):
    text = "\u754c\U0001f600 \r\n" * 60_000
    path = files.put("a", f"{text}old{text}".encode(codec))
    await files.edit("r/a", "old", "new", encoding="gb18030")
    assert path.read_bytes() == f"{text}new{text}".encode(codec)


async def test_more_than_one_match_is_ambiguous(files):
    path = files.put("a", "x x\n\nx aaa")
    assert (await refusal(files.edit("r/a", "x", "y"), "ambiguous")).details["lines"] == [1, 1, 3]
    await refusal(files.edit("r/a", "aa", "y"), "ambiguous")
    await files.edit("r/a", "x", "y", every=True)
    assert path.read_text() == "y y\n\ny aaa"


async def test_all_edits_apply_or_none_and_a_miss_shows_the_nearest_text(files):
    text = "def one():\n\treturn 1\n\ndef two():\n\treturn total(2)\n"
    path = files.put("a", text)
    edits = [{"old": "one", "new": "uno"}, {"old": "def two():\n    return total(2)", "new": ""}]
    error = await refusal(files.post("edit", "r/a", edits=edits), "no_match")
    assert error.message.startswith("Edit 2")
    assert (
        "line 4, and differs only in white space:\ndef two():\n\treturn total(2)" in error.excerpt
    )
    error = await refusal(files.edit("r/a", "return totl(2)", ""), "no_match")
    assert "line 5" in error.excerpt
    assert path.read_text() == text


async def test_a_miss_stays_unsaid_until_reading_is_allowed(files):
    await files.expose('read = "ask"\nwrite = "allow"')
    files.put("a", "the password is swordfish")
    call = files.edit("r/a", "the password was", "")
    await files.harness.answer(False)
    assert "swordfish" not in str((await refusal(call, "denied")).to_json())


async def test_a_dry_run_needs_no_approval_and_changes_nothing(files):
    await files.expose('write = "ask"')
    path = files.put("a", "one\ntwo\n")
    result = await files.edit("r/a", "two", "2", dry_run=True)
    assert result["diff"] == "--- r/a\n+++ r/a\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n"
    assert (result["change"], path.read_text()) == (None, "one\ntwo\n")


@linux_only("it sets extended attributes")
async def test_metadata_and_links_survive(files):
    path = files.put("a", "one")
    path.chmod(0o755)
    os.setxattr(path, "user.note", b"kept")
    with suppress(PermissionError):  # only root can give a file away
        os.chown(path, 1234, 1234)
    owner = path.stat().st_uid
    (files.root / "soft").symlink_to("a")
    await files.edit("r/soft", "one", "two")
    assert (files.root / "soft").is_symlink()
    os.link(path, files.root / "hard")
    await files.edit("r/a", "two", "3")
    assert (files.root / "hard").read_text() == "3"
    assert (path.stat().st_mode & 0o777, path.stat().st_uid) == (0o755, owner)
    assert os.getxattr(path, "user.note") == b"kept"


async def test_edits_at_the_same_time_all_land(files):
    path = files.put("a", "".join(f"<{number}>" for number in range(20)))
    await asyncio.gather(*(files.edit("r/a", f"<{number}>", "x") for number in range(20)))
    assert path.read_text() == "x" * 20


async def test_an_edit_that_would_blow_up_is_refused(files):
    files.put("a", "x" * 100_000)
    await refusal(files.edit("r/a", "x", "y" * 100_000, every=True), "too_large")
    files.put("b", "x" * 300_000)
    await refusal(files.edit("r/b", "x", "y", every=True), "too_large")
