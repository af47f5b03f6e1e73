"""Puts capabilities in the catalog, behind the gate, as far as the config allows."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from deskgate.catalog import Catalog, Invocation
from deskgate.gate.arguments import given_in, schema_of
from deskgate.gate.endpoint import Capability, Endpoint, Result
from deskgate.gate.gate import Gate, WaitArguments

log = logging.getLogger(__name__)

WAIT = "/calls/wait"


@dataclass(frozen=True, kw_only=True)
class Forwarding(Capability):
    """Its calls can end with someone else's ticket, which our /calls/wait then honours too."""

    has_ticket: Callable[[str, str], bool]  # of a caller and a ticket
    wait: Endpoint[WaitArguments]


def offer(catalog: Catalog, gate: Gate, capabilities: Sequence[Capability]) -> None:
    """What is left out still answers, so that a caller with an old list learns why."""
    config = gate.settings.config
    for earlier in catalog.describe(unlisted_too=True):
        catalog.unexpose(earlier.path)
    for capability in capabilities:
        for endpoint in capability.endpoints:
            try:
                _expose(catalog, gate, endpoint)
            except Exception as error:  # mounts and plugins write these, and one must cost no other
                log.warning("Left %.200r out of the catalog: %.200r", endpoint.path, error)
        offered = [endpoint.is_offered(config) for endpoint in capability.endpoints]
        for path, text in capability.documents.items():
            catalog.expose(path, text, listed=any(offered) or not offered)
    catalog.expose(
        WAIT,
        partial(_wait, gate, [each for each in capabilities if isinstance(each, Forwarding)]),
        method="POST",
        description="Get the result of a call that answered approval_pending or running, "
        "or the rest of a cut result that came with a ticket.",
        input_schema=schema_of(WaitArguments),
    )


def _expose(catalog: Catalog, gate: Gate, endpoint: Endpoint[Any]) -> None:
    config, description = gate.settings.config, endpoint.description
    catalog.expose(
        endpoint.path,
        partial(gate.enter, endpoint),
        method=endpoint.method,
        description=description if isinstance(description, str) else description(config),
        input_schema=endpoint.input_schema,
        listed=endpoint.is_offered(config),
    )


async def _wait(gate: Gate, forwarding: Sequence[Forwarding], invocation: Invocation) -> Result:
    ticket = str(given_in(invocation).get("ticket"))
    for each in forwarding:
        if each.has_ticket(invocation.caller, ticket):
            return await gate.enter(each.wait, invocation)
    return await gate.wait(invocation)
