"""The bundled Kai typeface, which is used for everything so that no system font is needed."""

from functools import cache

from PySide6.QtGui import QFont, QFontDatabase, QGuiApplication

from workbench.paths import FONT


@cache
def _application() -> object:
    # Fonts need an application even where there is no window, as on the command line.
    return QGuiApplication.instance() or QGuiApplication(["tuiqiao", "-platform", "offscreen"])


@cache
def family() -> str:
    _application()
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(FONT)))[0]


def kai(pixels: float) -> QFont:
    font = QFont(family())
    font.setPixelSize(max(1, round(pixels)))
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font
