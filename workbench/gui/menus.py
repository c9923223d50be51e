"""Every command, with its shortcut. The menus, the toolbar and the grid's context menu share them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton

from workbench.gui.inspector.inspector import TABS
from workbench.gui.playback import PACES
from workbench.gui.sidebar import ROOMS
from workbench.gui.widgets import button, tr
from workbench.prosody.explaining import term

if TYPE_CHECKING:
    from workbench.gui.window import MainWindow

AT_CURSOR = ("paste", "lock", "lock_line", "pin_next", "rewrite", "other_lines", "polish_line", "mend")
TOOLS = ("lock", "rewrite", "other_lines", "polish_line", "mend", "present")
SWITCHES = {"drafts": "F6", "pinyin": "F7", "template": "F8", "links": "F9", "books": "Shift+F9"}


class Menus:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        self.poem_actions: list[QAction] = []  # those that need a poem on the desk
        for build in (self._file, self._edit, self._write, self._inspect, self._view):
            build(window.menuBar().addMenu(tr(f"menu{build.__name__}")))
        stage = window.writing.stage
        for name in TOOLS:
            stage.tools.addWidget(self._button(name, "tool"))
        for name in SWITCHES:
            stage.switches.addWidget(self._button(name, "switch"))
        stage.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        stage.view.addActions([self.actions[name] for name in ("alternatives_command", *TOOLS[:-1], "copy", "paste")])

    def _button(self, name: str, look: str) -> QPushButton:
        """It stands for a command, and leaves the keyboard with the poem."""
        action = self.actions[name]
        tool = button(tr(f"{name}_short"), action.trigger, look)
        tool.setToolTip(f"{tr(name)}  {action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)}")
        tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        tool.setCheckable(action.isCheckable())
        tool.setChecked(action.isChecked())
        action.toggled.connect(tool.setChecked)
        action.enabledChanged.connect(tool.setEnabled)
        return tool

    def _add(self, menu: QMenu, name: str, keys: str, act: Callable[[], object], *, on_poem: bool = True) -> QAction:
        self.actions[name] = action = menu.addAction(tr(name))
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        action.triggered.connect(lambda: self._window.writing.at_cursor(act) if name in AT_CURSOR else act())
        if on_poem:
            self.poem_actions.append(action)
        return action

    def _choice(self, menu: QMenu, name: str, options: dict[str, str]) -> None:
        """A preference; its first option is the default."""
        window, submenu = self._window, menu.addMenu(tr(f"choose_{name}"))
        group, current = QActionGroup(submenu), window.services.preference(name, next(iter(options)))
        for value, text in options.items():
            self.actions[f"{name}={value}"] = action = submenu.addAction(text, partial(window.prefer, name, value))
            action.setCheckable(True)
            action.setChecked(value == current)
            group.addAction(action)

    def _file(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        exporter, stage, sidebar = window.exporter, window.writing.stage, window.sidebar
        add("new_poem", "Ctrl+N", window.begin_anew, on_poem=False)
        add("search_sessions", "Ctrl+F", partial(sidebar.search_in, sidebar.sessions), on_poem=False)
        add("search_classics", "Ctrl+Shift+F", partial(sidebar.search_in, sidebar.classics), on_poem=False)
        add("rename", "Ctrl+T", window.rename)
        add("delete", "", lambda: sidebar.delete(window.desk.number))
        add("undo_delete", "Ctrl+Shift+T", sidebar.undo_deletion, on_poem=False)
        add("show_deleted", "", lambda: None, on_poem=False).setCheckable(True)
        self.actions["show_deleted"].toggled.connect(sidebar.show_deleted)
        menu.addSeparator()
        add("export_text", "", exporter.text)
        add("export_json", "Ctrl+S", exporter.session)
        add("export_picture", "", lambda: exporter.picture(stage.overlays.script, False))
        add("export_scroll", "", lambda: exporter.picture(stage.overlays.script, True))
        add("export_sheet", "Ctrl+P", lambda: exporter.sheet(stage.overlays, False))
        add("export_sheet_vertical", "", lambda: exporter.sheet(stage.overlays, True))
        add("import_json", "Ctrl+O", exporter.import_sessions, on_poem=False)
        menu.addSeparator()
        add("quit", "Ctrl+Q", window.close, on_poem=False)

    def _edit(self, menu: QMenu) -> None:
        page, desk, add = self._window.writing, self._window.desk, partial(self._add, menu)
        add("undo", "Ctrl+Z", partial(page.retrace, desk.undo))
        add("redo", "Ctrl+Shift+Z Ctrl+Y", partial(page.retrace, desk.redo))
        add("copy", "Ctrl+C", page.copy)
        add("paste", "Ctrl+V", page.paste)
        menu.addSeparator()
        add("lock", "Ctrl+L", lambda: page.toggle_locks(page.stage.view.selection))
        add("lock_line", "Ctrl+Shift+L", lambda: page.toggle_locks(page.line))
        add("pin_next", "Ctrl+D", page.inspector.header.pin_next)
        menu.addSeparator()
        add("go_to_entry", "Ctrl+I", self._window.go_to_entry, on_poem=False)
        add("go_to_poem", "Ctrl+G", page.stage.view.setFocus)
        add("go_to_finding", "F4", page.stage.findings.visit_next)
        add("settings_command", "Ctrl+,", self._window.toggle_settings, on_poem=False)

    def _write(self, menu: QMenu) -> None:
        page, add = self._window.writing, partial(self._add, menu)
        composing, view = page.composing, page.stage.view
        add("compose_command", "Ctrl+Return Ctrl+Enter", page.starting.submit)
        add("stop", "Esc", page.escape)
        add("next_method", "Ctrl+Shift+M", page.entry.cycle_method, on_poem=False)
        menu.addSeparator()
        add("rewrite", "Ctrl+R", page.rewrite)
        add("rewrite_rest", "Ctrl+Shift+R", lambda: composing.rewrite(view.places))
        add("alternatives_command", "", partial(page.open_tab, "words"))
        add("other_lines", "Ctrl+K", lambda: composing.find_candidates(view.place[0]))
        add("polish_line", "Ctrl+J", lambda: composing.polish_line(view.place[0]))
        add("mend", "Ctrl+E", composing.mend)
        menu.addSeparator()
        add("step_back", "PgUp", partial(composing.step, False))
        add("step_on", "PgDown", partial(composing.step, True))

    def _inspect(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        for number, tab in enumerate(TABS, 1):
            is_reference = tab in ("precedents", "rhymes")
            add(f"tab_{tab}", f"Ctrl+{number}", partial(window.open_tab, tab), on_poem=not is_reference)
        menu.addSeparator()
        add("other_scope", "F3", window.writing.switch_scope)

    def _view(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        for number, room in enumerate(ROOMS, 1):
            add(f"room_{room}", f"Alt+{number}", partial(window.enter, room), on_poem=False)
        add("present", "F5", window.present)
        add("poem_alone", "F11", lambda: None, on_poem=False).setCheckable(True)
        self.actions["poem_alone"].toggled.connect(window.hide_columns)
        menu.addSeparator()
        for name, key in SWITCHES.items():
            action = add(name, key, lambda: None, on_poem=False)
            action.setCheckable(True)
            action.setChecked(window.is_shown(name))
            action.toggled.connect(lambda shown, name=name: window.prefer(name, "yes" if shown else "no"))
        self._choice(menu, "compared_book", {book: term(book) for book in ("xinyun", "tongyun")})
        self._choice(menu, "script", {name: tr(f"script_{name}") for name in ("typed", "simplified", "traditional")})
        menu.addSeparator()
        self._choice(menu, "pace", {name: tr(f"pace_{name}") for name in PACES})
        self._choice(menu, "theme", {"": tr("system"), "light": tr("light"), "dark": tr("dark")})
        self._choice(menu, "language", {"": tr("system"), "zh": "中文", "en": "English"})
