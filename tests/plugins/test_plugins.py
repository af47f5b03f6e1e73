import subprocess
import sys
import tomllib
from contextlib import asynccontextmanager

import pytest

from deskgate_capabilities.builtin import builtin_capabilities
from deskgate_capabilities.plugins import Plugins, installed
from tests.support.app import App
from tests.support.gate import refusal, running
from tests.support.host import Host
from tests.support.plugins import CONFIG, PROJECT, SOURCE, install
from tests.support.plugins import site_fixture as site_fixture
from tests.support.waiting import eventually, wait_until

ROLL = '{"rolled": random.randint(1, arguments.sides)}'


@asynccontextmanager
async def loaded(home, config=CONFIG):
    def builtin(locations):
        return builtin_capabilities(locations, None)

    async with running(home, builtin, config, extensions=lambda it: [Plugins(it)]) as harness:
        await settled(harness)
        yield harness


async def settled(harness):
    status = harness.service.status
    await eventually(lambda: all(each.state != "loading" for each in status().plugins), "plugins")
    return {each.name: each for each in status().plugins}


def paths(harness):
    return {each.path for each in harness.service.catalog.describe()}


def test_the_documented_plugin_is_short_and_works_in_the_real_app(home, site):
    assert len((PROJECT + SOURCE).splitlines()) < 30
    [(name, value)] = tomllib.loads(PROJECT)["project"]["entry-points"][
        "deskgate.capabilities"
    ].items()
    install(site, name, SOURCE, package=value.partition(":")[0])
    with App(home) as app:
        app.env["PYTHONPATH"] = str(site)
        app.configure(CONFIG)
        app.start("--headless", stdout=subprocess.DEVNULL)
        wait_until(lambda: app.status()["plugins"][0]["state"] == "loaded", "the plugin")
        assert app.call("POST", "/dice/roll")["error"]["details"]["reason"] == "no_approver"
        app.configure(CONFIG + 'call = "allow"')
        wait_until(lambda: app.call("POST", "/dice/roll")["ok"], "the new level")
        with Host(*app.relay_command()) as host:
            assert host.tools()["dice_roll"]["description"] == "Roll a die."
            assert host.call("dice_roll", sides=2)["rolled"] in (1, 2)
        assert "fair roll" in app.call("GET", "/dice/skill.md")["data"]


async def test_nothing_is_imported_until_enabled_and_disabling_withdraws(home, site):
    stopped = site / "stopped"
    install(
        site,
        "dice",
        SOURCE.replace("documents=", f"stop=open({str(stopped)!r}, 'w').close, documents="),
    )
    async with loaded(home, "version = 1") as harness:
        assert "dice" in [each.name for each in installed()]
        assert "deskgate_dice" not in sys.modules
        await harness.configure(CONFIG)
        await settled(harness)
        assert {"/dice/roll", "/dice/skill.md"} <= paths(harness)
        file = sys.modules["deskgate_dice"].dice.stop.__self__
        assert not file.closed
        await harness.configure("version = 1")
        assert "/dice/roll" not in paths(harness)
        await refusal(harness.call("POST", "/dice/roll"), "not_found")
        await eventually(lambda: file.closed, "its stop")


async def test_always_covers_the_endpoint_until_its_description_changes(home, site):
    install(site, "dice", SOURCE)
    async with loaded(home) as harness:
        call = harness.call("POST", "/dice/roll", sides=3)
        question = (await harness.answer(duration="always")).question
        assert (question.summary, question.preview.text) == (
            "roll a die with 3 sides",
            '{\n  "sides": 3\n}',
        )
        assert (await call)["rolled"] in (1, 2, 3)
        assert (await harness.call("POST", "/dice/roll"))["rolled"] <= 6
    del sys.modules["deskgate_dice"]
    install(site, "dice", SOURCE.replace("Roll a die.", "Roll a loaded die."))
    async with loaded(home, None) as harness:
        call = harness.call("POST", "/dice/roll")
        await harness.answer(allow=False)
        await refusal(call, "denied")


async def test_a_denied_call_runs_none_of_the_plugin(home, site):
    install(
        site, "dice", SOURCE.replace("    return Plan(", "    raise RuntimeError\n    return Plan(")
    )
    async with loaded(home, CONFIG + 'call = "deny"') as harness:
        assert not {"/dice/roll", "/dice/skill.md"} & paths(harness)
        await refusal(harness.call("POST", "/dice/roll"), "denied")


@pytest.mark.parametrize(
    ("source", "says"),
    [
        (None, "It is not installed"),
        ("import no_such_module", "ModuleNotFoundError: No module named 'no_such_module'"),
        ("raise SystemExit(3)", "SystemExit"),
        ("dice = 1", "is not a Capability"),
        (SOURCE.replace("/dice/roll", "/files/read"), "/files is taken"),
        (SOURCE.replace("/dice/roll", "/calls/wait"), "/calls is taken"),
        (SOURCE.replace("/dice/roll", "/Bad Path"), "/Bad Path"),
    ],
)
async def test_one_that_fails_is_reported_and_the_rest_carry_on(home, site, source, says):
    install(site, "dice", SOURCE)
    if source:
        install(site, "bad", source.replace("/dice/", "/bad/"))
    async with loaded(home, '[plugins]\nenabled = ["bad", "dice"]\ncall = "allow"') as harness:
        [problem] = harness.service.status().problems
        assert problem.startswith("Plugin bad: ") and says in problem
        assert (await harness.call("POST", "/dice/roll"))["rolled"] <= 6


async def test_two_packages_cannot_share_a_name(home, site):
    install(site, "dice", SOURCE)
    install(site, "dice", SOURCE, package="impostor")
    async with loaded(home) as harness:
        assert "Both deskgate_dice and impostor" in (await settled(harness))["dice"].detail
        assert "impostor" not in sys.modules


@pytest.mark.parametrize("result", ["None", "{'a': object()}", "__import__('sys').exit(1)"])
async def test_a_faulty_run_fails_only_its_call(home, site, result):
    install(site, "dice", SOURCE.replace(ROLL, result))
    async with loaded(home, CONFIG + 'call = "allow"') as harness:
        await refusal(harness.call("POST", "/dice/roll"), "failed")
        assert await harness.call("GET", "/files/folders") == {"folders": []}


async def test_long_text_is_paged(home, site):
    install(site, "dice", SOURCE.replace(ROLL, "{'text': 'x' * 40_000}").replace('"POST"', '"GET"'))
    async with loaded(home, CONFIG + 'call = "allow"') as harness:
        first = await harness.call("GET", "/dice/roll")
        rest = await harness.call(
            "POST", "/calls/wait", ticket=first["ticket"], cursor=first["next"]
        )
        assert first["text"] + rest["text"] == "x" * 40_000
