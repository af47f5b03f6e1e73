"""The languages that the desktop app speaks besides English."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

FOLDER = Path(__file__).parent


def install_translations(application: QCoreApplication, locale: QLocale) -> list[QTranslator]:
    """Before any widget is built. Qt's own words follow ours, so that no dialog mixes languages."""
    if (language := _language_for(locale)) is None:
        return []
    qts_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    installed = []
    for name, folder in (("qtbase", qts_folder), ("deskgate", str(FOLDER))):
        translator = QTranslator(application)
        if translator.load(f"{name}_{language}", folder):
            application.installTranslator(translator)
            installed.append(translator)
    return installed


def _language_for(locale: QLocale) -> str | None:
    """The first of the person's languages that we have. None is English."""
    for wished in map(QLocale, locale.uiLanguages()):
        if wished.language() == QLocale.Language.English:
            break
        if wished.script() == QLocale.Script.SimplifiedHanScript:
            return "zh_CN"
        if wished.script() == QLocale.Script.TraditionalHanScript:
            break  # or the bare "zh" that follows it would pass for Simplified
    return None
