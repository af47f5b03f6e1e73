"""POST /desktop/open."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from deskgate.errors import CallError
from deskgate.gate.arguments import Arguments, about
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Context, Endpoint, Plan, Preview, Result
from deskgate.locations import Locations
from deskgate.workers import in_worker
from deskgate_capabilities.desktop import documents
from deskgate_capabilities.desktop.addresses import web_address
from deskgate_capabilities.desktop.openers import Opener
from deskgate_capabilities.desktop.rate_limit import RateLimit
from deskgate_capabilities.desktop.session import Unavailable, required
from deskgate_capabilities.desktop.shown_file import ShownFile
from deskgate_capabilities.files.guard import Guard, Place

PER_MINUTE = 10
_LONGEST_PLAIN_ADDRESS = 120
_OPENING = Effect("desktop.open")

Launch = Callable[[Callable[[], str]], Awaitable[None]]


class OpenArguments(Arguments, frozen=True):
    url: Annotated[str, about("http or https.", max_length=8000)] | None = None
    path: Annotated[str, about("A document in an exposed folder.")] | None = None


def open_endpoint(locations: Locations, opener: Opener | Unavailable) -> Endpoint[OpenArguments]:
    rate_limit = RateLimit("opened pages and documents", PER_MINUTE)

    def plan(arguments: OpenArguments, context: Context) -> Plan:
        open_target = required(opener)

        async def launch(checked_target: Callable[[], str]) -> None:
            rate_limit.take(context.caller)
            await in_worker(lambda: open_target(checked_target()))

        if arguments.url is not None and arguments.path is None:
            return _plan_address(arguments.url, launch)
        if arguments.path is not None and arguments.url is None:
            return _plan_document(Guard(locations, context).resolve(arguments.path), launch)
        raise CallError("invalid", "Give either url or path.")

    return Endpoint(
        "POST",
        "/desktop/open",
        "Open a web page or a document on the person's screen. Never runs a program or script.",
        OpenArguments,
        plan,
        needs=("desktop.open",),
        contents=("url",),  # its path and query can hold credentials
        destructive=False,
        available=not isinstance(opener, Unavailable),
    )


def _plan_address(url: str, launch: Launch) -> Plan:
    address = web_address(url)

    async def preview() -> Preview:
        return Preview("text", address.url)

    async def run() -> Result:
        await launch(lambda: address.url)
        return {"opened": address.url}

    carries_data = "?" in address.url or len(address.url) > _LONGEST_PLAIN_ADDRESS
    warning = "The site receives everything in this address." if carries_data else ""
    return Plan(f"open a page on {address.site} in the browser", (_OPENING,), run, preview, warning)


def _plan_document(place: Place, launch: Launch) -> Plan:
    summary = f"open {place.label} in its usual program"
    reading = place.effect("files.read")
    try:
        shown = ShownFile(place)
        with shown.open() as file:
            documents.check(place.name, file)
    except CallError as error:
        return Plan.failing(summary, (_OPENING, reading), error, (reading,))

    def unchanged_path() -> str:
        with shown.open():
            return place.path

    async def preview() -> Preview:
        return Preview("text", f"{place.label}, {shown.size}")

    async def run() -> Result:
        await launch(unchanged_path)
        return {"opened": place.label}

    return Plan(summary, (_OPENING, reading), run, preview, target=shown.version)
