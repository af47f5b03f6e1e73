"""`deskgate doctor`: prints what the checks found."""

import asyncio
import os
import sys
from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import NoReturn

from deskgate import __version__
from deskgate.locations import Locations
from deskgate.text import visible
from deskgate_ui.cli.output import print_json, print_table
from deskgate_ui.doctor.examination import examine
from deskgate_ui.doctor.finding import Finding
from deskgate_ui.doctor.instance import Instance
from deskgate_ui.instance import diagnostic_log

_LABELS = {"ok": "ok", "skipped": "-", "warning": "warning", "failure": "FAILURE"}


def doctor(options: Namespace) -> NoReturn:
    instance = Instance(Locations.current())
    # Neither `asyncio.run` nor a normal exit: both would wait for a worker stuck on a dead drive.
    try:
        results = asyncio.new_event_loop().run_until_complete(examine(instance))
    except KeyboardInterrupt:
        os._exit(130)
    findings = [(check, finding) for check, found in results.items() for finding in found]
    counts: Counter[str] = Counter(finding.level for _, finding in findings)
    show = _print_json if options.json else _print_text
    show(findings, counts, diagnostic_log(instance.locations))
    sys.stdout.flush()
    os._exit(1 if counts["failure"] else 0)


def _print_json(findings: list[tuple[str, Finding]], counts: Counter[str], log: Path) -> None:
    report = {
        "ok": not counts["failure"],
        "version": __version__,
        "log": str(log),
        "checks": [{"check": check, **finding._asdict()} for check, finding in findings],
    }
    print_json(report, indent=2 if sys.stdout.isatty() else None)


def _print_text(findings: list[tuple[str, Finding]], counts: Counter[str], log: Path) -> None:
    rows = []
    for check, finding in findings:
        subject = f"{check} {finding.name}" if finding.name else check
        rows.append((_LABELS[finding.level], subject, finding.detail))
        if finding.remedy:
            rows.append(("", "", f"Fix: {finding.remedy}"))
    print_table(rows)
    totals = (
        f"{counts[level] or 'no'} {level}{'' if counts[level] == 1 else 's'}"
        for level in ("failure", "warning")
    )
    print(f"\nDeskgate {__version__}: {', '.join(totals)}.")
    print(visible(f"Diagnostic log: {log}"))
