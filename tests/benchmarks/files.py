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
SMALL, LISTED, IN_FLIGHT = 4096, 1000, 20
DIRECTORIES, FILES_IN_EACH = 1500, 20
WORDS = ["def", "return", "self", "value", "import", "result", "for", "in", "if", '"text"', "None"]


def source_text(size, chance):
    lines = (f"    {' '.join(chance.choices(WORDS, k=8))} # {n}\n" for n in range(size // 50))
    return "".join(lines)[:size]


def build_files(root, text):
    (root / "small.txt").write_text(text[:SMALL])
    (root / "read.txt").write_text(text[:MB])
    for name in ("ours.txt", "theirs.txt"):
        (root / name).write_text(f"{text[: MB // 2]}\nmarker 0;\n{text[MB // 2 : MB]}")
    (root / "flat").mkdir()
    for number in range(LISTED):
        (root / f"flat/f{number}.py").write_text(text[:number])


def build_tree_and_log(root, text):
    chance = random.Random(2)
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
        f"{title:30} deskgate {our_ms:7.2f} ms   {peer_name:6} {their_ms:7.2f} ms   "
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


def peer_text(peer, tool, **arguments):
    return peer.call_tool(tool, **arguments)["content"][0]["text"]


def measure_small(root, gate, peer):
    small = f"{root}/small.txt"
    text = Path(small).read_text()
    compare(
        "read 4 KB",
        "peer",
        lambda _: gate.call("files_read", path=small)["text"],
        lambda _: peer_text(peer, "read_text_file", path=small),
        rounds=500,
    )

    def at_once(host, tool):
        calls = [host.begin_tool(tool, path=small) for _ in range(IN_FLIGHT)]
        return [host.answer(call)["result"]["content"][-1]["text"] for call in calls]

    compare(
        f"read 4 KB {IN_FLIGHT} times at once",
        "peer",
        lambda _: at_once(gate, "files_read"),
        lambda _: at_once(peer, "read_text_file"),
        rounds=50,
    )

    def our_write(turn):
        path = root / "our-small.txt"
        gate.call("files_write", path=str(path), text=f"{turn}{text}", mode="overwrite")
        return path.read_text()

    def their_write(turn):
        path = root / "their-small.txt"
        peer_text(peer, "write_file", path=str(path), content=f"{turn}{text}")
        return path.read_text()

    compare("write 4 KB", "peer", our_write, their_write, rounds=100)

    def our_list(_):
        entries = gate.call("files_list", path=f"{root}/flat", max_bytes=MB)["entries"]
        return sorted(entry["name"] for entry in entries)

    def their_list(_):
        listing = peer_text(peer, "list_directory_with_sizes", path=f"{root}/flat")
        return sorted(line.split()[1] for line in listing.splitlines() if line.startswith("[FILE]"))

    compare(f"list {LISTED:,} files with sizes", "peer", our_list, their_list, rounds=20)


def measure_large(root, gate, peer):
    compare(
        "read 1 MB",
        "peer",
        lambda _: gate.call("files_read", path=f"{root}/read.txt", max_bytes=2 * MB)["text"],
        lambda _: peer_text(peer, "read_text_file", path=f"{root}/read.txt"),
        rounds=40,
    )

    def our_edit(turn):
        edits = [{"old": f"marker {turn};", "new": f"marker {turn + 1};"}]
        diff = gate.call("files_edit", path=f"{root}/ours.txt", edits=edits)["diff"]
        return f"+marker {turn + 1};" in diff

    def their_edit(turn):
        edits = [{"oldText": f"marker {turn};", "newText": f"marker {turn + 1};"}]
        diff = peer_text(peer, "edit_file", path=f"{root}/theirs.txt", edits=edits)
        return f"+marker {turn + 1};" in diff

    compare("one edit in 1 MB", "peer", our_edit, their_edit, rounds=40)
    assert (root / "ours.txt").read_bytes() == (root / "theirs.txt").read_bytes()


def measure_tree(root, gate, peer):
    tree = f"{root}/tree"
    compare(
        f"find in {DIRECTORIES * FILES_IN_EACH:,} files",
        "peer",
        lambda _: gate.call("files_find", path=tree, glob="**/*.rs")["paths"],
        lambda _: sorted(
            peer_text(peer, "search_files", path=tree, pattern="**/*.rs").splitlines()
        ),
        rounds=3,
    )
    for title, pattern, regex in (("text", "needle_42", False), ("a regex", r"needle_\d+", True)):

        def our_search(_, pattern=pattern, regex=regex):
            matches = gate.call("files_search", path=tree, pattern=pattern, regex=regex)["matches"]
            return sorted("{path}:{line}:{text}".format(**match) for match in matches)

        def ripgrep(_, pattern=pattern):
            return sorted(output("rg", "--no-config", "-n", pattern, tree).splitlines())

        compare(f"search them for {title}", "rg", our_search, ripgrep, rounds=9)


def measure_log(root, gate, app_process):
    log = f"{root}/big.log"
    count = int(output("wc", "-l", log).split()[0])
    last_line = output("tail", "-n", "1", log)

    def deep_line(_=None):
        return gate.call("files_read", path=log, line=count, lines=1)["text"] == last_line

    growth = peak_growth(app_process, deep_line)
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
        text = source_text(MB + MB // 4, random.Random(1))
        build_files(root, text)
        build_tree_and_log(root, text)
        subprocess.run(["sync", "-f", root], check=True)  # or the first edits would pay for it
        app.configure(f"[folders.files]\npath = '{root}'\nwrite = 'allow'")
        app_process = psutil.Process(app.start("--headless").pid)
        with Host(*app.relay_command()) as gate, Host([*peer_command, str(root)]) as peer:
            measure_small(root, gate, peer)
            measure_large(root, gate, peer)
            measure_tree(root, gate, peer)
            measure_log(root, gate, app_process)


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
