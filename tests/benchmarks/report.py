"""Figures, targets and Markdown tables."""

import textwrap
from contextlib import closing

KB, MB = 2**10, 2**20
US = "Deskgate"
COMPARED = ("Work", US, "Beside it", "Target", "Result", "Met")


def number(value):
    """To two figures, or all those before the point."""
    return f"{value:,.0f}" if abs(value) >= 9.95 else f"{value:#.2g}" if value else "0"


def duration(seconds):
    return f"{number(seconds * 1000)} ms"


def size(count):
    unit, name = (MB, "MB") if abs(count) >= MB else (KB, "KB")
    return f"{number(count / unit).removesuffix('.0')} {name}"


def rate(per_second):
    return f"{number(per_second)}/s"


def times(factor):
    return f"{factor:.2f}x" if factor < 10 else f"{factor:,.0f}x"


# A target takes everyone's costs and the way to show one, and gives (target, result, is it met).


def faster(factor, peer):
    def judge(costs, _):
        ratio = costs[peer] / costs[US]
        target = f"{factor:g}x {peer}" if factor else ""
        return target, f"{times(ratio)} {peer}'s speed", ratio >= factor if factor else None

    return judge


def against(peer):
    """No target, just the ratio."""
    return faster(0, peer)


def within(factor, peer):
    def judge(costs, _):
        ratio = costs[US] / costs[peer]
        return f"within {factor:g}x of {peer}", f"{times(ratio)} its time", ratio <= factor

    return judge


def under(limit):
    return lambda costs, show: (f"under {show(limit)}", "", costs[US] < limit)


def compared(name, costs, target=None, show=duration):
    """A row of `COMPARED`. `costs` has Deskgate's and the others' by name, and less is better."""
    goal, result, is_met = target(costs, show) if target else ("", "", None)
    others = ", ".join(f"{who} {show(cost)}" for who, cost in costs.items() if who != US)
    verdict = {True: "yes", False: "**no**", None: ""}[is_met]
    return name, show(costs[US]), others, goal, result, verdict


def print_table(section, rows):
    """Prints each row as it comes, and nothing if none does. Returns their number."""

    def line(cells):
        return "| " + " | ".join(cells) + " |"

    count = 0
    with closing(rows):
        for count, row in enumerate(rows, 1):
            if count == 1:
                about = textwrap.fill(" ".join(section.ABOUT.split()), 100, break_on_hyphens=False)
                print(f"\n## {section.TITLE}\n\n{about}\n\n{line(section.COLUMNS)}")
                print("|---" * len(section.COLUMNS) + "|")
            print(line(row), flush=True)
    return count
