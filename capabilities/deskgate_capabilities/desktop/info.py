"""GET /desktop/info."""

import asyncio
import math
import platform
import sys
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import psutil

from deskgate import folders
from deskgate.gate.arguments import Arguments
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Context, Endpoint, Plan, Result
from deskgate.workers import in_worker
from deskgate_capabilities.desktop.session import current_session

_SHORTEST_SAMPLE_SECONDS, _LONGEST_SAMPLE_SECONDS = 0.1, 10
_MOST_DISKS = 64
# Packages and disc images, which are always full.
_IMAGE_FILE_SYSTEMS = ("squashfs", "erofs", "iso9660", "udf")


def info_endpoint() -> Endpoint[Arguments]:
    meter = CpuMeter()

    async def plan(_: Arguments, __: Context) -> Plan:
        summary = "see this computer's system, CPU, memory, disks and battery"
        return Plan(summary, (Effect("desktop.info"),), describe)

    async def describe() -> Result:
        machine, disks, used = await asyncio.gather(in_worker(_machine), _disks(), meter.percent())
        machine["cpu"]["used_percent"] = used
        return {**machine, "disks": disks}

    return Endpoint(
        "GET",
        "/desktop/info",
        "This computer's OS, local time, CPU, memory, disks and battery.",
        Arguments,
        plan,
        needs=("desktop.info",),
    )


class CpuMeter:
    """Use is the difference of two readings. Only a call with no recent one has to wait for it."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._read_at = -math.inf
        self._percent = 0.0

    async def percent(self) -> float:
        # On the loop, since psutil remembers the last reading for each thread.
        async with self._lock:
            age = time.time() - self._read_at  # a clock that also runs while the machine sleeps
            if not 0 <= age <= _LONGEST_SAMPLE_SECONDS:
                psutil.cpu_percent()
                await asyncio.sleep(_SHORTEST_SAMPLE_SECONDS)
            elif age < _SHORTEST_SAMPLE_SECONDS:
                return self._percent
            self._percent, self._read_at = psutil.cpu_percent(), time.time()
            return self._percent


def _machine() -> Result:
    memory = psutil.virtual_memory()
    now = datetime.now().astimezone()
    machine: Result = {
        "os": {"name": _os_name(), "platform": sys.platform, "kernel": platform.release()},
        "desktop": current_session(),
        "time": now.isoformat(timespec="seconds"),
        "time_zone": now.tzname(),
        "uptime_seconds": round(time.time() - psutil.boot_time()),
        "cpu": {
            "model": _cpu_model(),
            "architecture": platform.machine(),
            "cores": psutil.cpu_count(logical=False),
            "threads": psutil.cpu_count(),
        },
        "memory": {"total_bytes": memory.total, "available_bytes": memory.available},
        "battery": None,
    }
    with suppress(RuntimeError):  # Windows, with its performance counters turned off
        swap = psutil.swap_memory()
        machine["memory"] |= {"swap_total_bytes": swap.total, "swap_used_bytes": swap.used}
    with suppress(OSError):  # some virtual machines have no list of power supplies
        if battery := psutil.sensors_battery():
            machine["battery"] = {
                "percent": round(battery.percent),
                "plugged_in": battery.power_plugged,
                "seconds_left": battery.secsleft if battery.secsleft >= 0 else None,
            }
    return machine


def _os_name() -> str:
    if sys.platform == "darwin":
        return f"macOS {platform.mac_ver()[0]}"
    with suppress(OSError):
        return platform.freedesktop_os_release()["PRETTY_NAME"]
    return f"{platform.system()} {platform.version()}"


def _cpu_model() -> str:
    with suppress(OSError), open("/proc/cpuinfo", encoding="utf-8", errors="replace") as lines:
        for line in lines:
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


async def _disks() -> list[Result]:
    mounts = await in_worker(_mounts)
    answering = await folders.online(mounts)  # a dead drive must not hold up the rest
    return await in_worker(_usage, [mount for mount in mounts if mount in answering])


def _mounts() -> list[str]:
    by_device: dict[str, str] = {}
    for partition in sorted(psutil.disk_partitions(), key=lambda each: len(each.mountpoint)):
        if partition.fstype not in _IMAGE_FILE_SYSTEMS:
            by_device.setdefault(partition.device, partition.mountpoint)
    # The root is not listed when it is no physical disk, as in a container.
    return list(dict.fromkeys([Path(sys.prefix).anchor, *by_device.values()]))[:_MOST_DISKS]


def _usage(mounts: list[str]) -> list[Result]:
    disks = []
    for mount in mounts:
        with suppress(OSError):
            usage = psutil.disk_usage(mount)
            disks.append({"mount": mount, "total_bytes": usage.total, "free_bytes": usage.free})
    return disks
