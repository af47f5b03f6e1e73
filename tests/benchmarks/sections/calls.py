import os
import re
import shlex
import time
from functools import partial

from tests.benchmarks.cases.case import WHOLE
from tests.benchmarks.doors import data_of
from tests.benchmarks.inputs import NEEDLE, RARE_SUFFIX
from tests.benchmarks.machine import output
from tests.benchmarks.report import COMPARED, KB, MB, US, against, compared, faster, within
from tests.benchmarks.stage import Stage
from tests.benchmarks.timing import contender, race

TITLE = "Calls, beside the peers"
ABOUT = """
Medians over MCP stdio, with the same thin host for every server, in turns, and with answers that
agree. Deskgate decides and logs each call, and a change is flushed and can be undone; FS neither
logs, flushes nor undoes. `SDK ping` is MCP's ping through the relay to the app, the floor of any
call. `rg` and `bwrap` include starting the command. DC runs a command in a login shell, here bash
with an empty home, unless a call names another.
"""
COLUMNS = COMPARED
TREE_FILES = 2450
BARE_BUBBLEWRAP = shlex.split(
    "bwrap --unshare-all --die-with-parent --ro-bind /usr /usr --symlink usr/bin /bin "
    "--symlink usr/lib /lib --symlink usr/lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp"
)


def text_of(result):
    assert not result.get("isError"), result
    return result["content"][0]["text"]


class Servers:
    """Each of `us`, `fs` and `dc` makes a contender from a tool, its arguments and `answer`."""

    def __init__(self, stage):
        self.inputs = stage.inputs
        self.hosts = {
            US: stage.host(),
            "FS": stage.host(stage.file_server()),
            "DC": stage.host(stage.desktop_commander()),
        }
        self.us = partial(self._calling, US, data_of)
        self.fs = partial(self._calling, "FS", text_of)
        self.dc = partial(self._calling, "DC", text_of)

    def _calling(self, name, unwrap, tool, answer=lambda same: same, /, **arguments):
        call = partial(self.hosts[name].call_tool, tool, **arguments)
        return contender(call, lambda result: answer(unwrap(result)))


def the_text(data):
    return data["text"]


def sorted_lines(text):
    return sorted(text.splitlines())


def read(servers, size):
    path = str(servers.inputs.file(size))
    return {
        US: servers.us("files_read", the_text, path=path, **WHOLE if size > 4 * KB else {}),
        "FS": servers.fs("read_text_file", path=path),
    }


def read_small(servers):
    return read(servers, 4 * KB) | {
        "SDK ping": contender(lambda: servers.hosts[US].request("ping"))
    }


def read_together(servers):
    path = str(servers.inputs.file(4 * KB))

    def together(name, tool):
        host = servers.hosts[name]
        return contender(
            lambda: [
                host.answer(each) for each in [host.begin_tool(tool, path=path) for _ in range(20)]
            ],
            lambda answers: [each["result"]["content"][-1]["text"] for each in answers],
        )

    return {US: together(US, "files_read"), "FS": together("FS", "read_text_file")}


def tail(servers):
    arguments = {"path": str(servers.inputs.file(200 * MB)), "tail": 10}
    # FS counts the nothing after the last newline as a line.
    return {
        US: servers.us("files_read", the_text, **arguments),
        "FS": servers.fs("read_text_file", **arguments | {"tail": 11}),
    }


def last_line(servers):
    path = str(servers.inputs.file(200 * MB))
    count, line = int(output("wc", "-l", path).split()[0]), output("tail", "-n", "1", path)
    return {
        US: servers.us("files_read", lambda data: data["text"] == line, path=path, line=count),
        "`wc -l`": contender(
            partial(output, "wc", "-l", path), lambda it: it == f"{count} {path}\n"
        ),
    }


def listing(servers):
    def ours(data):
        return sorted(each["name"] for each in data["entries"] if "size" in each)

    def theirs(text):
        return sorted(re.findall(r"^\[FILE\] (\S+) +\d", text, re.MULTILINE))

    path = str(servers.inputs.flat(1000))
    return {
        US: servers.us("files_list", ours, path=path, **WHOLE),
        "FS": servers.fs("list_directory_with_sizes", theirs, path=path),
    }


def changing(file, attempt):
    """`attempt(path, old mark, new mark)` makes the contender for one change."""

    def once(watch):
        attempt(str(file.path), *file.advance())(watch)
        file.check()

    return once


def edit(servers):
    def ours(path, old, new):
        return servers.us("files_edit", path=path, edits=[{"old": old, "new": new}])

    def theirs(path, old, new):
        return servers.fs("edit_file", path=path, edits=[{"oldText": old, "newText": new}])

    return {
        US: changing(servers.inputs.marked("ours", MB), ours),
        "FS": changing(servers.inputs.marked("theirs", MB), theirs),
    }


def replace_durably(path, text):
    """The file and its new name are both flushed, as they must be to outlast a power cut."""
    with open(f"{path}.new", "wb") as file:
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())
    os.replace(file.name, path)
    folder = os.open(os.path.dirname(path), os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)


def write(servers):
    def writing(name, attempt):
        file = servers.inputs.marked(name, 4 * KB)
        return changing(file, lambda path, *_: attempt(path, file.content))

    def ours(path, text):
        return servers.us("files_write", path=path, text=text, mode="overwrite")

    return {
        US: writing("ours", ours),
        "FS": writing("theirs", lambda at, text: servers.fs("write_file", path=at, content=text)),
        "fsync and rename": writing("bare", lambda *it: contender(partial(replace_durably, *it))),
    }


def ripgrep(*arguments):
    return contender(partial(output, "rg", "--no-config", *arguments), sorted_lines)


def find(servers):
    tree, glob = str(servers.inputs.tree(TREE_FILES)), f"**/*{RARE_SUFFIX}"
    return {
        US: servers.us("files_find", lambda data: sorted(data["paths"]), path=tree, glob=glob),
        "FS": servers.fs("search_files", sorted_lines, path=tree, pattern=glob),
        "`rg`": ripgrep("--files", "--glob", glob, tree),
    }


def search(servers, pattern, regex):
    def ours(data):
        return sorted("{path}:{line}:{text}".format(**each) for each in data["matches"])

    def ask_dc_until_done():
        host = servers.hosts["DC"]
        how = {"searchType": "content", "contextLines": 0, "ignoreCase": False}
        first = host.call_tool(
            "start_search", path=tree, pattern=pattern, literalSearch=not regex, **how
        )
        session = re.search(r"session: (\S+)", text_of(first))[1]
        more = partial(host.call_tool, "get_more_search_results", sessionId=session)
        while "Status: COMPLETED" not in (text := text_of(more())):
            time.sleep(0.002)
        return text

    def theirs(text):
        """DC shows only the part of a line that matched."""
        return sorted(
            f"{place}:{match} = 1" for place, match in re.findall("📄 (.+) - (\\w+)", text)
        )

    tree = str(servers.inputs.tree(TREE_FILES))
    return {
        US: servers.us("files_search", ours, path=tree, pattern=pattern, regex=regex),
        "DC": contender(ask_dc_until_done, theirs),
        "`rg`": ripgrep("--line-number", pattern, tree),
    }


def echo(servers):
    def ours(data):
        assert "unconfined" not in data, "there is no sandbox"
        return data["text"].strip()

    def theirs(text):
        return text.partition("Initial output:\n")[2].split()[0]

    project, word = str(servers.inputs.project_of(50)), "hello"
    command = {"command": f"echo {word}", "timeout_ms": 10_000}
    bare = [*BARE_BUBBLEWRAP, "--bind", project, project, "echo", word]
    return {
        US: servers.us("processes_run", ours, argv=["echo", word], cwd=project),
        "DC": servers.dc("start_process", theirs, **command),
        "DC with `sh`": servers.dc("start_process", theirs, **command, shell="/bin/sh"),
        "`bwrap`": contender(partial(output, *bare), str.strip),
    }


def process_list(servers):
    def ours(data):
        return next(each["pid"] for each in data["processes"] if each["pid"] == os.getpid())

    def theirs(text):
        return int(re.search(rf"PID: ({os.getpid()})\b", text)[1])

    return {
        US: servers.us("processes_list", ours, **WHOLE),
        "DC": servers.dc("list_processes", theirs),
    }


RACES = {
    "Read 4 KB": (read_small, faster(1, "FS")),
    "Read 4 KB, 20 at once": (read_together, against("FS")),
    "Read 1 MB": (partial(read, size=MB), faster(2, "FS")),
    "Tail of a 200 MB log": (tail, faster(1.5, "FS")),
    "Its last line, by number": (last_line, against("`wc -l`")),
    "List 1,000 files with sizes": (listing, faster(2, "FS")),
    "Edit in a 1 MB file": (edit, faster(3, "FS")),
    "Write 4 KB": (write, within(4, "fsync and rename")),
    f"Find by name, {TREE_FILES:,} files": (find, faster(10, "FS")),
    "Search contents for text": (partial(search, pattern=NEEDLE, regex=False), within(2, "`rg`")),
    "Search contents for a regex": (
        partial(search, pattern=r"needle_\d+", regex=True),
        within(2, "`rg`"),
    ),
    "Run `echo`, confined (DC is not)": (echo, faster(4, "DC")),
    "List processes": (process_list, against("DC")),
}
ROUNDS, TURN_SECONDS = 15, 0.05


def rows(run):
    if not run.wants(*RACES):
        return
    with Stage(run) as stage:
        stage.start()
        servers = Servers(stage)
        for name, (contenders, target) in RACES.items():
            if run.wants(name):
                yield compared(name, race(contenders(servers), ROUNDS, TURN_SECONDS), target)
