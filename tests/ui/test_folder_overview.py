import pytest

from deskgate.config.load import parse
from deskgate.errors import DeskgateError
from deskgate.locations import Locations
from deskgate_capabilities.files.overview import MOST_IN_A_DIRECTORY, overview

CONFIG = """[folders.a]
path = "~/a"
[[rules]]
decision = "deny"
action = "files.read"
path = "a/closed"
"""


def look(home, *hide):
    return overview(Locations.under(home / "deskgate"), parse(CONFIG), "a", hide)


def test_each_entry_says_why_it_is_out_of_sight(home):
    for name in ("src/main.py", "src/.env", "private/taxes", "closed/x"):
        (home / "a" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / "a" / name).touch()
    (home / "a/out").symlink_to(home)
    seen = look(home, "private/")
    assert seen.is_whole
    assert {"/".join(entry.names): entry.sight for entry in seen.entries} == {
        "src": "visible",
        "src/main.py": "visible",
        "src/.env": "built_in",
        "private": "hidden",
        "closed": "denied",
        "out": "visible",
    }


def test_a_large_directory_is_cut_but_not_of_what_is_hidden(home):
    (home / "a").mkdir()
    for name in [*range(MOST_IN_A_DIRECTORY + 50), "z.db"]:
        (home / "a" / str(name)).touch()
    seen = look(home, "*.db")
    assert (len(seen.entries), seen.is_whole) == (MOST_IN_A_DIRECTORY, False)
    assert seen.entries[-1] == (("z.db",), False, "hidden")


def test_an_offline_folder_and_a_bad_pattern_are_explained(home):
    with pytest.raises(DeskgateError, match="is missing"):
        look(home)
    with pytest.raises(DeskgateError, match="not a gitignore pattern"):
        look(home, "private\\")
