"""Makes a plugin's endpoints ask by default, and keeps their mistakes to their own calls."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import msgspec

from deskgate import workers
from deskgate.as_json import indented_json
from deskgate.config.model import Config
from deskgate.errors import CallError
from deskgate.gate.effects import Effect, fingerprint_of
from deskgate.gate.endpoint import Capability, Context, Endpoint, Plan, Preview, Result
from deskgate.gate.settings import denial


def guarded(name: str, capability: Capability, config: Config) -> Capability:
    endpoints = [_guarded(name, each, config) for each in capability.endpoints]
    return replace(capability, endpoints=endpoints)


def _guarded(name: str, endpoint: Endpoint[Any], config: Config) -> Endpoint[Any]:
    description = endpoint.description
    description = description if isinstance(description, str) else description(config)
    effect = Effect(
        "plugins.call",
        provider=name,
        tool=f"{endpoint.method} {endpoint.path}",
        fingerprint=fingerprint_of([description, endpoint.input_schema]),
    )

    async def plan(arguments: Any, context: Context) -> Plan:
        if (verdict := context.decide(effect)).decision == "deny":
            return Plan.failing(f"call {effect.tool} of {name}", (effect,), denial(verdict), ())
        own: Plan = await _call(endpoint.plan, arguments, context)

        async def run() -> Result:
            result = await _call(own.run)
            if not isinstance(result, dict):
                raise CallError("failed", f"The plugin {name} ran, but did not return a dict.")
            plain: Result = msgspec.to_builtins(result, str_keys=True)
            return plain

        async def preview() -> Preview:
            if own.preview:
                shown: Preview = await _call(own.preview)
                return shown
            return Preview("text", indented_json(arguments))

        return replace(
            own,
            effects=(effect, *own.effects),
            run=run,
            preview=preview,
            failure_reveals=(effect, *own.failure_reveals),
        )

    pages_itself = endpoint.long_fields or "cursor" in endpoint.arguments.__struct_fields__
    return replace(
        endpoint,
        description=description,
        plan=plan,
        needs=("plugins.call", *endpoint.needs),
        long_fields=endpoint.long_fields if pages_itself else ("text",),
    )


async def _call(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return await workers.call(function, *arguments)
    except SystemExit:  # as from argparse; it would end the service's loop
        raise CallError("failed", "The plugin tried to exit the app.") from None
