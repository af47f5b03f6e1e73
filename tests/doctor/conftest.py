import json

import pytest

from tests.support.app import App


class Report:
    """One run of `deskgate doctor --json`. Index it by "check" or "check name"."""

    def __init__(self, app):
        done = app.run("doctor", "--json")
        assert done.stderr == ""
        self.text, self.json = done.stdout, json.loads(done.stdout)
        checks = self.json["checks"]
        self._findings = {" ".join(filter(None, (c["check"], c["name"]))): c for c in checks}
        self.failures = {key for key, each in self._findings.items() if each["level"] == "failure"}
        assert (done.returncode, self.json["ok"]) == ((1, False) if self.failures else (0, True))
        assert all(each["remedy"] for each in checks if each["level"] in ("warning", "failure"))

    def __getitem__(self, key):
        return "{level}: {detail} {remedy}".format(**self._findings[key])


@pytest.fixture
def examine():
    return Report


@pytest.fixture
def app(home):
    (home / "notes").mkdir()
    with App(home) as app:
        yield app
