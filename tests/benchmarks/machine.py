"""What the figures were measured on."""

import os
import platform
import re
import subprocess
from pathlib import Path

import psutil

import deskgate
from tests.support import peers


def output(*argv):
    return subprocess.run(argv, capture_output=True, text=True, check=True).stdout


def file_system(folder):
    return output("findmnt", "--noheadings", "--output", "FSTYPE", "--target", folder).split()[-1]


def describe(folder):
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return (
        f"Machine: {len(os.sched_getaffinity(0))} cores of "
        f"{model[1] if model else platform.machine()}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {file_system(folder)}, "
        f"Linux {platform.release()}, load {os.getloadavg()[0]:.1f} at the start.\n"
        f"Software: Deskgate {deskgate.__version__}, Python {platform.python_version()}, "
        f"Node {output('node', '--version').strip()}, "
        f"ripgrep {output('rg', '--version').split()[1]}, "
        f"{', '.join(f'`{each}`' for each in peers.TIMED)}."
    )
