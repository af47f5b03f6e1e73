"""How much the soak does, and from which seed. `make soak` sets the two variables."""

import os
import secrets

import pytest

FULL = bool(os.environ.get("SOAK_FULL"))
SEED = int(os.environ.get("SOAK_SEED") or (secrets.randbelow(10**6) if FULL else 1))
os.environ["SOAK_SEED"] = str(SEED)  # for tests that go on in another process

bounded = pytest.mark.timeout(1800 if FULL else 90)
slow = pytest.mark.skipif(not FULL, reason="only in make soak")


def sized(quick, full):
    return full if FULL else quick


def report(what, **figures):
    shown = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in figures.items())
    print(f"\n{what} (seed {SEED}): {shown}", flush=True)
