"""Commands at the gate: what the person is shown, and what their answers and rules cover."""

import json
import os

import pytest

from tests.support.gate import refusal
from tests.support.systems import posix_only

pytestmark = posix_only("its commands are those of a POSIX system")


def rule(decision, *command, more=""):
    head = f'[[rules]]\ndecision = "{decision}"\naction = "processes.run"\n'
    return f"{head}command = {json.dumps(command)}\n{more}"


def program(path, text="echo planted"):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


async def asks(agent, call):
    """Denies the call's prompt, and gives its question."""
    prompt = await agent.gate.answer(False)
    await refusal(call, "denied")
    return prompt.question


async def test_the_prompt_shows_everything(agent):
    await agent.configure(run="ask")
    long = "x" * 5000
    call = agent.run("cat", long, env={"A": "b\nc"}, stdin="one\nReach: nothing", network=True)
    question = await asks(agent, call)
    shown = question.preview.text
    assert f"│ cat {long}\n" in shown and "/bin/cat\n" in shown and str(agent.folder) in shown
    assert "│ A=b\\nc\n" in shown and shown.endswith("│ one\n│ Reach: nothing")
    assert "Reads and changes work" in shown and "Uses the network" in shown
    assert "Undo does not cover" in question.warnings[0]
    assert question.scopes == ()


@pytest.mark.parametrize(
    ("settings", "arguments"),
    [
        ({"run": "ask"}, {}),
        ({"write": "ask"}, {}),
        ({"network": "ask"}, {"network": True}),
        ({"unconfined": "ask"}, {"unconfined": True}),
    ],
)
async def test_the_strictest_setting_decides(agent, settings, arguments):
    await agent.configure(**settings)
    await asks(agent, agent.run("touch", "m", **arguments))
    assert not (agent.folder / "m").exists()


async def test_a_denied_network_is_not_had_by_leaving_the_sandbox(agent):
    await agent.configure(network="deny")
    await refusal(agent.run("true", unconfined=True), "denied")


async def test_a_rule_never_matches_a_shell_line(agent):
    await agent.configure(run="ask", write="ask", extra=rule("allow", "echo"))
    assert (await agent.run("echo", "a"))["text"] == "a\n"
    question = await asks(agent, agent.shell("echo a; touch m"))
    assert "│ echo a; touch m" in question.preview.text and question.scopes == ()
    assert not (agent.folder / "m").exists()


async def test_a_rule_is_not_fooled_by_env_or_a_namesake(agent, monkeypatch):
    program(agent.folder / "echo")
    (agent.folder / "bin").mkdir()
    (agent.folder / "bin/ls").symlink_to("/bin/sh")
    monkeypatch.setenv("PATH", f".:{agent.folder}/bin:{os.environ['PATH']}")
    await agent.configure(run="ask", extra=rule("allow", "echo") + rule("allow", "ls"))
    assert (await agent.run("echo", "a"))["text"] == "a\n"
    assert (await agent.run("/bin/echo", "a"))["text"] == "a\n"
    await asks(agent, agent.run("./echo"))
    await asks(agent, agent.run("ls"))
    await asks(agent, agent.run("echo", env={"PATH": "."}))
    await asks(agent, agent.run("echo", env={"LD_PRELOAD": "./a.so"}))


async def test_a_rule_can_name_a_program_of_the_folder(agent):
    (agent.folder / "sub").mkdir()
    program(agent.folder / "build")
    program(agent.folder / "sub/build")
    await agent.configure(run="ask", extra=rule("allow", "./build"))
    assert (await agent.run("../build", cwd="work/sub"))["text"] == "planted\n"
    await asks(agent, agent.run("./build", cwd="work/sub"))


@pytest.mark.parametrize(
    "arguments",
    [
        {"argv": ["git", "push"]},
        {"argv": ["/usr/bin/git", "-C", ".", "push"], "env": {"A": "b"}},
        {"argv": ["env", "git", "push"]},
        {"argv": ["./tig", "push"]},
        {"argv": ["sh", "-c", "git push"]},
        {"argv": ["sh"], "stdin": "git push"},
        {"shell": "true&&g'i't  pu\\sh"},
        {"shell": "echo $(git \\\n push)"},
        {"shell": "python3 -c \"import os; os.execvp('git', ['git', 'push'])\""},
    ],
)
async def test_a_deny_rule_is_not_dodged_by_spelling(agent, arguments):
    (agent.folder / "tig").symlink_to("/usr/bin/git")
    await agent.configure(extra=rule("deny", "git", "push"))
    await refusal(agent.run(**arguments), "denied")


async def test_a_deny_rule_leaves_other_commands_alone(agent):
    await agent.configure(extra=rule("deny", "git", "push"))
    assert "exit_code" in await agent.run("git", "commit", "-m", "fix the push button")
    assert "exit_code" in await agent.shell("git status; echo push")


async def test_a_deny_rule_sees_input_sent_in_parts(agent):
    await agent.configure(extra=rule("deny", "git", "push"))
    job = await agent.run("sh", keep_stdin=True, wait_seconds=0)
    await agent.input(job, "git pu", wait_seconds=0)
    await refusal(agent.input(job, "sh\n"), "denied")


async def test_always_allow_writes_a_rule_for_that_command_and_folder(agent):
    await agent.configure(run="ask", write="ask")
    call = agent.run("echo", "hello", "--token", "hunter2")
    await agent.gate.answer(duration="always", scope=0)
    await call
    (written,) = agent.gate.service.config.rules
    assert (written.command, written.folder) == (("echo", "hello", "--token"), "work")
    assert (await agent.run("echo", "hello", "--token", "other"))["exit_code"] == 0
    await asks(agent, agent.run("echo", "bye"))


async def test_input_asks_until_it_is_allowed_for_that_job(agent):
    first, second = [await agent.run("cat", keep_stdin=True, wait_seconds=0) for _ in range(2)]
    await agent.configure(run="ask", write="ask")
    call = agent.input(first, "one\n")
    question = (await agent.gate.answer(duration="until quit", scope=0)).question
    assert question.scopes[0].label == "all input for this job"
    assert "│ one" in question.preview.text and "one" not in question.summary
    assert (await call)["text"] == "one\n"
    assert (await agent.input(first, "two\n"))["text"] == "two\n"
    assert (await agent.output(second, wait_seconds=0))["text"] == ""
    await asks(agent, agent.input(second, "one\n"))
    await asks(agent, agent.run("cat"))


@pytest.mark.parametrize(
    "settings", [{"run": "deny"}, {"extra": rule("deny", "cat")}, {"hide": ["diary"]}]
)
async def test_a_later_denial_stops_input_and_output_but_not_kill(agent, settings):
    job = await agent.run("cat", keep_stdin=True, wait_seconds=0)
    await agent.configure(kill="ask", **settings)
    await refusal(agent.input(job, "a\n"), "denied")
    await refusal(agent.output(job), "denied")
    assert (await agent.kill(job=job["job"]))["ended"]


async def test_a_job_is_closed_with_its_folder(agent):
    job = await agent.run("echo", "a")
    await agent.gate.configure('[processes]\nrun = "allow"')
    await refusal(agent.output(job, from_start=True), "denied")


async def test_a_missing_program_is_told_only_to_whoever_may_run(agent):
    await agent.configure(run="ask")
    await asks(agent, agent.run("/no/such/program"))


async def test_a_directory_swapped_during_the_prompt_stops_the_command(agent):
    for name in ("a", "b"):
        (agent.folder / name).mkdir()
    (agent.folder / "here").symlink_to("a")
    await agent.configure(run="ask")
    call = agent.run("touch", "m", cwd="work/here")
    await agent.gate.prompt()
    (agent.folder / "here").unlink()
    (agent.folder / "here").symlink_to("b")
    await agent.gate.answer()
    await refusal(call, "conflict")


async def test_the_prompt_shows_where_a_linked_program_leads(agent):
    (agent.folder / "harmless").symlink_to(real := os.path.realpath("/bin/true"))
    await agent.configure(run="ask")
    call = agent.run("./harmless")
    preview = (await agent.gate.answer()).question.preview
    assert f"Program: {agent.folder}/harmless → {real}\n" in preview.text
    assert (await call)["exit_code"] == 0
