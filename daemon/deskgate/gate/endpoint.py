"""How a capability declares what it offers."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, Self, TypeVar

from deskgate.catalog import Invocation, Method, Progress
from deskgate.config.model import Action, Config, Rule
from deskgate.errors import CallError
from deskgate.gate import policy
from deskgate.gate.arguments import Arguments, schema_of
from deskgate.gate.effects import Effect
from deskgate.listeners import Listeners

A = TypeVar("A", bound=Arguments)
Result = dict[str, Any]


class Preview(NamedTuple):
    """The evidence in a prompt, raw. Whatever shows it makes control characters visible."""

    kind: Literal["text", "diff"]
    text: str
    image: bytes | None = None  # PNG or JPEG, shown with the text as its caption


def unheard(_progress: Progress) -> None:
    pass


class Context(NamedTuple):
    """What a plan may know of its call."""

    config: Config
    caller: str
    grants: Sequence[Rule] = ()
    call_id: int = 0  # of the call's record in the history
    # Tells whoever is waiting for the call. On the event loop only.
    report: Callable[[Progress], None] = unheard

    def decide(self, *effects: Effect) -> policy.Verdict:
        return policy.decide(self.config, self.grants, self.caller, effects)


@dataclass(frozen=True)
class Plan:
    """A call worked out, with nothing changed yet.

    Like an endpoint's `plan`, `run` and `preview` run on the event loop if they are `async def`,
    and in a worker thread otherwise.
    """

    summary: str  # completes "… wants to": "write projects/notes.md"; kept in the history
    effects: tuple[Effect, ...]
    run: Callable[[], Result | Awaitable[Result]]
    preview: Callable[[], Preview | Awaitable[Preview]] | None = None
    warning: str = ""  # stands out in the prompt
    # After an approval the call is planned again, and refused if its effects or this differ.
    target: object = None
    failure: CallError | None = None
    failure_reveals: tuple[Effect, ...] = ()

    @classmethod
    def failing(
        cls,
        summary: str,
        effects: tuple[Effect, ...],
        failure: CallError,
        reveals: tuple[Effect, ...],
    ) -> Self:
        """A call that cannot work for a reason that is itself worth protecting.

        The caller hears `failure` at once if it is allowed `reveals`, and otherwise only once
        the person has approved.
        """

        async def fail() -> Result:
            raise failure

        return cls(summary, effects, fail, failure=failure, failure_reveals=reveals)


@dataclass(frozen=True)
class Endpoint(Generic[A]):
    method: Method  # anything but GET is a change, and is in the history before it runs
    path: str
    description: str | Callable[[Config], str]
    arguments: type[A]
    plan: Callable[[A, Context], Plan | Awaitable[Plan]]
    needs: tuple[Action, ...] = ()  # left out of the catalog when one is denied to everyone
    contents: tuple[str, ...] = ()  # arguments that the history keeps only as sizes
    # Text or list fields, one to a result, that the gate cuts at `max_bytes` and keeps for paging.
    # An endpoint that can continue from a cursor of its own leaves this out.
    long_fields: tuple[str, ...] = ()
    foreign_result: bool = False  # someone else shapes it, so any field may be long: all are paged
    destructive: bool = True  # of a change; MCP hosts word their own prompts by it
    available: bool = True  # False: cannot work on this machine, so left out of the catalog
    direct: bool = True  # False: MCP hosts reach it through the bridge tools only
    cancellable: bool = False  # a change that its caller may still cancel once it has started
    # For arguments that someone else defines: their schema, and how a call becomes `arguments`.
    schema: dict[str, Any] | None = None
    read_arguments: Callable[[Invocation], A] | None = None

    @property
    def input_schema(self) -> dict[str, Any]:
        return self.schema or schema_of(self.arguments)

    def is_offered(self, config: Config) -> bool:
        return self.available and all(policy.is_open(config, action) for action in self.needs)


@dataclass(frozen=True)
class Capability:
    endpoints: Sequence[Endpoint[Any]] = ()
    # Skills and prompts by path. Servers publish them, so they say nothing of this machine.
    documents: dict[str, str] = field(default_factory=dict)
    # Blocking. `start` finishes before the first call is taken.
    start: Callable[[], None] | None = None
    stop: Callable[[], None] | None = None
    # For what the person must hear while no call is being answered. Otherwise a result's
    # `notice` field does the same.
    notices: Listeners[str] = field(default_factory=Listeners)
    # What the window shows of the capability's state. No door leads to it.
    overview: object = None
