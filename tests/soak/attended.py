"""The headless app, with a scripted person at its prompts and a wall clock that a test can move.

Usage: python -m tests.soak.attended FOLDER

A word in a request's path says what the person does. FOLDER/approved lists what they allowed, and
FOLDER/clock holds the seconds by which the wall clock is ahead. SOAK_TOKENS, a JSON object, stands
in for the keyring.
"""

import asyncio
import json
import mmap
import os
import re
import sys
import time
from pathlib import Path

LATE_SECONDS = 0.3


def use_movable_clock(path):
    """As after sleep or a correction, the monotonic clock does not move with it."""
    with path.open("r+b") as file:
        ahead = memoryview(mmap.mmap(file.fileno(), 8)).cast("q")
    true_ns = time.time_ns
    time.time_ns = lambda: true_ns() + ahead[0] * 10**9
    time.time = lambda: time.time_ns() / 10**9


def main(folder):
    use_movable_clock(folder / "clock")  # before anything can keep the true one

    from deskgate.gate.approvals import Answer
    from deskgate.tokens import Tokens
    from deskgate_ui import headless
    from deskgate_ui.cli.main import main as deskgate

    answers = {
        "yes": (0, Answer(True)),
        "no": (0, Answer(False)),
        "late": (LATE_SECONDS, Answer(True)),
        "grant": (0, Answer(True, duration="15 minutes", scope=-1)),
    }
    approved = (folder / "approved").open("a", buffering=1)

    class Person(headless.Terminal):
        def __init__(self, runner):
            super().__init__(runner)
            self.approver = self
            self._last_seen = 0

        def show(self, prompts):
            for prompt in prompts:
                if prompt.id > self._last_seen:
                    self._last_seen = prompt.id
                    if word := re.search(rf"/({'|'.join(answers)})-", prompt.question.summary):
                        self._runner.submit(self._answer(prompt, *answers[word[1]]))

        async def _answer(self, prompt, seconds, answer):
            await asyncio.sleep(seconds)
            if answer.allow:
                print(prompt.question.summary, file=approved)
            await self._service.answer(prompt.id, answer)

    async def token(_self, name):
        return json.loads(os.environ["SOAK_TOKENS"])[name]

    headless.Terminal, Tokens.get = Person, token
    sys.argv[1:] = ["--headless"]
    deskgate()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
