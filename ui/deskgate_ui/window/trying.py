"""Sends a real call through the gate, for "Try it"."""

from typing import Any

from deskgate.catalog import Invocation
from deskgate.service import Service


async def try_call(service: Service, method: str, path: str, arguments: dict[str, Any]) -> Any:
    """As the command line, so it is logged and decided like any other call, and may ask."""
    return await service.catalog.invoke(Invocation(method, path, body=arguments, caller="cli"))
