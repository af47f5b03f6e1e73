"""A real service in a temporary home, with the test in the person's place."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from deskgate.catalog import Invocation
from deskgate.errors import CallError
from deskgate.gate.approvals import Answer
from deskgate.locations import Locations
from deskgate.service import Service
from tests.support.waiting import eventually


class Person:
    def __init__(self):
        self.prompts = ()
        self.seen = {}

    def show(self, prompts):
        self.prompts = prompts
        self.seen.update({prompt.id: prompt for prompt in prompts})


class Harness:
    def __init__(self, service, person):
        self.service = service
        self.person = person

    async def configure(self, toml):
        self.service.locations.config_file.write_text(toml, encoding="utf-8")
        await self.service.reload()
        assert self.service.status().config_error is None

    def call(self, method, path, /, *, caller="cli", hold=None, **arguments):
        """Starts a call; await the task for its result."""
        invocation = Invocation(method, path, body=arguments, caller=caller, hold_seconds=hold)
        return asyncio.create_task(self.service.catalog.invoke(invocation))

    async def prompt(self):
        return (await eventually(lambda: self.person.prompts, "a prompt"))[0]

    async def answer(self, allow=True, **details):
        prompt = await self.prompt()
        await self.service.answer(prompt.id, Answer(allow, **details))
        return prompt


async def refusal(call, reason):
    """The error that `call` ends with, which must have this reason."""
    with pytest.raises(CallError) as caught:
        await call
    assert caught.value.reason == reason, caught.value.message
    return caught.value


@asynccontextmanager
async def running(home, capabilities, config=None, *, attended=True, extensions=None):
    """`capabilities(locations)` gives the list to offer, and `extensions(service)` likewise."""
    locations = Locations.under(home)
    locations.create()
    if config is not None:
        locations.config_file.write_text(config, encoding="utf-8")
    person = Person()
    service = Service(locations, capabilities(locations), person if attended else None)
    for extension in extensions(service) if extensions else ():
        service.extend(extension)
    await service.start()
    try:
        yield Harness(service, person)
    finally:
        await service.stop()
