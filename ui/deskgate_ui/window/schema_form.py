"""A form built from an endpoint's schema, which a mount or a plugin may have written."""

import json
from contextlib import suppress
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from deskgate.errors import DeskgateError
from deskgate_ui.widgets.basics import Choice, Label, heading
from deskgate_ui.widgets.text_view import fixed_font
from deskgate_ui.widgets.words import one_line, tooltip, tr
from deskgate_ui.window.schema_reading import Property, Schema, properties_of

Field = Choice | QLineEdit | QPlainTextEdit

_TEXTS_OF_MANY_LINES = ("text", "html", "stdin", "body", "content")
_PAGING = ("max_bytes", "cursor")


class SchemaForm(QWidget):
    """A field left empty is not sent, so the endpoint's own default and checks apply."""

    def __init__(self, schema: Schema) -> None:
        super().__init__()
        self._properties, is_whole = properties_of(schema)
        self.fields: dict[str, Field] = {}
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for each in sorted(self._properties, key=lambda it: (not it.required, it.name in _PAGING)):
            field = self.fields[each.name] = _field(each)
            name = one_line(each.name, 30)
            field.setAccessibleName(name)
            if each.description:
                field.setToolTip(tooltip(each.description))
                field.setAccessibleDescription(one_line(each.description, 1000))
            form.addRow(heading(f"{name} *") if each.required else Label(name), field)
        self.others: QPlainTextEdit | None = None
        if not is_whole:
            self.others = _box('{"name": "…"}')
            self.others.setFont(fixed_font())
            self.others.setAccessibleName(tr("Other arguments"))
            form.addRow(Label(tr("Other arguments")), self.others)

    def arguments(self) -> dict[str, Any]:
        given: dict[str, Any] = {}
        if self.others and (text := self.others.toPlainText().strip()):
            others = _value(Property(tr("Other arguments"), "object", {"name": "…"}), text)
            if not isinstance(others, dict):
                raise DeskgateError(tr("Other arguments are one JSON object."))
            given |= others
        for each in self._properties:
            field = self.fields[each.name]
            if isinstance(field, Choice):
                if field.currentIndex() > 0:
                    given[each.name] = each.options[field.currentIndex() - 1]
            elif text := field.text() if isinstance(field, QLineEdit) else field.toPlainText():
                given[each.name] = _value(each, text)
        return given


def _field(wanted: Property) -> Field:
    has_default = wanted.default not in (None, "")
    default = tr("Default ({value})").format(value=_spelled(wanted.default)) if has_default else ""
    if wanted.options:
        choice = Choice()
        choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        choice.addItems([default or tr("Not given"), *map(_spelled, wanted.options)])
        return choice
    example = _spelled(wanted.example) if wanted.type in ("array", "object") else ""
    description = one_line(" ".join(wanted.description.split()), 400)
    hint = "  ".join(filter(None, (example, description, default)))
    return _box(hint) if wanted.name in _TEXTS_OF_MANY_LINES else QLineEdit(placeholderText=hint)


def _box(hint: str) -> QPlainTextEdit:
    box = QPlainTextEdit(placeholderText=hint, tabChangesFocus=True)
    box.setFixedHeight(3 * box.fontMetrics().lineSpacing() + 12)
    return box


def _spelled(value: object) -> str:
    return one_line(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False), 100)


def _value(wanted: Property, text: str) -> object:
    if wanted.type == "string":
        return text
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    if wanted.type is None:
        return text
    message = tr("Write {name} as JSON, such as {example}")
    example = json.dumps(wanted.example, ensure_ascii=False)
    raise DeskgateError(message.format(name=wanted.name, example=example))
