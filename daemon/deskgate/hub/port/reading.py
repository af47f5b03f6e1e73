"""Reads and checks what a client sends. No I/O."""

import re
from collections.abc import Sequence
from typing import Any

from deskgate import limits
from deskgate.catalog import Descriptor, paths
from deskgate.catalog.descriptor import type_of
from deskgate.catalog.nesting import nests_too_deeply
from deskgate.errors import CallError
from deskgate.hub.port import bounds
from deskgate.hub.port.refusals import Refusal
from deskgate.mdp.messages import CallClientResult, ClientDescriptor
from deskgate.text import shortened

_CODES = ("bad_request", "not_found", "timeout", "transport_error", "handler_error", "not_ready")
_HIGH, _LOW = r"\\u[dD][89abAB]\w\w", r"\\u[dD][c-fC-F]\w\w"
_HALF = re.compile(rf"{_HIGH}(?!{_LOW})|{_LOW}(?<!{_HIGH}{_LOW})")


def without_half_characters(json: str) -> str:
    """JavaScript that cuts a text inside an emoji sends half of it, which is not Unicode."""
    if "\\ud" not in json and "\\uD" not in json:
        return json
    # Respelt, an escaped backslash cannot pass for the start of another escape.
    return _HALF.sub("\ufffd", json.replace("\\\\", "\\u005c"))


def check_client(client: ClientDescriptor) -> None:
    if not (0 < len(client.id) <= bounds.ID_LENGTH and client.id.isprintable()):
        raise Refusal(400, f"A client's id is 1 to {bounds.ID_LENGTH} printable characters.")
    _check_nesting(client.metadata)
    check_paths(client.paths)


def check_paths(listed: Sequence[Descriptor]) -> None:
    if len(listed) > bounds.PATHS_PER_CLIENT:
        raise Refusal(400, f"A client may offer {bounds.PATHS_PER_CLIENT:,} paths. Offer fewer.")
    for each in listed:
        try:
            paths.check_pattern(each.path)
        except ValueError as error:
            raise Refusal(400, shortened(str(error), 500)) from None
        if each.type != (kind := type_of(each.path)):
            raise Refusal(400, f'{shortened(each.path)} must have the type "{kind}".')
        if kind == "endpoint" and not each.method:
            raise Refusal(400, f"The endpoint {shortened(each.path)} needs a method.")
    _check_nesting(*(part for each in listed for part in (each.input_schema, each.output_schema)))


def checked_result(result: CallClientResult) -> CallClientResult | CallError:
    """A failure always has an error that another MDP server would accept."""
    if nests_too_deeply(result.data, result.error):
        return CallError("failed", f"The answer nests over {limits.NESTING_LEVELS} levels deep.")
    if not result.ok:
        error = result.error = result.error or {}
        if error.get("code") not in _CODES:
            error["code"] = "handler_error"
        if not isinstance(error.get("message"), str):
            error["message"] = "The client failed without saying why."
    return result


def _check_nesting(*values: Any) -> None:
    if nests_too_deeply(*values):
        raise Refusal(400, f"The catalog nests over {limits.NESTING_LEVELS} levels. Flatten it.")
