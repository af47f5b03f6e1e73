from tests.benchmarks.cases.case import WHOLE, case
from tests.benchmarks.report import KB

SMALL_PROJECT = 50
OUTPUT = (4 * KB, 100 * KB)  # ten times the second is the most that a job keeps or takes


def printing(job):
    """The arguments of a command that prints the job's text."""
    project = job.inputs.project_of(SMALL_PROJECT)
    job.keep(lambda: (project / "printed").write_bytes(job.inputs.text(job.size).encode()))
    return {"argv": ["cat", "printed"], "cwd": project}


@case("GET /processes/list", "with {} more running", (1, 100))
def list_(job):
    started = job.keep(lambda: {job.sleeper().pid for _ in range(job.size)})
    assert started <= {each["pid"] for each in job.timed(**WHOLE)["processes"]}


@case("POST /processes/kill")
def kill(job):
    process = job.sleeper()
    assert job.timed(pid=process.pid)["ended"]
    assert process.wait(10) < 0


@case("POST /processes/run", "`echo` among {} files", (SMALL_PROJECT, 5000))
def run_in_a_project(job):
    result = job.timed(argv=["echo", "a"], cwd=job.inputs.project_of(job.size))
    assert result["text"] == "a\n" and "unconfined" not in result, result


@case("POST /processes/run", "printing {bytes}", OUTPUT[1:])
def run_with_output(job):
    assert job.timed(**printing(job), **WHOLE)["text"] == job.inputs.text(job.size)


@case("GET /processes/output", "{bytes}", OUTPUT)
def output(job):
    # A job is its caller's own, so each door has one.
    ended = job.keep(lambda: job.untimed("POST", "/processes/run", **printing(job)), per_door=True)
    text = job.timed(job=ended["job"], from_start=True, **WHOLE)["text"]
    assert text == job.inputs.text(job.size)


@case("POST /processes/input", "{bytes} to `wc`, to its end", OUTPUT)
def input_(job):
    command = {"argv": ["wc", "-c"], "cwd": job.inputs.project_of(SMALL_PROJECT)}
    started = job.untimed("POST", "/processes/run", **command, keep_stdin=True, wait_seconds=0)
    result = job.timed(job=started["job"], text=job.inputs.text(job.size), close=True)
    assert result["text"] == f"{job.size}\n", result


@case("POST /calls/wait", "the rest of {bytes}", OUTPUT)
def wait(job):
    cut = job.keep(
        lambda: job.untimed("POST", "/processes/run", **printing(job), max_bytes=KB), per_door=True
    )
    rest = job.timed(ticket=cut["ticket"], cursor=cut["next"], **WHOLE)
    assert cut["text"] + rest["text"] == job.inputs.text(job.size)
