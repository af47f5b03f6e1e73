"""Writes docs/endpoints.md from the endpoints' declarations: python -m tests.endpoints_page"""

import asyncio
import itertools
import json
import tempfile
from dataclasses import replace
from pathlib import Path

from deskgate.hub.mcp_shapes import name_of
from deskgate_capabilities.builtin import builtin_capabilities
from tests.support.gate import running

PAGE = Path(__file__).parents[1] / "docs/endpoints.md"
COMMAND = ".venv/bin/python -m tests.endpoints_page"

INTRODUCTION = f"""\
# Endpoints

Every built-in endpoint, as agents are told of it, with a folder named `projects` exposed.
`deskgate catalog` lists those that your config and desktop leave open. Pass arguments by name, in
the query or the body. [Connecting agents](agents.md) covers tickets, errors and limits.

This page is generated from the declarations: `{COMMAND}`
"""
PAGING = ("max_bytes", "cursor")  # the same everywhere, so they come last
BOUNDS = {
    "minimum": "≥ {:,}",
    "exclusiveMinimum": "> {:,}",
    "maximum": "≤ {:,}",
    "exclusiveMaximum": "< {:,}",
    "minLength": "length ≥ {:,}",
    "maxLength": "length ≤ {:,}",
    "minItems": "length ≥ {:,}",
    "maxItems": "length ≤ {:,}",
}


def everything(locations):
    """The capabilities, whatever this machine can do."""
    return [
        replace(each, endpoints=[replace(one, available=True) for one in each.endpoints])
        for each in builtin_capabilities(locations, None)
    ]


async def render():
    with tempfile.TemporaryDirectory() as home:
        config = f"[folders.projects]\npath = '{Path(home, 'projects')}'"
        async with running(Path(home, "deskgate"), everything, config) as harness:
            described = harness.service.catalog.describe()
            needs = {each.path: each.needs for each in harness.service.endpoints}
    order = [*needs, "/calls/wait"]
    endpoints = [each for each in described if each.type == "endpoint"]
    endpoints.sort(key=lambda each: order.index(each.path))
    blocks = [INTRODUCTION.rstrip()]
    groups = itertools.groupby(endpoints, key=lambda each: each.path.split("/")[1])
    groups = {name: list(members) for name, members in groups}
    blocks.append(table(("Group", "Endpoints"), map(index_row, groups.items())))
    for name, members in groups.items():
        blocks.append(f"## {name.capitalize()}")
        for endpoint in members:
            blocks += section(endpoint, needs.get(endpoint.path))
    documents = [
        (f"`{each.path}`", each.type, each.description)
        for each in described
        if each.type != "endpoint"
    ]
    blocks += ["## Skills and prompts", table(("Path", "Kind", "About"), sorted(documents))]
    return "\n\n".join(blocks) + "\n"


def index_row(group):
    name, members = group
    links = (
        f"[{each.path.split('/')[-1]}](#{each.method.lower()}-{each.path.replace('/', '')})"
        for each in members
    )
    return f"`/{name}`", ", ".join(links)


def section(endpoint, needs):
    facts = f"MCP tool `{name_of(endpoint)}`."
    if needs:
        facts += f" Needs {' and '.join(f'`{each}`' for each in needs)}."
    rows = list(argument_rows(endpoint.input_schema))
    arguments = table(("Argument", "Type", "Default", "About"), rows) if rows else "No arguments."
    return [f"### {endpoint.method} {endpoint.path}", endpoint.description, facts, arguments]


def argument_rows(schema, prefix=""):
    properties = schema.get("properties", {})
    for name in sorted(properties, key=lambda name: name in PAGING):
        each = properties[name]
        default = f"`{json.dumps(each['default'])}`" if "default" in each else ""
        default = "required" if name in schema.get("required", ()) else default
        bounds = [
            words.format(each[key]).removesuffix(".0")
            for key, words in BOUNDS.items()
            if key in each
        ]
        kind = ", ".join([type_of(each), *bounds])
        yield f"`{prefix}{name}`", kind, default, each.get("description", "")
        yield from argument_rows(each.get("items", {}), f"{prefix}{name}[].")


def type_of(schema):
    if "enum" in schema:
        return ", ".join(f"`{each}`" for each in schema["enum"])
    if schema.get("items"):
        return f"list of {type_of(schema['items'])}s"
    if values := schema.get("additionalProperties"):
        return f"object of {type_of(values)}s"
    return schema["type"]


def table(heading, rows):
    def line(cells):
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([line(heading), "|---" * len(heading) + "|", *map(line, rows)])


if __name__ == "__main__":
    PAGE.write_text(asyncio.run(render()), encoding="utf-8", newline="\n")
