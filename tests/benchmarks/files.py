"""The file tools through deskgate-mcp, against an MCP file server, ripgrep and wc.

    python -m tests.benchmarks.files PEER_COMMAND...

PEER_COMMAND starts @modelcontextprotocol/server-filesystem, and is given the folder to serve.
The two sides take turns, the first turn warms up, and every pair of answers must agree.
"""

import itertools
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import psutil

from tests.support.app import App
from tests.support.host import Host

MB = 1024 * 1024
DIRECTORIES, FILES_IN_EACH = 1500, 20
WORDS = ["def", "return", "self", "value", "import", "result", "for", "in", "if", '"text"', "None"]


def source_text(size, chance):
    lines = (f"    {' '.join(chance.choices(WORDS, k=8))} # {n}\n" for n in range(size // 50))
    return "".join(lines)[:size]


def build(root):
    chance = random.Random(1)
    text = source_text(MB + MB // 4, chance)
    (root / "read.txt").write_text(text[:MB])
    for name in ("ours.txt", "theirs.txt"):
        (root / name).write_text(f"{text[: MB // 2]}\nmarker 0;\n{text[MB // 2 : MB]}")
    for directory, file in itertools.product(range(DIRECTORIES), range(FILES_IN_EACH)):
        is_rare = chance.random() < 0.002
        path = root / f"tree/p{directory % 40}/d{directory}/f{file}.{'rs' if is_rare else 'py'}"
        path.parent.mkdir(parents=True, exist_ok=True)
        start = chance.randrange(MB)
        content = text[start : start + int(chance.expovariate(1 / 8000))]
        path.write_text(content + "\nneedle_42 = 1\n" * is_rare)
    with open(root / "big.log", "w") as log:
        for _ in range(200):
            log.write(text[: MB - 1] + "\n")


def compare(title, peer_name, ours, theirs, rounds):
    times = {ours: [], theirs: []}
    for turn in range(rounds + 1):
        answers = []
        for side in (ours, theirs) if turn % 2 else (theirs, ours):
            began = time.perf_counter()
            answers.append(side(turn))
            times[side].append((time.perf_counter() - began) * 1000)
        assert answers[0] and answers[0] == answers[1], f"{title}: the answers differ"
    our_ms, their_ms = (statistics.median(times[side][1:]) for side in (ours, theirs))
    print(
        f"{title:30} deskgate {our_ms:7.1f} ms   {peer_name:6} {their_ms:7.1f} ms   "
        f"{their_ms / our_ms:5.2f}x as fast"
    )


def peak_growth(process, action):
    before, done, sizes = process.memory_info().rss, threading.Event(), []

    def watch():
        while not done.wait(0.001):
            sizes.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    action()
    done.set()
    watcher.join()
    return max([before, *sizes]) - before


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def measure(root, gate, peer, app_process):
    def peer_text(tool, **arguments):
        return peer.call_tool(tool, **arguments)["content"][0]["text"]

    log, tree = f"{root}/big.log", f"{root}/tree"
    count = int(output("wc", "-l", log).split()[0])
    last_line = output("tail", "-n", "1", log)

    def deep_line(_=None):
        return gate.call("files_read", path=log, line=count, lines=1)["text"] == last_line

    gate.call("files_read", path=log, lines=1)
    growth = peak_growth(app_process, deep_line)

    compare(
        "read 1 MB",
        "peer",
        lambda _: gate.call("files_read", path=f"{root}/read.txt", max_bytes=2 * MB)["text"],
        lambda _: peer_text("read_text_file", path=f"{root}/read.txt"),
        rounds=40,
    )

    def our_edit(turn):
        edits = [{"old": f"marker {turn};", "new": f"marker {turn + 1};"}]
        diff = gate.call("files_edit", path=f"{root}/ours.txt", edits=edits)["diff"]
        return f"+marker {turn + 1};" in diff

    def their_edit(turn):
        edits = [{"oldText": f"marker {turn};", "newText": f"marker {turn + 1};"}]
        diff = peer_text("edit_file", path=f"{root}/theirs.txt", edits=edits)
        return f"+marker {turn + 1};" in diff

    compare("one edit in 1 MB", "peer", our_edit, their_edit, rounds=40)
    assert (root / "ours.txt").read_bytes() == (root / "theirs.txt").read_bytes()
    compare(
        f"find in {DIRECTORIES * FILES_IN_EACH:,} files",
        "peer",
        lambda _: gate.call("files_find", path=tree, glob="**/*.rs")["paths"],
        lambda _: sorted(peer_text("search_files", path=tree, pattern="**/*.rs").splitlines()),
        rounds=3,
    )
    for title, pattern, regex in (("text", "needle_42", False), ("a regex", r"needle_\d+", True)):

        def our_search(_, pattern=pattern, regex=regex):
            matches = gate.call("files_search", path=tree, pattern=pattern, regex=regex)["matches"]
            return sorted("{path}:{line}:{text}".format(**match) for match in matches)

        def ripgrep(_, pattern=pattern):
            return sorted(output("rg", "--no-config", "-n", pattern, tree).splitlines())

        compare(f"search them for {title}", "rg", our_search, ripgrep, rounds=9)
    compare(
        "last line of 200 MB by number",
        "wc -l",
        deep_line,
        lambda _: int(output("wc", "-l", log).split()[0]) == count,
        rounds=9,
    )
    print(f"  which added {growth / MB:.1f} MB of memory")


def main(peer_command):
    with tempfile.TemporaryDirectory() as scratch, App(scratch) as app:
        root = Path(scratch).resolve() / "files"
        root.mkdir()
        build(root)
        subprocess.run(["sync", "-f", root], check=True)  # or the first edits would pay for it
        app.configure(f"[folders.files]\npath = '{root}'\nwrite = 'allow'")
        app_process = psutil.Process(app.start("--headless").pid)
        with Host(*app.relay_command()) as gate, Host([*peer_command, str(root)]) as peer:
            measure(root, gate, peer, app_process)


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
