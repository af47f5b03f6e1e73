"""POST /desktop/notify."""

import asyncio
from typing import Annotated

from deskgate.errors import CallError
from deskgate.gate.arguments import Arguments, about
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Context, Endpoint, Plan, Preview, Result
from deskgate.text import visible
from deskgate_capabilities.desktop.notifiers import Notifier, not_shown
from deskgate_capabilities.desktop.rate_limit import RateLimit
from deskgate_capabilities.desktop.session import Unavailable, required

PER_MINUTE = 6
_PATIENCE_SECONDS = 5


class NotifyArguments(Arguments, frozen=True):
    text: Annotated[str, about("Plain text.", max_length=1000)]
    title: Annotated[str, about("Shown after your name.", max_length=100)] = ""


def notify_endpoint(notifier: Notifier | Unavailable) -> Endpoint[NotifyArguments]:
    rate_limit = RateLimit("notifications", PER_MINUTE)

    async def plan(arguments: NotifyArguments, context: Context) -> Plan:
        notify = required(notifier)
        if not arguments.text.strip():
            raise CallError("invalid", "The text is empty. Say what the person should know.")
        # The caller comes first, where a long title cannot push it out of sight.
        title = visible(f"{context.caller} says: {arguments.title}".rstrip())
        text = visible(arguments.text.replace("\r\n", "\n"), multiline=True)

        async def preview() -> Preview:
            return Preview("text", f"{title}\n{text}")

        async def run() -> Result:
            rate_limit.take(context.caller)
            try:
                await asyncio.wait_for(notify(title, text), _PATIENCE_SECONDS)
            except TimeoutError:
                raise not_shown("The desktop's notification service does not answer.") from None
            return {"sent": True}

        return Plan("show a notification", (Effect("desktop.notify"),), run, preview)

    return Endpoint(
        "POST",
        "/desktop/notify",
        "Show the person a desktop notification, as when long work ends or needs them.",
        NotifyArguments,
        plan,
        needs=("desktop.notify",),
        contents=("text", "title"),
        destructive=False,
        available=not isinstance(notifier, Unavailable),
    )
