"""What the sections of one run share."""

import tempfile
from pathlib import Path

from tests.benchmarks.inputs import Inputs


class Run:
    def __init__(self, seed, folder, only=""):
        self.seed, self.folder, self.only = seed, folder, only
        self.inputs = Inputs(seed, folder)

    def wants(self, *names):
        """Whether any of the rows with these names is to be measured."""
        return any(self.only.casefold() in name.casefold() for name in names)

    def new_home(self):
        return Path(tempfile.mkdtemp(prefix="home-", dir=self.folder))
