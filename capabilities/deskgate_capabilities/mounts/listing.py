"""What a server offers, in terms that need no SDK."""

from typing import Any, Literal

import msgspec

from deskgate.as_json import json_size

Json = dict[str, Any]
Kind = Literal["tool", "prompt"]

MOST_OFFERS = 1000  # of a kind
LARGEST_OFFER_BYTES = 128 * 1024
LARGEST_LISTING_BYTES = 2 * 1024 * 1024  # the whole catalog must fit one message


class Offer(msgspec.Struct, frozen=True):
    """A tool or a prompt."""

    name: str
    description: str
    schema: Json
    output_schema: Json | None = None
    read_only: bool = False  # the server's own claim


class Listing(msgspec.Struct, frozen=True):
    offers: dict[Kind, dict[str, Offer]] = msgspec.field(
        default_factory=lambda: {"tool": {}, "prompt": {}}
    )
    has_resources: bool = False
    instructions: str = ""
    left_out: tuple[str, ...] = ()  # each completes "Left out: …"


def listing_of(
    tools: list[Json], prompts: list[Json], has_resources: bool, instructions: str, bad: list[str]
) -> Listing:
    """From lists in MCP's own shapes. `bad` names what has been left out of them already."""
    found: dict[Kind, list[Offer]] = {
        "tool": [_tool(each) for each in tools],
        "prompt": [_prompt(each) for each in prompts],
    }
    kept: dict[Kind, dict[str, Offer]] = {"tool": {}, "prompt": {}}
    left_out, room = list(bad), LARGEST_LISTING_BYTES
    for kind, offers in found.items():
        for offer in offers:
            size = json_size(offer)
            if offer.name in kept[kind]:
                left_out.append(f"{offer.name} (listed twice)")
            elif size > LARGEST_OFFER_BYTES:
                left_out.append(f"{offer.name} (its definition is too large)")
            elif size > room or len(kept[kind]) == MOST_OFFERS:
                left_out.append(f"{offer.name} (the list is too long)")
            else:
                kept[kind][offer.name] = offer
                room -= size
    return Listing(kept, has_resources, instructions, tuple(left_out))


def _tool(tool: Json) -> Offer:
    return Offer(
        tool["name"],
        tool.get("description") or tool.get("title", ""),
        tool["inputSchema"],
        tool.get("outputSchema"),
        read_only=tool.get("annotations", {}).get("readOnlyHint", False),
    )


def _prompt(prompt: Json) -> Offer:
    arguments = prompt.get("arguments", [])
    properties = {
        each["name"]: {"type": "string"} | {k: each[k] for k in ("description",) if k in each}
        for each in arguments
    }
    schema: Json = {"type": "object", "properties": properties}
    if required := [each["name"] for each in arguments if each.get("required")]:
        schema["required"] = required
    return Offer(prompt["name"], prompt.get("description") or prompt.get("title", ""), schema)
