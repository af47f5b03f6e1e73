"""The cases of every endpoint."""

from tests.benchmarks.cases import desktop, files, processes
from tests.benchmarks.cases.case import Case

CASES = [
    each
    for module in (files, processes, desktop)
    for each in vars(module).values()
    if isinstance(each, Case)
]
WITHOUT_A_CASE = {"/hub/call": "it is closed to MDP servers, and is timed with the hub"}


def uncovered(paths):
    return sorted(set(paths) - {each.path for each in CASES} - set(WITHOUT_A_CASE))
