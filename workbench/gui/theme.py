"""Dresses Qt's widgets in a palette."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from workbench.figures.palette import Palette
from workbench.figures.typeface import kai
from workbench.paths import RESOURCES

ICONS = RESOURCES / "icons"
_STYLE = """
QWidget#page, QWidget#presentation {{ background: {paper}; }}
QWidget#sidebar {{ background: {panel}; border-right: 1px solid {rule}; }}
QWidget#inspector {{ background: {panel}; }}
QWidget#aside {{ border-left: 1px solid {rule}; }}
QWidget#card {{ background: {panel}; border-radius: 8px; }}
QMenuBar {{ background: {panel}; border-bottom: 1px solid {rule}; }}
QMenuBar::item:selected {{ background: {rule}; }}
QMenu {{ background: {field}; border: 1px solid {rule}; padding: 4px; }}
QMenu::item {{ padding: 4px 16px 4px 8px; border-radius: 4px; }}
QMenu::item:selected {{ background: {rule}; }}
QMenu::item:disabled {{ color: {faint}; }}
QMenu::separator {{ height: 1px; background: {rule}; margin: 4px 6px; }}
QToolTip {{ background: {field}; color: {ink}; border: 1px solid {rule}; padding: 3px; }}
QSplitter::handle {{ background: {panel}; }}
QSplitter::handle:hover {{ background: {rule}; }}
QLabel#quiet {{ font-size: 14px; }}
QLabel#heading {{ color: {quiet}; font-size: 14px; padding-top: 6px; }}
QLabel#brand {{ color: {accent}; font-size: 26px; }}
QLabel#hero {{ color: {ink}; font-size: 76px; }}
QLabel#large {{ font-size: 20px; }}
QLabel#character {{ font-size: 50px; }}
QLabel#sample {{ background: {panel}; border-radius: 8px; padding: 16px 22px; font-size: 17px; }}
QLineEdit, QPlainTextEdit {{ background: {field}; border: 1px solid {rule}; border-radius: 6px; padding: 4px 8px; }}
QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {quiet}; }}
QLineEdit#entry {{ font-size: 21px; padding: 6px 12px; }}
QLineEdit#title {{ background: transparent; border-color: transparent; font-size: 22px; padding: 0; }}
QLineEdit#title:hover, QLineEdit#title:focus {{ border-color: {rule}; }}
QPushButton {{ background: {field}; border: 1px solid {rule}; border-radius: 6px; padding: 5px 11px; outline: none; }}
QPushButton:hover, QPushButton:focus {{ border-color: {ink}; }}
QPushButton:checked {{ background: {ink}; color: {paper}; border-color: {ink}; }}
QPushButton:checked:focus {{ border-color: {wash}; }}
QPushButton:disabled {{ color: {faint}; background: transparent; }}
QPushButton#primary {{ background: {accent}; color: #fffdf7; border: 1px solid {accent}; padding: 8px 16px; }}
QPushButton#primary:focus, QPushButton#primary:hover {{ border-color: {ink}; }}
QPushButton#flat {{ background: transparent; border-color: transparent; color: {quiet}; padding: 4px 7px; }}
QPushButton#flat:hover, QPushButton#flat:focus {{ border-color: {quiet}; color: {ink}; }}
QPushButton#flat:checked {{ background: {rule}; color: {ink}; }}
QPushButton#flat:disabled {{ color: {faint}; }}
QPushButton#tool {{ background: transparent; font-size: 14px; padding: 3px 10px; }}
QPushButton#tool:hover {{ background: {field}; }}
QPushButton#switch {{ background: transparent; border-color: transparent; color: {quiet}; }}
QPushButton#switch {{ font-size: 13px; padding: 2px 6px; }}
QPushButton#switch:hover {{ border-color: {quiet}; }}
QPushButton#switch:disabled {{ color: {faint}; }}
QPushButton#switch:checked {{ background: {rule}; color: {ink}; }}
QPushButton#reading {{ background: transparent; color: {quiet}; font-size: 13px; padding: 1px 5px; }}
QPushButton#reading:checked {{ background: {ink}; color: {paper}; }}
QPushButton#verse {{ font-size: 22px; padding: 9px 16px; }}
QListWidget, QTextBrowser, QScrollArea, QTableView {{ background: transparent; border: none; outline: none; }}
QScrollArea > QWidget > QWidget {{ background: transparent; }}
QListWidget::item {{ padding: 4px 6px; border-radius: 6px; }}
QTableView::item {{ padding: 0 2px; border: none; }}
QListWidget::item:selected, QTableView::item:selected {{ background: {rule}; color: {ink}; }}
QListWidget::item:hover:!selected:enabled {{ background: {field}; }}
QListWidget::item:focus {{ border: 1px solid {quiet}; }}
QListWidget#ticks {{ background: {field}; border-radius: 6px; }}
QSplitter::handle:horizontal {{ border-left: 1px solid {rule}; }}
QSplitter::handle:vertical {{ background: transparent; border-top: 1px solid {rule}; }}
QComboBox, QSpinBox {{ background: {field}; border: 1px solid {rule}; border-radius: 6px; padding: 4px 8px; }}
QComboBox:focus, QComboBox:hover, QSpinBox:focus {{ border-color: {quiet}; }}
QComboBox {{ combobox-popup: 0; }}
QComboBox QAbstractItemView {{ background: {field}; selection-background-color: {rule}; selection-color: {ink}; }}
QComboBox::drop-down, QSpinBox::up-button, QSpinBox::down-button {{ border: none; width: 20px; }}
QComboBox::down-arrow, QSpinBox::down-arrow {{ image: url("{icons}/down.svg"); }}
QSpinBox::up-arrow {{ image: url("{icons}/up.svg"); }}
QCheckBox {{ border: 1px solid transparent; border-radius: 6px; padding: 3px; outline: none; }}
QCheckBox:focus {{ border-color: {quiet}; }}
QCheckBox::indicator, QListWidget::indicator {{
    width: 14px; height: 14px; background: {field}; border: 1px solid {quiet}; border-radius: 4px;
}}
QCheckBox::indicator:checked, QListWidget::indicator:checked {{
    background: {accent}; border-color: {accent}; image: url("{icons}/tick.svg");
}}
QSlider {{ min-height: 22px; }}
QSlider::groove {{ height: 4px; background: {rule}; border-radius: 2px; }}
QSlider::handle {{ width: 14px; margin: -5px 0; border-radius: 7px; background: {quiet}; }}
QSlider::handle:focus, QSlider::handle:hover {{ background: {accent}; }}
QListWidget#words {{ font-size: 24px; }}
QHeaderView::section {{
    background: {paper}; color: {quiet}; border: none; border-bottom: 1px solid {rule}; padding: 4px;
}}
QTabWidget::pane {{ border: none; border-top: 1px solid {rule}; }}
QTabBar {{ qproperty-drawBase: 0; outline: none; }}
QTabBar::tab {{ color: {quiet}; padding: 6px 8px; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {ink}; border-bottom-color: {accent}; }}
QTabBar::tab:focus {{ background: {rule}; }}
QAbstractScrollArea::corner {{ background: transparent; border: none; }}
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
        widgets.setColor(QPalette.ColorGroup.Disabled, each, QColor(palette.faint))
    application.setStyle("Fusion")
    application.setPalette(widgets)
    application.setFont(kai(15))
    application.setStyleSheet(_STYLE.format(icons=ICONS.as_posix(), **palette._asdict()))
