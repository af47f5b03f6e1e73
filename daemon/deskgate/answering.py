"""Carries out the person's answer to a prompt."""

import math
from collections.abc import Awaitable, Callable, Sequence

from msgspec.structs import replace

from deskgate.config.model import Rule
from deskgate.gate.approvals import Answer, Settlement
from deskgate.gate.gate import Gate
from deskgate.gate.policy import Verdict
from deskgate.gate.settings import THE_PERSON


async def take_answer(
    gate: Gate,
    prompt_id: int,
    answer: Answer,
    save_rules: Callable[[Sequence[Rule]], Awaitable[None]],
) -> None:
    gate.approvals.expire_overdue()  # the loop's timers stand still while the machine sleeps
    prompt = gate.approvals.find(prompt_id)
    if prompt is None:
        return
    lasting = answer.allow and answer.duration != "once"
    asking = gate.prompts_decided("ask")
    if lasting:
        caller = None if answer.any_caller else prompt.question.caller
        scope = prompt.question.scopes[answer.scope]
        rules = [replace(rule, caller=caller) for rule in scope.rules]
        if answer.duration == "always" and scope.lasting:
            await save_rules(rules)
        else:
            gate.settings.grant(rules, 15 * 60 if answer.duration == "15 minutes" else math.inf)
    verdict = Verdict("allow" if answer.allow else "deny", THE_PERSON)
    gate.approvals.settle(prompt_id, Settlement(verdict, answer.note))
    # Only those that this answer covers. Were a looser config enough, a command could approve.
    for other, verdict in gate.prompts_decided("allow").items():
        if lasting and other in asking:
            gate.approvals.settle(other, Settlement(verdict))
