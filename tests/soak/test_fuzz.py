import json
import random
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from itertools import chain

import psutil
import pytest

from deskgate.limits import MESSAGE_BYTES
from tests.soak import inputs
from tests.soak.scale import SEED, bounded, report, sized
from tests.soak.subject import CHECKOUT, Subject, outcome_of
from tests.support.host import Host
from tests.support.systems import linux_only

pytestmark = [bounded, linux_only("it caps a process's memory")]

APP_CAP_BYTES = 2 * 1024**3
PING = b'{"jsonrpc": "2.0", "id": "after", "method": "ping"}'  # damage can make any number an id


@pytest.mark.parametrize("decoder", ["mdp", "relay", "config"])
def test_a_decoder_reads_or_explains_any_input(decoder):
    argv = [sys.executable, "-m", "tests.soak.fuzzing", decoder, str(sized(100, 50_000)), str(SEED)]
    done = subprocess.run(argv, cwd=CHECKOUT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-5000:]
    figures = json.loads(done.stdout)
    assert 0 < figures["accepted"] < figures["inputs"]
    report(f"Fuzzing {decoder}", **figures)


def test_the_running_app_answers_any_line_on_its_socket(home):
    choose, rounds, outcomes = random.Random(SEED), sized(150, 20_000), Counter()

    def lines(samples):
        damaged = (inputs.damaged_json(choose, samples) for _ in range(rounds))
        return chain(damaged, inputs.large_json(sized(100_000, MESSAGE_BYTES)))

    with Subject(home) as app:
        process = psutil.Process(app.start().process.pid)
        process.rlimit(psutil.RLIMIT_DATA, (APP_CAP_BYTES, APP_CAP_BYTES))
        for line in lines(inputs.CONTROL):
            connection = app.connect()
            connection.send(line + b"\n")
            outcome = outcome_of(app.finish(connection))
            assert outcome not in ("cut off", "failed"), line[:500]
            outcomes[outcome] += 1
        app.ask("pause", paused=False)
        with Host(*app.relay_command()) as host:
            for line in lines(inputs.JSON_RPC):
                host.send_line(line)
                host.send_line(PING)
                pong = host.answer("after")
                assert pong.get("result") == {}, (pong, line[:500])
                with suppress(ValueError, RecursionError):
                    if (message := json.loads(line)) and _is_request(message):
                        host.answer(message["id"])
        assert app.append("open/after") == "ok"
        assert "open/after" in app.changed_paths()
        app.check_log_is_clean()
        report("Fuzzing the socket", inputs=2 * rounds, **outcomes)


def _is_request(message):
    return isinstance(message, dict) and message.get("id") == -7 and message.get("method")
