import os
import random
import re
import shutil
import subprocess
import tempfile

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskgate.gate.arguments import schema_of
from deskgate.locations import Locations
from deskgate_capabilities.files.capability import files_capability
from deskgate_capabilities.files.finding import search
from deskgate_capabilities.files.finding.matching import Matcher
from tests.support.gate import refusal


async def found(files, path="r", **arguments):
    return [
        each.removeprefix("r/") for each in (await files.get("find", path, **arguments))["paths"]
    ]


async def lines(files, pattern, path="r", **arguments):
    matches = (await files.get("search", path, pattern=pattern, **arguments))["matches"]
    return [(match["line"], match["text"]) for match in matches]


async def test_the_catalog_names_the_folders_and_stays_small(files, tmp_path):
    endpoints = files_capability(Locations.under(tmp_path)).endpoints
    assert ": r." in endpoints[0].description(files.harness.service.config)
    tools = [(str(each.description), schema_of(each.arguments)) for each in endpoints]
    assert len(msgspec.json.encode(tools)) < 9000
    for path in ("/files/skill.md", "/files/review/prompt.md"):
        assert "/files/folders" in str(await files.harness.call("GET", path))


async def test_a_listing_goes_as_deep_as_asked(files):
    files.put("d/e/f")
    files.put("d.txt", "abc")
    (files.root / "l").symlink_to("d")
    entries = (await files.get("list", "r"))["entries"]
    facts = [(each["name"], each["type"], each["size"]) for each in entries]
    assert facts == [("d", "directory", 0), ("d.txt", "file", 3), ("l", "link", 0)]
    assert await files.names(depth=2) == ["d", "d/e", "d.txt", "l"]
    await refusal(files.get("list", "r/d.txt"), "invalid")
    await refusal(files.get("list", "r/missing"), "not_found")
    await refusal(files.get("find", "r/missing"), "not_found")


async def test_a_huge_listing_is_cut_and_continuable(files):
    names = [f"{number:05}" for number in range(20_000)]
    first = files.put(names[0])
    for name in names[1:]:
        os.link(first, files.root / name)
    pages = await files.pages("list", "r")
    assert len(pages) > 1
    assert [entry["name"] for page in pages for entry in page["entries"]] == names


@pytest.mark.parametrize(
    ("glob", "expected"),
    [
        ("*.py", ["a.py", "src/b.py", "src/x/c.py"]),
        ("**/*.py", ["a.py", "src/b.py", "src/x/c.py"]),
        ("./*.py", ["a.py"]),
        ("src/*.py", ["src/b.py"]),
        ("src/**/*.{py,ts}", ["src/b.py", "src/x/c.py", "src/x/d.ts"]),
        ("src/x/**", ["src/x/c.py", "src/x/d.ts"]),
        ("[ab].p?", ["a.py", "src/b.py"]),
        ("x/", ["src/x"]),
        ("#*", ["#a#"]),
        ("!*.py", ["#a#", "src", "src/x", "src/x/d.ts"]),
    ],
)
async def test_globs(files, glob, expected):
    for name in ("#a#", "a.py", "src/b.py", "src/x/c.py", "src/x/d.ts"):
        files.put(name)
    assert await found(files, glob=glob) == expected


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
async def test_find_skips_what_git_skips(files):
    chance = random.Random(3)
    names = ["a", "b", "ab", "a.x", "b c", "[a]"]
    parts = [*names, "*", "**", "*.x", "a*", "?", "[ab]", "[!a]*", r"\[a]", "[[:alpha:]]b"]
    subprocess.run(["git", "init", "-q", files.root], check=True)
    for top in ("a", "b"):
        for name in names:
            files.put(f"{top}/ab/{name}/a")
            files.put(f"{top}/b/{name}")
    for _ in range(80):
        for where in (".gitignore", "a/.gitignore", ".git/info/exclude"):
            patterns = (
                chance.choice(["", "", "!", "/"])
                + "/".join(chance.choices(parts, k=chance.choice([1, 1, 2, 3])))
                + chance.choice(["", "", "/", " "])
                for _ in range(3)
            )
            files.put(where, chance.choice(["\n", "\r\n"]).join(patterns))
        command = ["git", "ls-files", "-zo", "--exclude-standard"]
        listed = subprocess.run(command, cwd=files.root, capture_output=True, text=True, check=True)
        ours = [path for path in await found(files) if (files.root / path).is_file()]
        assert ours == sorted(listed.stdout.split("\0")[:-1])


async def test_ignored_entries_are_reported_and_can_be_asked_for(files):
    files.put(".gitignore", "build/\n*.log\n")
    for name in ("src/a.log", "src/a.txt", "build/b.log"):
        files.put(name, "needle")
    assert await found(files, "r/src") == ["src/a.txt"]
    assert await found(files, "r/build") == ["build/b.log"]
    assert await found(files, glob="*.log", ignored=True) == ["build/b.log", "src/a.log"]
    result = await files.get("search", "r", pattern="needle")
    assert result["skipped"]["ignored"] == {"count": 2, "examples": ["build", "src/a.log"]}


async def test_patterns_that_make_others_backtrack_finish(files):
    files.put("a" * 200, "a" * 100_000)
    files.put(".gitignore", "*a" * 40 + "b")
    assert await found(files, glob="*a" * 40 + "c") == []
    assert await lines(files, "(a+)+b$", regex=True, glob="a*") == []
    await refusal(files.get("find", "r", glob="{a,b}" * 40), "too_large")


async def test_search_options(files):
    files.put("a.txt", "a.c\r\nabc\r\n\r\n\u00c9T\u00c9")
    assert await lines(files, "a.c") == [(1, "a.c")]
    assert await lines(files, "^a.c$", regex=True) == [(1, "a.c"), (2, "abc")]
    assert await lines(files, "^$", regex=True) == [(3, "")]
    assert await lines(files, r"c\s+abc", regex=True) == []
    assert await lines(files, "\u00e9t\u00e9", ignore_case=True) == [(4, "\u00c9T\u00c9")]
    assert await lines(files, "abc", "r/a.txt") == [(2, "abc")]
    assert await lines(files, "abc", glob="*.py") == []
    error = await refusal(files.get("search", "r", pattern="(?=a)", regex=True), "invalid")
    assert "lookaround" in error.message


ATOMS = [
    "a",
    "b",
    "ab",
    "a*",
    "(ab)+",
    "b?",
    "[ab]",
    ".",
    "|",
    "^",
    "$",
    r"\b",
    r"\Ba",
    "-",
    "\u00e9",
]


@settings(max_examples=600)
@given(
    st.lists(st.sampled_from(ATOMS), min_size=1, max_size=4).map("".join),
    st.lists(st.text("abA-", min_size=1, max_size=5), max_size=5),
    st.booleans(),
)
def test_a_regex_finds_the_lines_that_python_does(pattern, text, ignore_case):
    matcher = Matcher(pattern, regex=True, ignore_case=ignore_case, context=0, encoding=None)
    with tempfile.TemporaryFile(buffering=0) as file:
        file.write("\n".join(text).encode())
        file.seek(0)
        ours = [match["text"] for match in matcher.matches(file.fileno())]
    assert ours == [line for line in text if re.search(pattern, line, re.IGNORECASE * ignore_case)]


async def test_search_says_what_it_could_not_read(files):
    files.put("binary", b"\0caf\xc3\xa9")
    files.put("legacy", b"caf\xe9")
    files.put("wide", "caf\u00e9".encode("utf-16"))
    result = await files.get("search", "r", pattern="caf\u00e9")
    assert [match["path"] for match in result["matches"]] == ["r/wide"]
    examples = {cause: each["examples"] for cause, each in result["skipped"].items()}
    assert examples == {"binary": ["binary"], "other_encoding": ["legacy"]}
    assert await lines(files, "caf\u00e9", "r/legacy", encoding="cp1252") == [(1, "caf\u00e9")]
    assert await lines(files, "caf", "r/legacy") == [(1, r"caf\xe9")]


async def test_lines_and_context_are_right_across_blocks(files):
    chance = random.Random(1)
    text = ["x" * chance.randrange(480) + chance.choice(["", "", "hit"]) for _ in range(4000)]
    files.put("a", "\n".join(text))
    result = await files.get("search", "r", pattern="hit", context=2, max_bytes=8_000_000)
    assert result["matches"] == [
        {
            "path": "r/a",
            "line": at + 1,
            "text": line,
            "before": text[max(at - 2, 0) : at],
            "after": text[at + 1 : at + 3],
        }
        for at, line in enumerate(text)
        if "hit" in line
    ]


async def test_a_long_line_is_shown_around_its_match(files):
    files.put("a", "\u754c" * 400_000 + "needle" + "\u754c" * 1000)
    ((_, text),) = await lines(files, "needle")
    assert re.fullmatch("…\u754c{,200}needle\u754c{,200}…", text)


async def test_a_search_that_stops_early_says_so(files, monkeypatch):
    monkeypatch.setattr(search, "MOST_LINES", 5)
    files.put("a", "x\n" * 9)
    result = await files.get("search", "r", pattern="x")
    assert len(result["matches"]) == 5
    assert "5 matches" in result["stopped"]


@pytest.mark.parametrize("glob", ["!tests", "!tests/", "!tests/**", "!{tests,b}", "src", "./src/"])
async def test_a_glob_that_names_a_directory_covers_what_it_holds(files, glob):
    for name in ("src/a", "tests/a", "tests/deep/a"):
        files.put(name, "needle")
    found = await files.get("search", "r", pattern="needle", glob=glob)
    assert [match["path"] for match in found["matches"]] == ["r/src/a"]
