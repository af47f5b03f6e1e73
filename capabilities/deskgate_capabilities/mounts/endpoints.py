"""What one mount offers, declared as endpoints."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from deskgate.as_json import indented_json, json_text
from deskgate.catalog import Method
from deskgate.config.model import Config
from deskgate.errors import CallError
from deskgate.gate import policy
from deskgate.gate.arguments import Arguments, CursorArguments, about
from deskgate.gate.effects import Effect, fingerprint_of
from deskgate.gate.endpoint import Context, Endpoint, Plan, Preview, Result
from deskgate.gate.paging import LongError
from deskgate.text import shortened
from deskgate_capabilities.mounts import results
from deskgate_capabilities.mounts.arguments import ForeignArguments, read_arguments
from deskgate_capabilities.mounts.link import Link
from deskgate_capabilities.mounts.listing import Kind, Offer
from deskgate_capabilities.mounts.names import segments
from deskgate_capabilities.processes.masking import masked

if TYPE_CHECKING:
    from deskgate_capabilities.mounts.connection import Connection

SKILL = """\
# Mounted MCP servers

The person's other MCP servers are under `/mcp/MOUNT`. Search the paths for `/mcp/` to find them.

- `POST /mcp/MOUNT/TOOL` calls a tool with its own arguments.
- `GET /mcp/MOUNT/instructions` is the server's advice. `GET /mcp/MOUNT/resources` lists its
  resources, and `GET /mcp/MOUNT/resource` reads the one at `uri`.
- `GET /mcp/MOUNT/NAME/prompt.md` gets a prompt.

A result has `text`, `image`, `structured` and `content` (other blocks), as far as the server sent
them. If it also has `next`, get the rest from `/calls/wait` with its `ticket` and `cursor`, or from
the same GET with `cursor`. A value larger than a page comes in `piece`: join the `json` of the
pieces, or pass a larger `max_bytes`.

After `offline`, a call that was under way may have taken effect. Check before repeating it.
"""

# What rules call the requests that are no tool.
_LIST, _READ, _INSTRUCTIONS = "resources/list", "resources/read", "server/instructions"

Run = Callable[["Connection"], Awaitable[Result]]


class ResourceArguments(CursorArguments, frozen=True):
    uri: Annotated[str, about("From the list of resources, or a template filled in.")]


class MountEndpoints:
    def __init__(self, link: Link, segment: str, config: Config) -> None:
        self._link, self._name, self._config = link, link.name, config
        self._root = f"/mcp/{segment}"

    def all(self) -> Iterator[Endpoint[Any]]:
        listing, name = self._link.listing, self._name
        for kind, offers in listing.offers.items():
            for own_name, segment in segments(offers).items():
                yield self._foreign(kind, offers[own_name], segment)
        if listing.has_resources:
            about = f"List the resources and resource templates of {name}."
            yield self._own("resources", about, _LIST, CursorArguments, self._plan_list)
            about = f"Read a resource of {name}."
            yield self._own("resource", about, _READ, ResourceArguments, self._plan_read)
        if listing.instructions:
            about = f"Read how {name} says it should be used."
            plan = self._plan_instructions
            yield self._own("instructions", about, _INSTRUCTIONS, CursorArguments, plan)
        # Until it has connected nobody knows its paths, and a caller should still learn why not.
        rest: list[tuple[Method, str]] = [("POST", ""), ("GET", ""), ("GET", "/prompt.md")]
        for method, leaf in rest:
            yield Endpoint(
                method,
                f"{self._root}/:name{leaf}",
                "",
                Arguments,
                self._plan_unknown,
                available=False,
                direct=False,
                read_arguments=lambda _: Arguments(),
            )

    def _foreign(self, kind: Kind, offer: Offer, segment: str) -> Endpoint[Any]:
        return Endpoint(
            "POST" if kind == "tool" else "GET",
            f"{self._root}/{segment}" + ("" if kind == "tool" else "/prompt.md"),
            offer.description or f"The {kind} {offer.name} of {self._name}.",
            ForeignArguments,
            partial(self._plan_tool if kind == "tool" else self._plan_prompt, offer.name),
            contents=ForeignArguments.__struct_fields__,
            foreign_result=True,
            available=self._is_open(_rule_name(kind, offer.name)),
            direct=self._link.mount.direct,
            cancellable=True,
            schema=offer.schema,
            read_arguments=partial(read_arguments, offer.schema),
        )

    def _own(
        self, leaf: str, description: str, tool: str, arguments: type[Arguments], plan: Any
    ) -> Endpoint[Any]:
        return Endpoint(
            "GET",
            f"{self._root}/{leaf}",
            description,
            arguments,
            plan,
            contents=("uri",),
            foreign_result=True,
            available=self._is_open(tool),
            direct=self._link.mount.direct,
        )

    async def _plan_tool(self, name: str, arguments: ForeignArguments, context: Context) -> Plan:
        async def run(connection: "Connection") -> Result:
            answer = await connection.call_tool(name, arguments.values, context.report)
            if answer.get("isError"):
                said = connection.secrets.within(await results.of_tool(answer))
                raise LongError(f"{shortened(name)} of {self._name} reported an error.", said)
            return await results.of_tool(answer)

        return self._plan_foreign("tool", name, "call", arguments, run)

    async def _plan_prompt(self, name: str, arguments: ForeignArguments, _: Context) -> Plan:
        async def run(connection: "Connection") -> Result:
            texts = {
                key: value if isinstance(value, str) else json_text(value)
                for key, value in arguments.values.items()
                if value is not None
            }
            return results.of_prompt(await connection.get_prompt(name, texts))

        return self._plan_foreign("prompt", name, "get the prompt", arguments, run)

    async def _plan_list(self, _: CursorArguments, __: Context) -> Plan:
        async def run(connection: "Connection") -> Result:
            return await connection.list_resources()

        return self._plan("list the resources", _LIST, run)

    async def _plan_read(self, arguments: ResourceArguments, _: Context) -> Plan:
        async def run(connection: "Connection") -> Result:
            return await results.of_resource(await connection.read_resource(arguments.uri))

        doing = f"read {masked(shortened(arguments.uri))}"
        return self._plan(doing, _READ, run, preview=lambda: Preview("text", arguments.uri))

    async def _plan_instructions(self, _: CursorArguments, __: Context) -> Plan:
        async def run(_: "Connection") -> Result:
            return {"text": self._link.listing.instructions}

        return self._plan("read the instructions", _INSTRUCTIONS, run)

    async def _plan_unknown(self, _: Arguments, __: Context) -> Plan:
        unknown = CallError("not_found", f"{self._name} has no such path. List the paths on offer.")
        effects = (Effect("mounts.call", provider=self._name),)
        return Plan.failing(f"call {self._name}", effects, self._link.offline() or unknown, ())

    def _plan_foreign(
        self, kind: Kind, name: str, verb: str, arguments: ForeignArguments, run: Run
    ) -> Plan:
        """From the definition as it is now, which may not be the one that was declared."""
        offer = self._link.listing.offers[kind].get(name)

        async def run_if_unchanged(connection: "Connection") -> Result:
            if offer is None or self._link.listing.offers[kind].get(name) != offer:
                message = f"The {kind} has changed, so nothing was done. List the paths again."
                raise CallError("conflict", message)
            return await run(connection)

        return self._plan(
            f"{verb} {shortened(name)}",
            _rule_name(kind, name),
            run_if_unchanged,
            definition=offer and (kind, offer.description, offer.schema, offer.output_schema),
            preview=partial(_preview, self._name, offer, arguments),
        )

    def _plan(
        self,
        doing: str,
        tool: str,
        run: Run,
        definition: object = None,
        preview: Callable[[], Preview] | None = None,
    ) -> Plan:
        link, mount = self._link, self._link.mount
        summary = f"{doing} of {self._name}"
        fingerprint = fingerprint_of([mount.command, mount.args, mount.cwd, mount.url, definition])
        effects = (Effect("mounts.call", provider=self._name, tool=tool, fingerprint=fingerprint),)
        if offline := link.offline():
            return Plan.failing(summary, effects, offline, reveals=())

        async def run_connected() -> Result:
            return await run(await link.connection())

        return Plan(summary, effects, run_connected, preview)

    def _is_open(self, tool: str) -> bool:
        effect = Effect("mounts.call", provider=self._name, tool=tool)
        return policy.decide(self._config, (), "", [effect]).decision != "deny"


def _rule_name(kind: Kind, name: str) -> str:
    return name if kind == "tool" else f"prompts/{name}"


def _preview(mount: str, offer: Offer | None, arguments: ForeignArguments) -> Preview:
    """The arguments come first, and the server's words are marked, so none can pose as them."""
    values = indented_json(arguments.values)
    parts = [f"Arguments: {values}" if arguments.values else "No arguments."]
    if offer and offer.read_only:
        parts.append(f"{mount} claims that this only reads. Deskgate cannot check that.")
    if offer and offer.description:
        quoted = "\n".join(f"> {line}" for line in offer.description.splitlines())
        parts.append(f"{mount} describes it so:\n{quoted}")
    return Preview("text", "\n\n".join(parts))
