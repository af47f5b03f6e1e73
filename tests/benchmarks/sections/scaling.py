from itertools import pairwise

from tests.benchmarks.cases import CASES
from tests.benchmarks.cases.case import Job
from tests.benchmarks.doors import Mcp
from tests.benchmarks.report import MB, US, duration, number, size, times
from tests.benchmarks.stage import Stage
from tests.benchmarks.timing import Peak, Stopwatch, race, resident_bytes
from tests.support.host import Host

MOST_GROWTH, MOST_FLAT_GROWTH = 15, 3
NOISE_SECONDS, NOISE_BYTES = 0.001, 2 * MB
ROUNDS = 5

TITLE = "At ten times the size"
ABOUT = f"""
Over MCP stdio, at a hundredth, a tenth and the whole of the size named. Memory is the app's peak
during a call, above what it held after one small call; each row has a new app. A step is flagged
above {MOST_GROWTH}x, or {MOST_FLAT_GROWTH}x for `info` and a tail, whose job does not grow.
Anything under {duration(NOISE_SECONDS)} or {size(NOISE_BYTES)} counts as that much.
"""
COLUMNS = ("Call", "Time, ms", "Steps", "Memory, MB", "Steps", "Faster than the job")


def sizes_of(case):
    largest = case.largest or case.sizes[-1] * 10
    return [largest // 100, largest // 10, largest]


def measure(case, how_large, stage, door):
    """Median seconds and peak bytes."""
    peak = Peak(stage.process.pid)
    with Job(case, how_large, stage) as job:
        seconds = race({US: job.through(door, peak)}, ROUNDS)[US]
    return seconds, peak.bytes


def steps(figures, noise):
    return [max(after, noise) / max(before, noise) for before, after in pairwise(figures)]


def row(case, stage):
    with Host(*stage.app.relay_command()) as host:
        door = Mcp(host)
        with Job(case, min(case.sizes[0], sizes_of(case)[0]), stage) as job:
            job.through(door)(Stopwatch())  # loads what the endpoint needs
        held = resident_bytes(stage.process.pid)
        seconds, peaks = zip(
            *(measure(case, each, stage, door) for each in sizes_of(case)), strict=True
        )
    added = [max(peak - held, 0) for peak in peaks]
    growth = {"time": steps(seconds, NOISE_SECONDS), "memory": steps(added, NOISE_BYTES)}
    allowed = MOST_FLAT_GROWTH if case.is_flat else MOST_GROWTH
    return (
        case.name(sizes_of(case)[-1]),
        " → ".join(number(each * 1000) for each in seconds),
        ", ".join(map(times, growth["time"])),
        " → ".join(f"{each / MB:.1f}" for each in added),
        ", ".join(map(times, growth["memory"])),
        ", ".join(f"**{name}**" for name, each in growth.items() if max(each) > allowed) or "no",
    )


def rows(run):
    sized = [case for case in CASES if case.sizes[0]]
    wanted = [case for case in sized if run.wants(case.name(sizes_of(case)[-1]))]
    if not wanted:
        return
    with Stage(run) as stage:
        for case in wanted:
            stage.start()
            yield row(case, stage)
            stage.stop()
