"""Dresses Qt's widgets in a palette."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from workbench.figures.palette import Palette
from workbench.figures.typeface import kai

_STYLE = """
QWidget#page, QWidget#presentation {{ background: {paper}; }}
QWidget#sidebar {{ background: {panel}; border-right: 1px solid {rule}; }}
QWidget#inspector {{ background: {panel}; border-left: 1px solid {rule}; }}
QWidget#aside {{ border-left: 1px solid {rule}; }}
QWidget#card {{ background: {panel}; border-radius: 8px; }}
QMenuBar {{ background: {panel}; border-bottom: 1px solid {rule}; }}
QMenuBar::item:selected {{ background: {rule}; }}
QSplitter::handle {{ background: {panel}; }}
QLabel#quiet {{ color: {quiet}; font-size: 14px; }}
QLabel#heading {{ color: {quiet}; font-size: 14px; padding-top: 6px; }}
QLabel#brand {{ color: {accent}; font-size: 26px; }}
QLabel#hero {{ color: {ink}; font-size: 84px; }}
QLabel#large {{ font-size: 20px; }}
QLabel#character {{ font-size: 50px; }}
QLabel#projected {{ font-size: 30px; }}
QLineEdit, QPlainTextEdit {{ background: {field}; border: 1px solid {rule}; border-radius: 6px; padding: 4px 8px; }}
QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {quiet}; }}
QLineEdit#entry {{ font-size: 21px; padding: 6px 12px; }}
QLineEdit#title {{ background: transparent; border-color: transparent; font-size: 22px; padding: 0; }}
QLineEdit#title:hover, QLineEdit#title:focus {{ border-color: {rule}; }}
QPushButton {{ background: {field}; border: 1px solid {rule}; border-radius: 6px; padding: 5px 11px; outline: none; }}
QPushButton:hover, QPushButton:focus {{ border-color: {ink}; }}
QPushButton:checked {{ background: {ink}; color: {paper}; border-color: {ink}; }}
QPushButton:checked:focus {{ border-color: {wash}; }}
QPushButton:disabled {{ color: {rule}; }}
QPushButton#primary {{ background: {accent}; color: #fffdf7; border: 1px solid {accent}; padding: 8px 16px; }}
QPushButton#primary:focus, QPushButton#primary:hover {{ border-color: {ink}; }}
QPushButton#flat {{ background: transparent; border-color: transparent; color: {quiet}; padding: 4px 7px; }}
QPushButton#flat:hover, QPushButton#flat:focus {{ border-color: {quiet}; color: {ink}; }}
QPushButton#flat:checked {{ background: {rule}; color: {ink}; }}
QPushButton#flat:disabled {{ color: {rule}; }}
QPushButton#verse {{ background: transparent; font-size: 22px; padding: 9px 16px; }}
QListWidget, QTextBrowser, QScrollArea, QTreeView {{ background: transparent; border: none; outline: none; }}
QScrollArea > QWidget > QWidget {{ background: transparent; }}
QListWidget::item {{ padding: 4px 6px; border-radius: 6px; }}
QTreeView::item {{ padding: 4px 2px; }}
QListWidget::item:selected, QTreeView::item:selected {{ background: {rule}; color: {ink}; }}
QListWidget::item:focus {{ border: 1px solid {quiet}; }}
QListWidget#ticks {{ background: {field}; border-radius: 6px; }}
QSplitter#stage::handle {{ background: transparent; border-bottom: 1px solid {panel}; }}
QListWidget#words {{ font-size: 24px; }}
QHeaderView::section {{ background: {paper}; color: {quiet}; border: none; border-bottom: 1px solid {rule}; padding: 4px; }}
QTabWidget::pane {{ border: none; border-top: 1px solid {rule}; }}
QTabBar {{ qproperty-drawBase: 0; outline: none; }}
QTabBar::tab {{ color: {quiet}; padding: 6px 8px; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {ink}; border-bottom-color: {accent}; }}
QTabBar::tab:focus {{ background: {rule}; }}
QScrollBar {{ background: transparent; border: none; }}
QScrollBar:vertical {{ width: 8px; }}
QScrollBar:horizontal {{ height: 8px; }}
QScrollBar::handle {{ background: {rule}; border-radius: 4px; min-height: 24px; min-width: 24px; }}
QScrollBar::handle:disabled {{ background: transparent; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
"""


def apply_theme(application: QApplication, palette: Palette) -> None:
    role = QPalette.ColorRole
    colours = {
        palette.panel: (role.Window, role.AlternateBase),
        palette.field: (role.Base, role.Button, role.ToolTipBase),
        palette.ink: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        palette.quiet: (role.PlaceholderText, role.Highlight, role.Accent),
        palette.paper: (role.HighlightedText,),
    }
    widgets = QPalette(QColor(palette.field), QColor(palette.panel))
    for colour, roles in colours.items():
        for each in roles:
            widgets.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        widgets.setColor(QPalette.ColorGroup.Disabled, each, QColor(palette.quiet))
    application.setStyle("Fusion")
    application.setPalette(widgets)
    application.setFont(kai(15))
    application.setStyleSheet(_STYLE.format(**palette._asdict()))
