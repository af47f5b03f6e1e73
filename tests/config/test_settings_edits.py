import pytest

from deskgate.config import load
from deskgate.config.edit import ConfigEditor
from deskgate.config.file import EditError
from deskgate.locations import Locations

RULE = '[[rules]]\ndecision = "deny"\naction = "desktop.open"\n'


@pytest.fixture
def edited(home):
    locations = Locations.under(home)

    def edit(text, change):
        locations.config_file.write_text(text)
        change(ConfigEditor(locations))
        return locations.config_file.read_text()

    return edit


@pytest.mark.parametrize(
    "text",
    [
        "version = 1\n",
        '[clipboard]\nwrite = "allow"',
        f'{RULE}\n[clipboard]  # mine\nread = "ask"  # for now\n\n# another\n{RULE}',
        'clipboard = { write = "allow" }\n',
        'clipboard.write = "allow"\nversion = 1\n',
    ],
)
def test_a_level_is_set_however_its_table_is_written(edited, text):
    result = edited(text, lambda editor: editor.set_level("clipboard.read", "deny"))
    before, after = load.parse(text), load.parse(result)
    assert (after.clipboard.read, after.clipboard.write) == ("deny", before.clipboard.write)
    assert (after.rules, result.count("#")) == (before.rules, text.count("#"))


def test_patterns_of_a_folder_that_is_away_are_set_and_cleared(edited):
    text = f'[folders.a]\npath = "~/away"\n\n{RULE}'
    hiding = edited(text, lambda editor: editor.update_folder("a", hide=["*.db"]))
    assert load.parse(hiding).folders["a"].hide == ("*.db",)
    assert edited(hiding, lambda editor: editor.update_folder("a", hide=[])) == text
    with pytest.raises(EditError, match="not among the folders"):
        edited(text, lambda editor: editor.update_folder("b", read="deny"))
