"""Admits calls, and answers each caller within the time it is willing to wait."""

import asyncio
from typing import Annotated, Any

from deskgate import limits
from deskgate.catalog import Invocation
from deskgate.config.model import Config, Decision
from deskgate.errors import CallError
from deskgate.gate import paging
from deskgate.gate.approvals import Approvals, Approver, Settlement
from deskgate.gate.arguments import CursorArguments, about, given_in, validate
from deskgate.gate.endpoint import Endpoint, Result
from deskgate.gate.passage import Passage
from deskgate.gate.policy import Verdict
from deskgate.gate.settings import Settings, denial
from deskgate.gate.tickets import Call, Tickets
from deskgate.history.log import CallLog, record_of, shown_arguments

_TIME_TO_FINISH_SECONDS = 3


class WaitArguments(CursorArguments, frozen=True):
    ticket: Annotated[str, about("From an approval_pending or running answer, or a cut result.")]


class Gate:
    def __init__(self, log: CallLog, approver: Approver | None) -> None:
        self.settings = Settings()
        self.approvals = Approvals(approver)
        self._log = log
        self._tickets = Tickets()
        self._unfinished: set[Call] = set()
        self._is_closing = False

    async def enter(self, endpoint: Endpoint[Any], invocation: Invocation) -> Result:
        """Handles a call to any endpoint."""
        record, caller = record_of(invocation), invocation.caller
        given = given_in(invocation)
        record.arguments = shown_arguments(given, endpoint.arguments, endpoint.contents)
        read = endpoint.read_arguments
        arguments = read(invocation) if read else validate(endpoint.arguments, given)
        by_person = invocation.by_person and not self._is_closing
        if not by_person:
            self.settings.check_not_paused()
        max_bytes = getattr(arguments, "max_bytes", limits.RESULT_BYTES)

        is_paged = endpoint.long_fields or endpoint.foreign_result
        if is_paged and (cursor := getattr(arguments, "cursor", None)):
            ticket, start = paging.read_cursor(cursor)
            call = self._tickets.find(caller, ticket)
            if not call.is_to(endpoint):
                raise paging.wrong_cursor()
            return await self._rejoin(call, invocation, start, max_bytes)
        if earlier := self._tickets.repeated(caller, endpoint, arguments):
            return await self._rejoin(earlier, invocation, 0, max_bytes)

        self._tickets.check_room(caller)
        call = Call(endpoint, arguments, caller, record)
        self._log.hand_over(invocation)
        passage = Passage(call, self.settings, self.approvals, self._log, by_person)
        call.task = asyncio.create_task(passage.complete())
        self._unfinished.add(call)
        call.task.add_done_callback(lambda _: self._note_finished(call))
        await self._hold(call, invocation)
        return self._collect(call, 0, max_bytes)

    async def wait(self, invocation: Invocation) -> Result:
        """Handles /calls/wait."""
        arguments = validate(WaitArguments, given_in(invocation))
        self.settings.check_not_paused()
        call = self._tickets.find(invocation.caller, arguments.ticket)
        ticket, start = paging.read_cursor(arguments.cursor or f"{call.ticket}.0")
        if ticket != call.ticket:
            raise paging.wrong_cursor()
        return await self._rejoin(call, invocation, start, arguments.max_bytes)

    def apply(self, config: Config) -> None:
        """Put a config in force, and end what waits for something that it no longer permits."""
        for caller in self.settings.change_config(config):
            self.dismiss(caller)
        for prompt_id, verdict in self.prompts_decided("deny").items():
            self.approvals.settle(prompt_id, Settlement(verdict))

    def dismiss(self, caller: str) -> None:
        """End its calls, tickets and grants, which must not pass to the next of that name."""
        for call in self._unfinished:
            if call.caller == caller:
                _withdraw(call)
                if call.prompt_id is not None:
                    self.approvals.close(call.prompt_id)
        self._tickets.forget_those_of(caller)
        for rule in [each for each in self.settings.grants() if each.caller == caller]:
            self.settings.revoke(rule)

    def prompts_decided(self, decision: Decision) -> dict[int, Verdict]:
        """The open prompts to which the settings now give this decision."""
        verdicts = {
            prompt.id: self.settings.context(prompt.question.caller).decide(
                *prompt.question.effects
            )
            for prompt in self.approvals.prompts
        }
        return {at: verdict for at, verdict in verdicts.items() if verdict.decision == decision}

    async def close(self) -> None:
        """Withdraw what has not started, and give changes under way a moment to finish."""
        self.settings.paused = self._is_closing = True
        tasks = [call.task for call in self._unfinished]
        for call in self._unfinished:
            _withdraw(call)
        if tasks:
            await asyncio.wait(tasks, timeout=_TIME_TO_FINISH_SECONDS)

    async def _rejoin(self, call: Call, via: Invocation, start: int, max_bytes: int) -> Result:
        record = record_of(via)
        record.summary = f"{'continue' if start else 'wait for'}: {call.record.summary}"
        record.decision, record.decided_by = "allow", "its ticket"
        await self._hold(call, via)
        # A read that has been denied since is not handed out from memory either.
        verdict = self.settings.context(call.caller).decide(*call.effects)
        if verdict.decision == "deny" and call.endpoint.method == "GET":
            call.collected = True
            record.decision, record.decided_by = verdict
            raise denial(verdict)
        return self._collect(call, start, max_bytes)

    async def _hold(self, call: Call, via: Invocation) -> None:
        """Wait for the call to finish, or answer with a ticket when time is up."""
        call.waiters.append(via)
        self._note_waiters(call)
        try:
            await asyncio.sleep(0)  # time enough for most calls, which then need no timer
            if not call.task.done():
                await asyncio.wait([call.task], timeout=via.hold_seconds)
        except asyncio.CancelledError:
            if call.ticket is None:  # nobody could ever come back for it
                _withdraw(call)
            raise
        finally:
            call.waiters[:] = [each for each in call.waiters if each is not via]
            self._note_waiters(call)
        if call.task.done():
            return
        ticket = self._tickets.issue(call)
        resume = f'Call POST /calls/wait (the tool calls_wait) with ticket "{ticket}"'
        if call.prompt_id is None:
            message = f"The call is still running. {resume} for its result."
            raise CallError("running", message, ticket=ticket)
        message = f"The person has not answered yet. {resume}; it runs only while you wait."
        raise CallError("approval_pending", message, ticket=ticket)

    def _collect(self, call: Call, start: int, max_bytes: int) -> Result:
        call.collected = True
        if call.task.cancelled():
            raise CallError("offline", "Deskgate stopped serving this caller. Nothing was done.")
        outcome = call.task.result()
        if isinstance(outcome, paging.LongError):
            page = self._page(call, outcome.said, start, max_bytes)
            if start == 0:
                raise outcome.beginning_with(page)
            return page
        if isinstance(outcome, CallError):
            raise outcome
        if isinstance(outcome, paging.Paged):
            return self._page(call, outcome, start, max_bytes)
        return outcome

    def _page(self, call: Call, outcome: paging.Paged, start: int, max_bytes: int) -> Result:
        page, rest = outcome.page(start, max_bytes)
        if rest is not None:
            ticket = self._tickets.issue(call)
            self._tickets.keep(call)
            page["next"] = paging.cursor_for(ticket, rest)
            if call.endpoint.method != "GET" or not hasattr(call.arguments, "cursor"):
                page["ticket"] = ticket
        return page

    def _note_waiters(self, call: Call) -> None:
        if call.waiters and call.caller_returned:
            call.caller_returned.set()
        if call.prompt_id is not None:
            self.approvals.note_caller_waiting(call.prompt_id, bool(call.waiters))

    def _note_finished(self, call: Call) -> None:
        self._unfinished.discard(call)
        if call.task.cancelled():
            self._log.finish(call.record, "cancelled")


def _withdraw(call: Call) -> None:
    # A change that has started runs to its end, so that the history says what became of it.
    if not call.started or call.endpoint.method == "GET" or call.endpoint.cancellable:
        call.task.cancel()
