"""Mixed calls through every door, while things break around the app."""

import json
import random
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from tests.soak.doors import CLIENT_ID, CommandLine, McpHost, MdpServer
from tests.soak.scale import SEED, bounded, report, sized
from tests.soak.subject import FOLDERS, Subject
from tests.soak.traffic import Traffic
from tests.support.systems import posix_only
from tests.support.waiting import wait_until

pytestmark = [bounded, posix_only("it counts descriptors and sends signals")]

CALLS = sized(600, 200_000)
ROUNDS = sized(2, 20)  # after each the app comes to rest, and is measured
THREADS_PER_DOOR = 4
DENY = '[[rules]]\ndecision = "deny"\naction = "files.write"\n'


def config_for(home, servers, *, mount_number=0):
    arguments = [str(Path(__file__).with_name("mount.py")), str(mount_number)]
    return f"""
        client.id = "{CLIENT_ID}"
        approvals.expire_seconds = 0.5
        {FOLDERS}
        [mounts.crashing]
        command = {json.dumps(sys.executable)}
        args = {json.dumps(arguments)}
        cwd = {json.dumps(str(home))}
        call = "allow"
    """ + "".join(
        f'[servers.{each.scheme}]\nurl = "{each.url}"\ntoken = "{each.scheme}"\n'
        "hold_seconds = 0.2\n"  # less than a late answer takes, so that tickets are needed
        for each in servers
    )


class Storm:
    def __init__(self, app, servers, doors):
        self.app, self.servers, self.doors = app, servers, doors
        self.choose, self.traffic, self.faults = random.Random(SEED), Traffic(app), Counter()
        self.config = config_for(app.home, servers)

    def blow_until(self, calls):
        faults = [self.kill_server, self.crash_mount, self.rewrite_config, self.pause]
        with self._callers():
            while True:
                for fault in self.choose.sample(faults, len(faults)):
                    self._let_calls_pass(sized(20, 400))
                    fault()
                    self.faults[fault.__name__] += 1
                if len(self.traffic.outcomes) >= calls:
                    break
            wait_until(self.is_calm, "every connection to be back")
            self.traffic.ask(self.servers[0], "never")  # so that even a short run has a ticket

    def kill_server(self):
        server = self.choose.choice(self.servers)
        server.kill()
        server.start()

    def crash_mount(self):
        self.traffic.crash_mount(self.doors[0], self.choose)

    def rewrite_config(self):
        passing = [self.config + DENY, self.config + "[broken", config_for(self.app.home, [])]
        for text in self.choose.sample(passing, sized(1, 2)):
            self._save(text)
            self._let_calls_pass(30)
        # With other arguments the mount is started afresh, however long it would have waited.
        number = self.faults["rewrite_config"] + 1
        self.config = config_for(self.app.home, self.servers, mount_number=number)
        self._save(self.config)

    def pause(self):
        self.app.ask("pause", paused=True)
        self._let_calls_pass(10)
        self.app.ask("pause", paused=False)

    def is_calm(self):
        status = self.app.status()
        states = [each["state"] for each in status["servers"] + status["mounts"]]
        return states == ["connected"] * (len(self.servers) + 1)

    def measure(self):
        wait_until(lambda: not self.app.status()["pending"], "the last prompts to end")
        process = psutil.Process(self.app.process.pid)
        return {
            "MB": round(process.memory_info().rss / 2**20, 1),
            "threads": process.num_threads(),
            "descriptors": process.num_fds(),
            "processes": len(process.children(recursive=True)),
        }

    def _save(self, text):
        def state():
            status = self.app.status()
            return status["revision"], status["config_error"]

        before = state()
        self.choose.choice([self.app.save_config, self.app.configure])(text)
        wait_until(lambda: state() != before, "the app to notice the config")

    def _let_calls_pass(self, count):
        def have_passed():
            for caller in self._running:
                assert not caller.done() or caller.result()
            return len(self.traffic.outcomes) >= goal

        goal = len(self.traffic.outcomes) + count
        wait_until(have_passed, "calls")

    @contextmanager
    def _callers(self):
        doors, stopped = self.doors * THREADS_PER_DOOR, threading.Event()
        with ThreadPoolExecutor(len(doors)) as pool:
            calling = self.traffic.keep_calling
            self._running = [
                pool.submit(calling, door, random.Random(self.choose.random()), stopped)
                for door in doors
            ]
            try:
                yield
            finally:
                stopped.set()
        for caller in self._running:
            caller.result()


def test_each_call_is_answered_once_each_change_made_once_and_nothing_grows(home):
    with ExitStack() as stack:
        schemes = sized(["ws"], ["ws", "http"])
        servers = [stack.enter_context(MdpServer(home / each, each)).start() for each in schemes]
        app = stack.enter_context(Subject(home, config_for(home, servers)))
        app.start(tokens={each.scheme: each.token for each in servers})
        stack.callback(app.run, "stop")  # were the app to die, a relay would start another
        hosts = [stack.enter_context(McpHost(app, name)) for name in ("one", "two")]
        storm = Storm(app, servers, [CommandLine(app), *hosts, *servers])
        wait_until(storm.is_calm, "the servers and the mount")

        began, measures = time.monotonic(), []
        for done in range(1, ROUNDS + 1):
            storm.blow_until(CALLS * done / ROUNDS)
            measures.append(storm.measure())
        outcomes = storm.traffic.outcomes
        report("Load", calls=len(outcomes), seconds=round(time.monotonic() - began), **storm.faults)
        report("Calls by door", **Counter(door for door, _ in outcomes))
        report("Calls by outcome", **Counter(outcome for _, outcome in outcomes))
        report("At rest", **{name: [each[name] for each in measures] for name in measures[0]})

        report("Books", changes_made=storm.traffic.check_books())
        assert [stray for host in hosts for stray in host.strays] == []
        for door in storm.doors:
            assert (door.name, "ok") in outcomes
        assert {"expired", "denied", "approval_pending"} <= {outcome for _, outcome in outcomes}
        app.check_log_is_clean()
        # Pools and caches fill at first. From then on there is only the noise of a busy moment.
        early, last = measures[: (ROUNDS + 2) // 3], measures[-1]
        for name, noise in {"MB": 12, "threads": 16, "descriptors": 8, "processes": 1}.items():
            assert last[name] <= max(each[name] for each in early) + noise, name
