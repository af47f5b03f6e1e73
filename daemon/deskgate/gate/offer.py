"""Puts capabilities in the catalog, behind the gate, as far as the config allows."""

from collections.abc import Sequence
from functools import partial

from deskgate.catalog import Catalog
from deskgate.gate.arguments import schema_of
from deskgate.gate.endpoint import Capability
from deskgate.gate.gate import Gate, WaitArguments


def offer(catalog: Catalog, gate: Gate, capabilities: Sequence[Capability]) -> None:
    """What is left out still answers, so that a caller with an old list learns why."""
    config = gate.settings.config
    for earlier in catalog.describe(unlisted_too=True):
        catalog.unexpose(earlier.path)
    for capability in capabilities:
        for endpoint in capability.endpoints:
            description = endpoint.description
            catalog.expose(
                endpoint.path,
                partial(gate.enter, endpoint),
                method=endpoint.method,
                description=description if isinstance(description, str) else description(config),
                input_schema=endpoint.input_schema,
                listed=endpoint.is_offered(config),
            )
        offered = [endpoint.is_offered(config) for endpoint in capability.endpoints]
        for path, text in capability.documents.items():
            catalog.expose(path, text, listed=any(offered) or not offered)
    catalog.expose(
        "/calls/wait",
        gate.wait,
        method="POST",
        description="Get the result of a call that answered approval_pending or running, "
        "or the rest of a cut result that came with a ticket.",
        input_schema=schema_of(WaitArguments),
    )
