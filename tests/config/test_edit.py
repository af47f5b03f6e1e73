import codecs
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from deskgate.config.edit import ConfigEditor
from deskgate.config.file import EditError
from deskgate.config.load import load
from deskgate.config.model import Rule, Server
from deskgate.config.problems import ConfigError
from deskgate.locations import Locations

MINE = '# my notes\nversion = 1\n\n[clipboard]\nread = "deny"  # never\n'


@pytest.fixture
def file(home):
    locations = Locations.under(home / "deskgate")
    locations.create()
    locations.config_file.write_text(MINE)
    return locations.config_file


@pytest.fixture
def editor(file):
    return ConfigEditor(Locations.under(file.parent))


def folder(home, name):
    (home / name).mkdir(parents=True)
    return home / name


@pytest.mark.parametrize(
    ("mark", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")]
)
def test_an_edit_keeps_comments_line_endings_and_encoding(home, file, editor, mark, encoding):
    before = mark + MINE.replace("\n", "\r\n").encode(encoding)
    file.write_bytes(before)
    assert editor.add_folder(folder(home, "My Work"), write="allow") == "my-work"
    added = '\r\n[folders.my-work]\r\npath = "~/My Work"\r\nwrite = "allow"\r\n'
    assert file.read_bytes() == before + added.encode(encoding)


def test_a_dotfiles_link_stays_a_link(home, file, editor):
    real = file.rename(folder(home, "dotfiles") / "deskgate.toml")
    file.symlink_to(real)
    editor.add_server("work", Server("wss://example.test", token="work"))
    assert file.is_symlink()
    assert load(real).servers == {"work": Server("wss://example.test", token="work")}


def test_folders_get_free_names_and_are_added_once(home, file, editor):
    first, second = folder(home, "a/src"), folder(home, "b/src")
    assert [editor.add_folder(each) for each in (first, second, first)] == ["src", "src-2", "src"]
    editor.add_folder(first, read="ask")
    assert [each.read for each in load(file).folders.values()] == ["ask", "allow"]


def test_a_comment_stays_with_the_table_below_it(home, file, editor):
    file.write_text('[folders.a]\npath = "~"\n\n# why I deny this\n[clipboard]\nread = "deny"\n')
    editor.add_folder(folder(home, "b"))
    editor.remove_folder("a")
    editor.remove_folder("b")
    assert "# why I deny this\n[clipboard]" in file.read_text()
    assert load(file).folders == {}


def test_removing_a_folder_or_server_takes_its_rules_along(home, file, editor):
    editor.add_folder(folder(home, "a"))
    editor.add_server("s", Server("wss://example.test"))
    kept = Rule("deny", "files.read", path="a/private")
    editor.add_rules([Rule("deny", "files.read", folder="a"), kept])
    editor.add_rules([Rule("deny", "clipboard.read", caller="mdp:s")])
    editor.remove_folder("a")
    editor.remove_server("s")
    assert [rule.path for rule in load(file).rules] == [str(home / "a" / "private")]


@pytest.mark.parametrize(
    "written",
    [
        'folders = { a = { path = "~/x" } }\nrules = []\n',
        'folders.a.path = "~/x"\n[clipboard]\nread = "deny"',
        '[folders.a]\npath = "~/x"\n[clipboard]\n[folders.c]\npath = "~/y"',
    ],
)
def test_any_style_of_toml_can_be_edited(home, file, editor, written):
    file.write_text(written)
    before = load(file)
    editor.add_folder(folder(home, "b"))
    editor.add_rules([Rule("allow", "files.write", folder="b")])
    editor.remove_folder("a")
    after = load(file)
    assert set(after.folders) == set(before.folders) ^ {"a", "b"}
    assert (after.clipboard, len(after.rules)) == (before.clipboard, 1)


def test_a_refused_edit_changes_nothing(home, file, editor):
    with pytest.raises(EditError, match="not a folder"):
        editor.add_folder(home / "absent")
    with pytest.raises(EditError, match="not encrypted"):
        editor.add_server("s", Server("ws://example.test"))
    with pytest.raises(EditError, match="not among"):
        editor.remove_folder("a")
    assert file.read_text() == MINE
    for unusable in ("oops", ""):
        file.write_text(unusable)
        with pytest.raises(ConfigError):
            editor.add_folder(home)
        assert file.read_text() == unusable


def test_removing_a_folder_never_opens_it_further(home, file, editor):
    inner = folder(home, "outer/inner")
    editor.add_folder(inner.parent)
    editor.add_folder(inner, read="deny")
    with pytest.raises(EditError, match='inside "outer"'):
        editor.remove_folder("inner")
    editor.add_folder(inner, read="allow", write="allow")
    editor.remove_folder("inner")
    assert list(load(file).folders) == ["outer"]


def test_scattered_tables_stay_where_they_are(home, file, editor):
    rule = '[[rules]]\ndecision = "deny"\naction = "desktop.open"\n\n'
    before = f'{rule}[folders.a]\npath = "~/a"\n\n# mine\n[clipboard]\n\n{rule}# last\n[desktop]\n'
    file.write_text(before)
    editor.add_folder(folder(home, "b"))
    editor.add_folder(folder(home, "a"), read="ask")
    editor.remove_folder("b")
    assert file.read_text() == before.replace('"~/a"\n', '"~/a"\nread = "ask"\n')


def test_concurrent_edits_all_land(home, file, editor):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(editor.add_folder, [folder(home, f"f{n}") for n in range(8)]))
    assert len(load(file).folders) == 8


@pytest.mark.parametrize("hide", [["a", "c"], ["x", "a", "y", "c", "z"], ["a", "b", "c", "d"]])
def test_patterns_that_stay_keep_their_comments(file, editor, hide):
    file.write_text('[folders.f]\npath = "~"\nhide = [\n  "a",  # one\n  "b",\n  "c"  # two\n]\n')
    editor.update_folder("f", hide=hide)
    assert list(load(file).folders["f"].hide) == hide
    assert re.search(r'"a", +# one\n(.|\n)*"c",? +# two\n', file.read_text())
