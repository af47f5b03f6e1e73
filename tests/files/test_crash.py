import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.files.interrupt import SCENARIOS
from tests.support.systems import posix_only

pytestmark = posix_only("it forks")

CHECKOUT = Path(__file__).parents[2]


def interruptions(*arguments, before=()):
    command = [*before, sys.executable, "-m", "tests.files.interrupt", *arguments]
    result = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    return int(result.stdout)


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("how", ["kill", "fail"])
def test_an_interruption_at_any_moment_leaves_the_old_or_the_new(
    how, scenario, tmp_path, other_drive
):
    assert interruptions(how, scenario, tmp_path, other_drive) > 5


@pytest.mark.parametrize("scenario", ["overwrite", "hard-linked"])
def test_a_disk_that_is_really_full_leaves_the_old_or_the_new(scenario, tmp_path, other_drive):
    mount = 'mount -t tmpfs -o size=4m tmpfs "$0" && exec "$@"'
    small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, tmp_path]
    if not shutil.which("unshare") or subprocess.run([*small_disk, "true"]).returncode:
        pytest.skip("needs a mount namespace")
    assert interruptions("fill", scenario, tmp_path, other_drive, before=small_disk) > 5
