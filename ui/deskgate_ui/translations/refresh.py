"""Brings each .ts file in line with the source, and compiles it.

    python -m deskgate_ui.translations.refresh

Qt's lupdate files a text under the class that it occurs in, whereas `tr` here has one context.
"""

import ast
import subprocess
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

from deskgate_ui.translations import FOLDER

_MARKERS = ("tr", "tr_later")


def source_texts() -> set[str]:
    return {
        node.args[0].value
        for path in FOLDER.parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
        and isinstance(node.func, ast.Name)
        and node.func.id in _MARKERS
        and isinstance(node.args[0], ast.Constant)
        and isinstance(node.args[0].value, str)
    }


def read(ts_file: Path) -> dict[str, str]:
    """Translations by source text. One that is missing is empty."""
    return {
        message.findtext("source", ""): message.findtext("translation", "")
        for message in ElementTree.parse(ts_file).iter("message")
    }


def write(ts_file: Path, translations: dict[str, str]) -> None:
    root = ElementTree.Element("TS", version="2.1", language=ts_file.stem.partition("_")[2])
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = "Deskgate"
    for source, translation in sorted(translations.items()):
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = source
        state = {} if translation else {"type": "unfinished"}
        ElementTree.SubElement(message, "translation", state).text = translation
    ElementTree.indent(root)
    head = '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n'
    ts_file.write_bytes(f"{head}{ElementTree.tostring(root, encoding='unicode')}\n".encode())


def main() -> None:
    texts = source_texts()
    for ts_file in FOLDER.glob("*.ts"):
        known = read(ts_file)
        write(ts_file, {text: known.get(text, "") for text in texts})
        compiler = Path(sysconfig.get_path("scripts"), "pyside6-lrelease")
        subprocess.run([compiler, ts_file, "-qm", ts_file.with_suffix(".qm")], check=True)


if __name__ == "__main__":
    main()
