"""The main paths, with Python as the command, so that they run where there is no POSIX shell."""

import json
import sys

import psutil

from tests.support.gate import refusal
from tests.support.waiting import eventually

FAMILY = (
    "import subprocess, sys, time;"
    "print(subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(120)']).pid, 'up');"
    "time.sleep(120)"
)


def python(agent, code, *words, **arguments):
    return agent.run(sys.executable, "-c", code, *words, unconfined=True, **arguments)


async def test_arguments_input_directory_and_exit_code(agent):
    words = ["a b", "", '"q"', "%PATH%", "$HOME", "& echo", "end\\", "é界"]
    code = "import json, os, sys; print(json.dumps([sys.argv[1:], input(), os.getcwd()])); exit(3)"
    result = await python(agent, code, *words, stdin="é界\n", wait_seconds=60)
    assert json.loads(result["text"]) == [words, "é界", str(agent.folder)]
    assert result["exit_code"] == 3


async def test_a_shell_line_keeps_its_quotes(agent):
    line = f'''"{sys.executable}" -c "print('a  b')" && echo c'''
    result = await agent.shell(line, unconfined=True, wait_seconds=60)
    assert (result["text"].splitlines(), result["exit_code"]) == (["a  b", "c"], 0)


async def test_rules_allow_and_deny_a_program_by_its_path(agent):
    rule = '[[rules]]\naction = "processes.run"\ndecision = "{}"\ncommand = {}\n'
    allow = rule.format("allow", json.dumps([sys.executable, "-c", "pass"])) + "unconfined = true\n"
    deny = rule.format("deny", json.dumps([sys.executable, "-V"]))
    await agent.configure(run="ask", unconfined="ask", extra=allow + deny)
    assert (await python(agent, "pass", wait_seconds=60))["exit_code"] == 0
    await refusal(agent.shell(f'"{sys.executable.upper()}" -V', unconfined=True), "denied")
    assert not agent.gate.person.seen


async def test_a_job_takes_input_later(agent):
    job = await python(agent, "print(input().upper())", keep_stdin=True, wait_seconds=0)
    assert "HELLO" in await agent.read_until(await agent.input(job, "hello\n"), "HELLO")


async def test_killing_a_job_ends_what_it_started(agent):
    job = await python(agent, FAMILY, wait_seconds=0)
    child = int((await agent.read_until(job, "up")).split()[0])
    assert (await agent.kill(job=job["job"]))["ended"]
    await eventually(lambda: not psutil.pid_exists(child), "the child's end")
