"""The bundled Kai typeface, which is used for everything so that no system font is needed."""

from functools import cache

from PySide6.QtGui import QFont, QFontDatabase, QFontMetrics, QGuiApplication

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
    return _font(max(1, round(pixels)))


def can_show(text: str) -> bool:
    return all(_metrics().inFontUcs4(ord(character)) for character in text)


@cache
def _metrics() -> QFontMetrics:
    font = QFont(kai(20))
    font.setStyleStrategy(QFont.StyleStrategy.NoFontMerging)
    return QFontMetrics(font)


@cache
def _font(pixels: int) -> QFont:
    font = QFont(family())
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font
