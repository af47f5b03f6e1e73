import asyncio
import json
import os

import pytest

from deskgate_capabilities.processes import jobs
from deskgate_capabilities.processes.capability import processes_capability
from tests.support.gate import refusal
from tests.support.systems import posix_only
from tests.support.waiting import eventually

pytestmark = posix_only("its commands are those of a POSIX system")


async def test_gives_both_streams_in_order_and_the_exit_code(agent, unconfined):
    result = await agent.shell("echo é; echo 界 >&2; pwd; exit 3", unconfined=unconfined)
    assert (result["text"], result["exit_code"]) == (f"é\n界\n{agent.folder}\n", 3)
    assert result.get("unconfined", False) == unconfined


async def test_arguments_reach_the_program_untouched(agent, unconfined):
    words = ["a b", "", "$HOME", "; touch m", "--bind", "*", "\\n"]
    result = await agent.run("printf", "[%s]", *words, unconfined=unconfined)
    assert result["text"] == "".join(f"[{word}]" for word in words)


async def test_cat_without_input_ends_at_once(agent, unconfined):
    result = await agent.run("cat", unconfined=unconfined)
    assert (result["text"], result["exit_code"]) == ("", 0)


async def test_large_input_does_not_deadlock_or_need_reading(agent):
    text = "line\n" * 100_000
    assert (await agent.run("cat", stdin=text, max_bytes=10**6))["text"] == text
    assert (await agent.run("true", stdin=text))["exit_code"] == 0


async def test_a_closed_pipe_ends_its_writer_quietly(agent, unconfined):
    assert (await agent.shell("yes | head -1", unconfined=unconfined))["text"] == "y\n"


async def test_a_signal_gives_the_exit_code_that_a_shell_would(agent, unconfined):
    assert (await agent.shell("kill -9 $$", unconfined=unconfined))["exit_code"] == 137


async def test_a_result_waits_for_whoever_asks_later(agent):
    job = await agent.shell("sleep 1; echo a; exit 3", wait_seconds=0)
    assert "exit_code" not in job
    assert await agent.output(job) == {"job": job["job"], "text": "a\n", "exit_code": 3}
    assert await agent.output(job) == {"job": job["job"], "text": "", "exit_code": 3}
    assert (await agent.output(job, from_start=True))["text"] == "a\n"


async def test_an_ended_job_is_forgotten_in_time(agent, monkeypatch):
    monkeypatch.setattr(jobs, "KEEP_SECONDS", 0.05)
    job = await agent.run("true")
    while await agent.list(jobs=True):
        await asyncio.sleep(0.02)
    await refusal(agent.output(job), "not_found")


async def test_a_job_belongs_to_its_caller(agent):
    job = await agent.run("cat", keep_stdin=True, wait_seconds=0)
    other = {"caller": "mcp:other"}
    await refusal(agent.output(job, **other), "not_found")
    await refusal(agent.input(job, "x", **other), "not_found")
    await refusal(agent.kill(job=job["job"], **other), "not_found")
    assert await agent.list(jobs=True, **other) == []
    assert [each["command"] for each in await agent.list(jobs=True)] == ["cat"]


async def test_at_most_32_run_at_once(agent):
    calls = [agent.run("cat", keep_stdin=True, wait_seconds=0) for _ in range(34)]
    outcomes = await asyncio.gather(*calls, return_exceptions=True)
    assert [each.reason for each in outcomes if isinstance(each, Exception)] == ["busy"] * 2
    await agent.kill(job=next(each for each in outcomes if isinstance(each, dict))["job"])
    assert (await agent.run("true"))["exit_code"] == 0


async def test_long_output_is_paged_without_running_again(agent):
    page = await agent.shell("echo x >> runs; seq 30000")
    assert page["ending"].endswith("29999\n30000\n")
    text, ticket = page["text"], page["ticket"]
    while "next" in page:
        page = await agent.gate.call("POST", "/calls/wait", ticket=ticket, cursor=page["next"])
        text += page["text"]
    assert text.split() == [str(number) for number in range(1, 30001)]
    assert (agent.folder / "runs").read_text() == "x\n"


async def test_a_flood_keeps_its_start_and_end(agent):
    result = await agent.shell("echo first; yes | head -c 9000000; echo last", max_bytes=2**23)
    text = result["text"]
    assert text.startswith("first\n") and text.endswith("last\n")
    assert "7.6 MB of output dropped" in text
    assert result["dropped_bytes"] == 9_000_011 - 2**20


async def test_other_calls_go_on_beside_yes(agent):
    job = await agent.run("yes", wait_seconds=0.2)
    assert (await agent.run("echo", "a"))["text"] == "a\n"
    assert (await agent.kill(job=job["job"]))["ended"]


async def test_the_environment_has_no_secrets(agent, unconfined, home, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "hunter2")
    monkeypatch.setenv("HTTPS_PROXY", "http://me:hunter2@proxy.invalid")
    (home / ".profile").write_text("export ANYTHING=hunter2 TZ=Europe/Oslo")
    result = await agent.run("env", env={"MINE": "a b"}, network=True, unconfined=unconfined)
    assert "hunter2" not in result["text"]
    assert {"MINE=a b", "TZ=Europe/Oslo", f"HOME={home}"} <= set(result["text"].splitlines())


async def test_finds_a_program_that_only_the_login_profile_adds(
    agent, unconfined, home, monkeypatch
):
    monkeypatch.setenv("SHELL", "/bin/sh")
    (home / "tools").mkdir()
    (home / "tools/greet").write_text("#!/bin/sh\necho hello\n")
    (home / "tools/greet").chmod(0o755)
    (home / ".profile").write_text('echo Welcome; PATH="$HOME/tools:$PATH"')
    assert (await agent.run("greet", unconfined=unconfined))["text"] == "hello\n"
    error = await refusal(agent.run("gret", unconfined=unconfined), "not_found")
    assert f"PATH={home}/tools:" in error.excerpt


async def test_a_broken_login_shell_leaves_the_apps_path(agent, monkeypatch):
    monkeypatch.setenv("SHELL", "/nonexistent")
    assert (await agent.run("echo", "a"))["text"] == "a\n"


@pytest.mark.parametrize(
    ("arguments", "reason", "cause"),
    [
        ({}, "invalid", "argv or shell"),
        ({"argv": ["ls"], "shell": "ls"}, "invalid", "argv or shell"),
        ({"argv": []}, "invalid", "empty"),
        ({"shell": " "}, "invalid", "empty"),
        ({"argv": ["echo", "a\0b"]}, "invalid", "NUL"),
        ({"argv": ["ls"], "env": {"A": "\0--bind"}}, "invalid", "NUL"),
        ({"argv": ["ls"], "env": {"A=B": "c"}}, "invalid", "name in env"),
        ({"shell": "x" * 200_000}, "too_large", "stdin"),
        ({"argv": ["ls -l"]}, "not_found", "own item"),
        ({"argv": ["./missing"]}, "not_found", "not executable"),
        ({"argv": ["ls"], "cwd": "work/missing"}, "not_found", "not a directory"),
        ({"argv": ["ls"], "cwd": "work/.."}, "not_exposed", "not exposed"),
        ({"argv": ["ls"], "cwd": "work/.ssh"}, "not_exposed", "not exposed"),
        ({"argv": ["ls"], "timeout_seconds": 0}, "invalid", "timeout_seconds"),
    ],
)
async def test_bad_input_names_its_cause(agent, arguments, reason, cause):
    assert cause in (await refusal(agent.run(**arguments), reason)).message


async def test_cwd_may_be_left_out_when_there_is_one_folder(agent):
    assert (await agent.run("pwd", cwd=None))["text"] == f"{agent.folder}\n"


async def test_the_history_keeps_no_contents_or_secrets(agent):
    argv = ["sh", "-c", "cat", "--token", "hunter2"]
    job = await agent.run(*argv, env={"A": "hunter2"}, stdin="hunter2\n", pty=True, wait_seconds=0)
    assert "hunter2" in (await agent.input(job, "hunter2\n", close=True))["text"]
    kept = repr(await agent.gate.service.latest_calls(10))
    assert "sh -c cat --token ***" in kept and "hunter2" not in kept


async def test_ended_jobs_hold_no_descriptors(agent, unconfined):
    await agent.run("true", unconfined=unconfined)
    before = len(os.listdir("/dev/fd"))
    for pty in (False, True) * 3:
        await agent.run("true", pty=pty, unconfined=unconfined)
    await eventually(lambda: len(os.listdir("/dev/fd")) <= before, "descriptors to close")


async def test_the_tools_cost_an_agent_little(agent):
    endpoints = processes_capability(agent.gate.service.locations).endpoints
    tools = [(each.path, each.description, each.input_schema) for each in endpoints]
    assert len(json.dumps(tools, separators=(",", ":"))) < 4096
