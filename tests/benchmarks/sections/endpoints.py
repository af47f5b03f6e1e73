import json

from tests.benchmarks import doors
from tests.benchmarks.cases import CASES, WITHOUT_A_CASE, uncovered
from tests.benchmarks.cases.case import Job
from tests.benchmarks.report import number
from tests.benchmarks.stage import Stage
from tests.benchmarks.timing import race

TITLE = "Every endpoint through every door"
ABOUT = """
Median milliseconds from encoding a request to having decoded its answer, one call at a time. The
MDP figures are taken in a minimal server that the app dials, so they hold the transport and the
app, and no real server's work; on the HTTP loop that is a poll and a POST. The CLI's include
starting the command. The app limits the rate of `notify` and `open`, so those rest on two and five
calls a door.
""" + " ".join(f"`{path}` is left out: {why}." for path, why in WITHOUT_A_CASE.items())
COLUMNS = ("Call", *doors.NAMES)
ROUNDS = 5


def rows(run):
    wanted = [(case, size) for case in CASES for size in case.sizes if run.wants(case.name(size))]
    if not wanted:
        return
    with Stage(run) as stage:
        ways = doors.start_with_every_door(stage)
        catalog = json.loads(stage.app.run("catalog", "--json").stdout)
        missing = uncovered(each["path"] for each in catalog if each["type"] == "endpoint")
        assert not missing, f"Add a case in tests/benchmarks/cases for {', '.join(missing)}."
        for case, size in wanted:
            with Job(case, size, stage) as job:
                contenders = {name: job.through(door) for name, door in ways.items()}
                turns = (case.calls - 1, 0) if case.calls else (ROUNDS,)
                medians = race(contenders, *turns)
            yield case.name(size), *(number(each * 1000) for each in medians.values())
