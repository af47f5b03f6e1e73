"""One call's way through the gate: plan, decide, ask, check again, run."""

import asyncio
import inspect
import logging
import time
from collections.abc import Callable
from dataclasses import replace
from typing import cast

from deskgate import workers
from deskgate.errors import CallError
from deskgate.gate.approvals import Approvals, Question
from deskgate.gate.effects import RISK_WARNINGS
from deskgate.gate.endpoint import Context, Plan, Preview, Result
from deskgate.gate.paging import ForeignResult, LongResult, Paged
from deskgate.gate.policy import Verdict
from deskgate.gate.scopes import scopes_for
from deskgate.gate.settings import THE_PERSON, Settings, denial
from deskgate.gate.tickets import Call
from deskgate.history.log import CallLog

log = logging.getLogger(__name__)

APPROVAL_LAPSES_SECONDS: float = 300


class Passage:
    def __init__(
        self, call: Call, settings: Settings, approvals: Approvals, log: CallLog, by_person: bool
    ) -> None:
        self._call = call
        self._by_person = by_person
        self._settings = settings
        self._approvals = approvals
        self._log = log

    async def complete(self) -> Result | Paged | CallError:
        """The call's outcome, which is also written to its record."""
        record = self._call.record
        try:
            result = await self._carry_out()
        except Exception as error:
            if not isinstance(error, CallError):
                log.exception("%s failed", self._call.endpoint.path)
            failure = CallError.of(error)
            self._log.finish(record, failure.reason, failure.message)
            return failure.with_traceback(None)  # a ticket must not pin the plan's memory
        if self._call.endpoint.foreign_result:  # its fields mean nothing to the history
            self._log.finish(record, "ok")
            return ForeignResult(result)
        record.change = result.get("change")
        self._log.finish(record, "ok", result.get("notice", ""))
        field = next((name for name in self._call.endpoint.long_fields if name in result), None)
        return LongResult(result, field) if field else result

    async def _carry_out(self) -> Result:
        call = self._call
        context = self._context()
        if inspect.iscoroutinefunction(call.endpoint.plan):
            plan: Plan = await call.endpoint.plan(call.arguments, context)
            verdict = self._decide(plan, context)
        else:
            plan, verdict, result = await workers.quickly_in_worker(self._plan_and_try, context)
            if result is not None:
                return result
        approved = verdict.decision == "ask"
        if approved:
            plan = await self._ask(plan, context)
        if call.endpoint.method != "GET":
            await self._log.write_ahead(call.record)
        await self._check_again(plan, context, approved)
        call.started = True
        call.record.outcome = "running"
        self._log.update(call.record)
        return await workers.call(plan.run)

    def _plan_and_try(self, context: Context) -> tuple[Plan, Verdict, Result | None]:
        """Most calls are allowed reads. Running those right here saves a trip to a thread."""
        call = self._call
        plan = cast(Plan, call.endpoint.plan(call.arguments, context))
        verdict = self._decide(plan, context)
        if (
            verdict.decision == "allow"
            and call.endpoint.method == "GET"
            and not inspect.iscoroutinefunction(plan.run)
            and self._settings.config is context.config
            and not self._settings.paused
        ):
            return plan, verdict, cast(Callable[[], Result], plan.run)()
        return plan, verdict, None

    def _decide(self, plan: Plan, context: Context) -> Verdict:
        self._call.effects = plan.effects
        self._call.record.summary = plan.summary
        verdict = context.decide(*plan.effects)
        # A risk still gets its prompt: the person has not seen that warning.
        is_confirmed = self._by_person and not any(effect.risk for effect in plan.effects)
        if is_confirmed and verdict.decision != "deny":
            verdict = Verdict("allow", THE_PERSON)
        self._record(verdict)
        self._settings.note_use(context, plan.effects, verdict)
        if verdict.decision == "deny":
            raise denial(verdict)
        if plan.failure and context.decide(*plan.failure_reveals).decision == "allow":
            if verdict.decision == "ask":
                self._record(context.decide(*plan.failure_reveals))
            raise plan.failure
        return verdict

    async def _ask(self, plan: Plan, context: Context) -> Plan:
        call = self._call
        if self._by_person and self._settings.paused:
            raise CallError("paused", "This one needs a prompt, and Pause holds those back.")
        self._approvals.check_can_ask(call.caller)  # before the preview reads anything
        try:
            preview = await workers.call(plan.preview) if plan.preview else None
        except CallError as error:
            # Nothing may run that could not be shown.
            failing = Plan.failing(plan.summary, plan.effects, error, plan.effects)
            plan, preview = replace(failing, target=plan.target), None
        seconds = context.config.approvals.expire_seconds
        prompt_id, settlement = self._approvals.open(_question(plan, preview, context), seconds)
        call.prompt_id = prompt_id
        try:
            self._approvals.note_caller_waiting(prompt_id, bool(call.waiters))
            call.record.outcome = "waiting"
            self._log.update(call.record)
            verdict, note = await settlement
        except TimeoutError:
            self._record(Verdict("deny", "no answer"))
            raise CallError(
                "expired", f"Nobody answered the prompt in {seconds:g} s. Nothing was done."
            ) from None
        finally:
            call.prompt_id = None
            self._approvals.close(prompt_id)
        if self._record(verdict).decision == "deny":
            raise denial(verdict, note)
        self._log.update(call.record)
        return plan

    async def _check_again(self, plan: Plan, planned_in: Context, approved: bool) -> None:
        """Returns with every check passed, and no `await` between them and the run."""
        call = self._call
        while True:
            if approved:
                await self._wait_for_caller()
            context = self._context()
            fresh = plan
            if approved or context.config is not planned_in.config:
                fresh = await workers.call(call.endpoint.plan, call.arguments, context)
            if context.config is self._settings.config and (call.waiters or not approved):
                break
        if not self._by_person:
            self._settings.check_not_paused()
        verdict = context.decide(*fresh.effects)
        if verdict.decision == "deny":
            raise denial(self._record(verdict))
        if verdict.decision == "ask" and call.record.decided_by != THE_PERSON:
            raise CallError("conflict", "The settings changed during the call. Make it again.")
        if (fresh.effects, fresh.target) != (plan.effects, plan.target):
            raise CallError(
                "conflict",
                "The target changed while the call waited, so nothing was done. "
                "Look at it again, then repeat the call.",
            )

    async def _wait_for_caller(self) -> None:
        call, approved_at = self._call, time.time()
        try:
            async with asyncio.timeout(APPROVAL_LAPSES_SECONDS):
                while not call.waiters:
                    call.caller_returned = asyncio.Event()
                    await call.caller_returned.wait()
            _check_clock(approved_at + APPROVAL_LAPSES_SECONDS)
        except TimeoutError:
            raise CallError(
                "expired", "The approval lapsed before anyone came back for it. Nothing was done."
            ) from None

    def _context(self) -> Context:
        return self._settings.context(self._call.caller, self._call.record.id, self._call.report)

    def _record(self, verdict: Verdict) -> Verdict:
        self._call.record.decision, self._call.record.decided_by = verdict
        return verdict


def _check_clock(deadline: float) -> None:
    """The loop's timers stand still while the machine sleeps."""
    if time.time() > deadline:
        raise TimeoutError


def _question(plan: Plan, preview: Preview | None, context: Context) -> Question:
    warnings = [RISK_WARNINGS[effect.risk] for effect in plan.effects if effect.risk]
    if plan.warning:
        warnings.append(plan.warning)
    if plan.failure:
        warnings.append(f"Allowing only tells the agent why it fails: {plan.failure.message}")
        if plan.failure.excerpt:
            preview = Preview("text", plan.failure.excerpt)
    asking = [effect for effect in plan.effects if context.decide(effect).decision == "ask"]
    scopes = scopes_for(context.config, asking)
    return Question(
        context.caller, plan.summary, plan.effects, preview, tuple(dict.fromkeys(warnings)), scopes
    )
