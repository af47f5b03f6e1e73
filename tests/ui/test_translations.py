import ast
import re
import string

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QDialogButtonBox

from deskgate.config.model import Config
from deskgate.gate.effects import Effect
from deskgate.gate.scopes import scopes_for
from deskgate_ui.translations import FOLDER, install_translations, refresh
from deskgate_ui.widgets.service_words import translated, translated_notice, translated_scope
from deskgate_ui.widgets.words import tr

TRANSLATIONS = refresh.read(FOLDER / "deskgate_zh_CN.ts")


@pytest.fixture
def chinese(qapp):
    installed = install_translations(qapp, QLocale("zh_CN"))
    yield
    for translator in installed:
        qapp.removeTranslator(translator)


def gaps(text):
    return sorted(piece[1:3] for piece in string.Formatter().parse(text) if piece[1] is not None)


def alt_keys(text):
    return re.findall("&(.)", text.upper())


def test_every_text_is_translated_with_the_same_gaps_and_keys():
    assert TRANSLATIONS.keys() == refresh.source_texts(), "see docs/window.md, Languages"
    for source, translation in TRANSLATIONS.items():
        assert translation, source
        assert (gaps(translation), alt_keys(translation)) == (gaps(source), alt_keys(source))


def test_no_text_escapes_the_refresh_by_being_computed():
    computing = {
        path.name
        for path in FOLDER.parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") == "tr"
        and not isinstance(node.args[0], ast.Constant)
    }
    assert computing == {"service_words.py"}  # whose texts are marked with tr_later


def test_what_is_loaded_is_what_the_ts_file_says(chinese):
    assert {source: tr(source) for source in TRANSLATIONS} == TRANSLATIONS


def test_qts_own_buttons_follow(chinese):
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    assert "取消" in buttons.buttons()[0].text()


@pytest.mark.parametrize("name", ["en_US", "de_DE", "zh_TW", "C"])
def test_other_locales_get_english(qapp, name):
    assert install_translations(qapp, QLocale(name)) == []


def test_real_prompts_are_in_chinese_and_name_the_same_things(chinese, gui):
    (gui.projects / "a.txt").write_text("one")
    requests = {
        "写入 projects/{b}.txt": lambda: gui.write("{b}.txt"),
        "删除 projects/a.txt": lambda: gui.asking("POST", "/files/delete", path="projects/a.txt"),
        "将 projects/a.txt 移动到 projects/b": lambda: gui.asking(
            "POST", "/files/move", path="projects/a.txt", to="projects/b"
        ),
        "运行 `echo hi`": lambda: gui.asking(
            "POST", "/processes/run", argv=["echo", "hi"], cwd="projects", unconfined=True
        ),
        "列出进程": lambda: gui.asking("GET", "/processes/list"),
    }
    for words, ask in requests.items():
        ask()
        assert gui.prompt.windowTitle().startswith("Deskgate: allow")
        assert words in gui.prompt.request.sentence.shown_text()
        question = gui.bridge.prompts[0].question
        for text in (*question.warnings, *(scope.label for scope in question.scopes)):
            assert translated(text) != text
        gui.click(gui.prompt.deny)
        gui.until(lambda: not gui.bridge.prompts)


@pytest.mark.parametrize(
    "summary",
    ["move p/a to b to p/c", "run `echo ` in x; rm y` in projects", "do something new"],
)
def test_a_sentence_that_is_unknown_or_reads_two_ways_stays_as_it_is(chinese, summary):
    assert translated(summary) == summary


def test_a_sentence_is_read_by_what_its_call_does(chinese):
    tool = Effect("mounts.call", provider="m", tool="reading x")
    assert translated("read p/a of b", [Effect("files.read")]) == "读取 p/a of b"
    assert translated("read p/a of b", [tool]) == "读取 b 的 p/a"
    assert translated("call GET /x on y of m", [tool]) == "调用 m 的 GET /x on y"
    assert translated("read a", [Effect("plugins.call", provider="p")]) == "read a"
    assert translated_scope(*scopes_for(Config(), [tool])).startswith("m 的 reading x")


def test_news_of_a_widening_is_translated_part_by_part(chinese):
    text = "An outside edit of config.toml widened access: x went from ask to allow; other"
    assert translated_notice(text).endswith("x 从 ask 变为 allow; other")
