import asyncio
import itertools
import json
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from types import SimpleNamespace

import psutil

from deskgate.gate.arguments import schema_of
from deskgate.locations import Locations
from deskgate_capabilities.clipboard.capability import clipboard_capability
from deskgate_capabilities.desktop import info as desktop_info
from deskgate_capabilities.desktop.capability import desktop_capability
from tests.support.gate import refusal
from tests.support.systems import linux_only


@linux_only("elsewhere there is always a desktop")
async def test_info_describes_this_machine(serve):
    before = datetime.now(UTC).replace(microsecond=0)
    async with serve() as gate:
        info = await gate.call("GET", "/desktop/info")
    assert (info["os"]["platform"], info["desktop"]) == (sys.platform, "none")
    assert before <= datetime.fromisoformat(info["time"]) <= datetime.now(UTC)
    assert info["cpu"]["threads"] == psutil.cpu_count()
    assert 0 <= info["cpu"]["used_percent"] <= 100
    assert 0 < info["memory"]["available_bytes"] <= info["memory"]["total_bytes"]
    assert info["disks"][0]["total_bytes"] == shutil.disk_usage("/").total
    assert (info["battery"] is None) == (psutil.sensors_battery() is None)


@linux_only("elsewhere there is always a desktop")
async def test_without_a_desktop_only_info_is_listed(serve, monkeypatch):
    monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS")
    async with serve() as gate:
        listed = repr(gate.service.catalog.describe())
        assert "/desktop/info" in listed
        for method, name, arguments in [
            ("POST", "notify", {"text": "a"}),
            ("POST", "open", {"url": "https://example.test"}),
            ("GET", "screenshot", {}),
        ]:
            assert f"/desktop/{name}" not in listed
            error = await refusal(gate.call(method, f"/desktop/{name}", **arguments), "unavailable")
            assert "start it on their desktop" in error.message


async def test_cpu_use_is_sampled_afresh_only_without_a_recent_reading(monkeypatch):
    clock, readings = SimpleNamespace(time=lambda: now), itertools.count(1)
    monkeypatch.setattr(desktop_info, "time", clock)
    monkeypatch.setattr(psutil, "cpu_percent", lambda: next(readings))
    meter, now = desktop_info.CpuMeter(), 1000
    assert await asyncio.gather(meter.percent(), meter.percent()) == [2, 2]
    for step, reading in [(0.05, 2), (1, 3), (60, 5), (-5, 7)]:
        now += step
        assert await meter.percent() == reading


def test_the_tools_take_little_of_an_agent_s_context(tmp_path):
    locations = Locations.under(tmp_path)
    tools = [
        {"name": each.path, "description": each.description, "input": schema_of(each.arguments)}
        for build in (clipboard_capability, desktop_capability)
        for each in build(locations, None).endpoints
    ]
    assert len(tools) == 6
    assert len(json.dumps(tools, separators=(",", ":"))) < 3000


def test_heavy_libraries_wait_for_their_first_use():
    script = (
        "import sys, deskgate_capabilities.clipboard.capability,"
        " deskgate_capabilities.desktop.capability; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"PIL", "PySide6", "httpx2", "jeepney"} & set(loaded)
