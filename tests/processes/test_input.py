import pytest

from tests.support.gate import refusal
from tests.support.systems import posix_only

pytestmark = posix_only("its commands are those of a POSIX system")


@pytest.mark.parametrize(
    ("argv", "prompt", "line"),
    [
        (["python3", "-q"], ">>> ", "import time; time.sleep(0.4); 6 * 7\n"),
        (["node"], "> ", "6 * 7\n"),
        (["bash", "--norc"], "bash-", "echo $((6 * 7))\n"),
    ],
    ids=["python", "node", "bash"],
)
async def test_a_repl_answers(agent, unconfined, argv, prompt, line):
    job = await agent.run(*argv, pty=True, wait_seconds=0, unconfined=unconfined)
    assert "job control" not in await agent.read_until(job, prompt)
    text = await agent.read_until(await agent.input(job, line), "\n42\n")
    assert "\x1b" not in text and "\r" not in text
    await agent.input(job, close=True)
    assert (await agent.output(job))["exit_code"] == 0


@pytest.mark.parametrize("typed", ["a\n", "\x03"], ids=["a line", "ctrl-c"])
async def test_the_terminals_echo_is_not_taken_for_an_answer(agent, typed):
    asking = "bash -c \"printf 'ready> '; read\""
    line = f"trap : INT; {asking}; sleep 0.4; printf 'done> '; read"
    job = await agent.shell(line, pty=True, wait_seconds=0)
    await agent.read_until(job, "ready> ")
    assert (await agent.input(job, typed))["text"].endswith("done> ")


async def test_ctrl_c_interrupts_the_program_and_not_the_job(agent, unconfined):
    job = await agent.run("python3", "-q", pty=True, wait_seconds=0, unconfined=unconfined)
    await agent.read_until(job, ">>> ")
    line = "print('a' * 3); any(map(__import__('time').sleep, [0.05] * 1000))\n"
    await agent.read_until(await agent.input(job, line, wait_seconds=0), "aaa")
    await agent.read_until(await agent.input(job, "\x03"), "KeyboardInterrupt\n>>> ")
    assert "\n2\n" in await agent.read_until(await agent.input(job, "1 + 1\n"), ">>> ")


async def test_control_codes_are_removed_only_from_a_terminal(agent):
    argv = ["printf", "\\033[31mred\\033[0m\\n1%%\\r100%%\\n"]
    assert (await agent.run(*argv, pty=True))["text"] == "red\n100%\n"
    assert (await agent.run(*argv))["text"] == "\x1b[31mred\x1b[0m\n1%\r100%\n"


async def test_a_pipe_can_be_kept_open(agent):
    job = await agent.run("cat", keep_stdin=True, wait_seconds=0)
    assert (await agent.input(job, "one\n"))["text"] == "one\n"
    last = await agent.input(job, "two", close=True)
    assert (last["text"], last["exit_code"]) == ("two", 0)
    assert "ended" in (await refusal(agent.input(job, "three"), "invalid")).message


async def test_input_to_a_closed_pipe_says_what_to_ask_for(agent):
    job = await agent.run("sleep", "60", wait_seconds=0)
    assert "keep_stdin" in (await refusal(agent.input(job, "a"), "invalid")).message


async def test_close_ends_a_terminals_input_in_the_middle_of_a_line(agent):
    job = await agent.shell("wc -c > count", pty=True, wait_seconds=0)
    await agent.input(job, "abc", close=True)
    assert (await agent.output(job))["exit_code"] == 0
    assert (agent.folder / "count").read_text().strip() == "3"


async def test_a_line_that_the_terminal_would_cut_is_refused(agent):
    job = await agent.run("cat", pty=True, wait_seconds=0)
    await refusal(agent.input(job, "x" * 5000 + "\n"), "too_large")
