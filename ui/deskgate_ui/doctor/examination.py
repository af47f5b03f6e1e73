"""Runs the checks side by side, each against a deadline."""

import asyncio
from collections.abc import Awaitable, Callable

from deskgate import workers
from deskgate.errors import DeskgateError
from deskgate_ui.doctor import desktop, disk, entries, providers, servers
from deskgate_ui.doctor.finding import Finding
from deskgate_ui.doctor.instance import Instance, check_app, check_config

_Check = Callable[[Instance], list[Finding] | Awaitable[list[Finding]]]

PATIENCE_SECONDS = 15  # beyond each check's own deadlines, which know a better remedy

_CHECKS: dict[str, _Check] = {
    "keyring": servers.check_keyring,
    "tray": desktop.check_tray,
    "clipboard": desktop.check_clipboard,
    "sandbox": desktop.check_sandbox,
    "history": disk.check_history,
    "folder": disk.check_folders,
    "server": servers.check_servers,
    "mount": providers.check_mounts,
    "plugin": providers.check_plugins,
    "hub": providers.check_hub,
    "host": entries.check_hosts,
    "login": entries.check_login,
}


async def examine(instance: Instance) -> dict[str, list[Finding]]:
    """The findings of each check. One that gave up may leave a worker thread stuck."""
    # These two come first and in this order, since they fill in `instance` for the others.
    first = {"app": await _run(check_app, instance), "config": await _run(check_config, instance)}
    rest = await asyncio.gather(*(_run(check, instance) for check in _CHECKS.values()))
    return first | dict(zip(_CHECKS, rest, strict=True))


async def _run(check: _Check, instance: Instance) -> list[Finding]:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await workers.call(check, instance)
    except TimeoutError:
        remedy = "Look for a network drive or a program that has stopped answering."
        return [Finding("failure", f"No answer within {PATIENCE_SECONDS} seconds.", remedy)]
    except DeskgateError as error:
        return [Finding.of_message("failure", error)]
    except Exception as error:  # the other checks are still worth having
        detail = f"The check failed with {type(error).__name__}: {error}"
        return [Finding("failure", detail, "If that names no cause, report it as a bug.")]
