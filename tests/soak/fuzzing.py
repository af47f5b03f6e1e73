"""Feeds damaged input to one decoder, in a process that may not outgrow a memory cap.

Usage: python -m tests.soak.fuzzing DECODER ROUNDS SEED
"""

import io
import json
import random
import re
import resource
import signal
import sys
import tempfile
from pathlib import Path

from deskgate.config import load
from deskgate.config.problems import ConfigError
from deskgate.errors import CallError
from deskgate.hub.relay import Relay
from deskgate.limits import MESSAGE_BYTES
from deskgate.mdp import codec
from tests.soak import inputs

CAP_BYTES = 1024**3
CPU_SECONDS_EACH = 20  # no measure of speed: it tells a hang from a slow machine


def read_mdp(data, _folder):
    frame = data.decode(errors="replace")
    try:
        message = codec.decode(frame)
    except CallError as error:
        json.loads(codec.encode_error(codec.request_id_in(frame) or "r", error))
        return False
    assert message
    return True


def read_config(data, folder):
    (folder / "config.toml").write_bytes(data)
    try:
        load.load(folder / "config.toml")
    except ConfigError as error:
        assert len(str(error).encode()) < 20_000, "the message is as long as the file"
        return False
    return True


def read_in_relay(data, folder):
    """With no app to reach, the relay answers everything itself."""

    class Alone(Relay):
        def _connect_or_start(self):
            raise CallError("offline", "There is no app.")

        def _await_return(self):
            pass

    answers = io.BytesIO()
    Alone(str(folder), answers).run(io.BytesIO(data))
    return all("result" in json.loads(line) for line in answers.getvalue().splitlines())


DECODERS = {
    "mdp": (read_mdp, lambda choose: inputs.damaged_json(choose, inputs.MDP)),
    "relay": (read_in_relay, lambda choose: inputs.damaged_json(choose, inputs.JSON_RPC)),
    "config": (read_config, inputs.damaged_config),
}


def main(name, rounds, seed):
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    signal.signal(signal.SIGPROF, lambda *_: sys.exit(f"no end to {shown}"))
    (read, damaged), choose, accepted = DECODERS[name], random.Random(seed), 0
    # The largest inputs take seconds each, so a short run takes them smaller.
    share = min(rounds / 50_000, 1)
    large = (
        inputs.large_configs(int(load.LARGEST_BYTES * share))
        if name == "config"
        else inputs.large_json(int(MESSAGE_BYTES * share))
    )
    with tempfile.TemporaryDirectory() as folder:
        for source in (large, (damaged(choose) for _ in range(rounds))):
            for data in source:
                shown = repr(data if len(data) < 2000 else data[:200] + b" ... " + data[-100:])
                signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_EACH)
                try:
                    accepted += read(data, Path(folder))
                except Exception as error:
                    error.add_note(f"The input: {shown}")
                    raise
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) // 1024
    print(json.dumps({"inputs": rounds, "accepted": accepted, "peak_MB": peak}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
