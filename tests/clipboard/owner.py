"""A program that owns the clipboard and offers several types, as editors and browsers do.

Each argument is a JSON object of texts by type. It starts with the first, and moves on to the
next whenever its text has been asked for.
"""

import json
import sys

from PySide6.QtCore import QByteArray, QMimeData
from PySide6.QtGui import QGuiApplication


class Offer(QMimeData):
    def __init__(self, stages):
        super().__init__()
        self.stages = stages
        self.take_next_stage()

    def take_next_stage(self):
        self.clear()
        self.stage = self.stages.pop(0)
        for mime_type, text in self.stage.items():
            self.setData(mime_type, text.encode())

    def retrieveData(self, mime_type, wanted):
        if not mime_type.startswith("text/plain"):
            return super().retrieveData(mime_type, wanted)
        if self.stages:
            self.take_next_stage()
        return QByteArray(self.stage["text/plain"].encode())


app = QGuiApplication([])
app.clipboard().setMimeData(Offer([json.loads(each) for each in sys.argv[1:]]))
app.exec()
