"""A form built from an endpoint's schema."""

import json
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from deskgate.errors import DeskgateError
from deskgate.text import visible
from deskgate_ui.widgets.basics import Choice, Label, heading
from deskgate_ui.widgets.words import tooltip, tr

Schema = dict[str, Any]
Field = Choice | QLineEdit | QPlainTextEdit

_TEXTS_OF_MANY_LINES = ("text", "html", "stdin")
_PAGING = ("max_bytes", "cursor")


class SchemaForm(QWidget):
    """A field left empty is not sent, so the endpoint's own default and checks apply."""

    def __init__(self, schema: Schema) -> None:
        super().__init__()
        self._properties: dict[str, Schema] = schema.get("properties", {})
        self.fields: dict[str, Field] = {}
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        required = schema.get("required", ())
        for name in sorted(
            self._properties, key=lambda name: (name not in required, name in _PAGING)
        ):
            field = self.fields[name] = _field(name, self._properties[name])
            field.setAccessibleName(visible(name))
            if description := self._properties[name].get("description"):
                field.setToolTip(tooltip(description))
                field.setAccessibleDescription(visible(description))
            label = heading(f"{visible(name)} *") if name in required else Label(visible(name))
            form.addRow(label, field)

    def arguments(self) -> dict[str, Any]:
        given = {}
        for name, field in self.fields.items():
            if isinstance(field, Choice):
                if field.currentIndex() > 0:
                    given[name] = _options(self._properties[name])[field.currentIndex() - 1]
            elif text := field.text() if isinstance(field, QLineEdit) else field.toPlainText():
                given[name] = _value(name, text, self._properties[name])
        return given


def _field(name: str, schema: Schema) -> Field:
    if options := _options(schema):
        choice = Choice()
        default = _spelled(schema["default"]) if "default" in schema else ""
        unset = tr("Default ({value})").format(value=default) if default else tr("Not given")
        choice.addItems([unset, *map(_spelled, options)])
        return choice
    hints = [schema.get("description", "")]
    if schema.get("default") not in (None, ""):
        hints.append(tr("Default ({value})").format(value=_spelled(schema["default"])))
    if schema.get("type") in ("array", "object"):
        hints.insert(0, json.dumps(_example(schema), ensure_ascii=False))
    hint = visible("  ".join(filter(None, hints)))
    if name in _TEXTS_OF_MANY_LINES:
        box = QPlainTextEdit(placeholderText=hint, tabChangesFocus=True)
        box.setFixedHeight(3 * box.fontMetrics().lineSpacing() + 12)
        return box
    return QLineEdit(placeholderText=hint)


def _options(schema: Schema) -> list[Any]:
    return [True, False] if schema.get("type") == "boolean" else list(schema.get("enum", ()))


def _spelled(value: object) -> str:
    return visible(value if isinstance(value, str) else json.dumps(value))


def _example(schema: Schema) -> object:
    if schema.get("type") == "array":
        return [_example(schema.get("items", {}))]
    if schema.get("type") == "object":
        return dict.fromkeys(schema.get("required") or ["name"], "…")
    return 0 if schema.get("type") in ("integer", "number") else "…"


def _value(name: str, text: str, schema: Schema) -> object:
    if schema.get("type", "string") == "string":
        return text
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        message = tr("Write {name} as JSON, such as {example}")
        example = json.dumps(_example(schema), ensure_ascii=False)
        raise DeskgateError(message.format(name=name, example=example)) from None
