"""Times the real window against its targets: `python -m tests.benchmarks.window`. Needs Linux's /proc.

Every time is given by the clock and as processor time, which a busy machine disturbs less.
`--growth` instead composes 1,000 poems in the window, and weighs its memory along the way.
"""

import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median

from PySide6.QtCore import Qt, QTimer, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.benchmarks.launch import megabytes, processor_seconds
from tests.gui.user import User
from workbench.cli.window import tune_interpreter
from workbench.composing.values import Poem
from workbench.corpus.classics import classics
from workbench.gui.inspector.inspector import TABS
from workbench.gui.worker import Worker
from workbench.library.session import Revision, Session, as_text
from workbench.library.store import Library
from workbench.teaching.marking import MOST_AT_ONCE

SESSIONS = 10_000
FIRST_LINE = "江上孤舟带月归"


def report(name, target, samples):
    """Samples are pairs of seconds: by the clock, and of processor time."""
    clock, processor = ([1000 * sample[part] for sample in samples] for part in (0, 1))
    figures = "".join(f"{figure:9.0f}" for times in (clock, processor) for figure in (median(times), max(times)))
    print(f"{name:<44}{target:7}{len(samples):5}{figures}", flush=True)


def timed(act, *arguments):
    """A gesture that waits for no worker or thread is not charged with the work that it starts in one."""
    seconds = time.thread_time if act is painted else processor_seconds
    processor, clock = seconds(), time.perf_counter()
    act(*arguments)
    return time.perf_counter() - clock, seconds() - processor


def painted(act, *arguments):
    act(*arguments)
    QApplication.processEvents()


def launches():
    """After one launch that makes the library, warms the disk's cache, and uses everything to weigh the memory."""
    runs, command = [], [sys.executable, "-m", "tests.benchmarks.launch"]
    # A user's Python keeps its bytecode, even if this one has been told not to.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    for options in (["--memory"], [], [], []):
        began = time.time()
        output = subprocess.check_output([*command, *options], text=True, env=environment)
        runs.append({name: (began, *map(float, rest)) for name, *rest in map(str.split, output.splitlines())})
    for mark, name, target in (("typing", "a window that takes typing", 1000), ("poem", "the first poem", 3000)):
        report(f"launch to {name}", target, [(run[mark][1] - run[mark][0], run[mark][2]) for run in runs[1:]])
    return runs[0]["memory"][1:]


class Stalls:
    """The longest wait of a millisecond timer during each step of the tour."""

    def __init__(self, user):
        self._user, self._step, self._last, self.longest = user, "", (0.0, 0.0), {}
        self._timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer, timeout=self._tick)

    def step(self, name, *acts):
        """An act is a key or a function."""
        self._step, self._last = name, (time.perf_counter(), time.process_time())
        self._timer.start()
        for act in acts:
            self._user.press(act) if isinstance(act, str) else act()
            self._user.pause(20)
            self._user.wait()
        self._timer.stop()

    def _tick(self):
        now = time.perf_counter(), time.process_time()
        gaps = (new - old for new, old in zip(now, self._last, strict=True))
        self.longest[self._step] = tuple(map(max, gaps, self.longest.get(self._step, (0, 0)), strict=True))
        self._last = now


def tour(user):
    window, page, stalls = user.window, user.page, Stalls(user)
    step, actions = stalls.step, window.menus.actions
    poems = (f"{as_text(Poem(verse.lines), verse.title)}\n\n" for verse in cycle(classics()))
    (user.folder / "class.txt").write_text("".join(islice(poems, MOST_AT_ONCE)), encoding="utf-8")
    window.prefer("pace", "normal")
    step("first typing", "Ctrl+N", lambda: user.type(FIRST_LINE[:2]), lambda: user.type(FIRST_LINE[2:]))
    step("composing", "Return", lambda: user.until(lambda: not page.stage.playback.playing))
    window.prefer("pace", "instant")
    for number, tab in enumerate(TABS, 1):
        step(f"{tab} tab", f"Ctrl+{number}")
    step("whole-poem heatmap", "Ctrl+1", page.inspector.attention.scope.button(1).click)
    page.inspector.attention.scope.button(0).click()
    step("editing", "Ctrl+G", lambda: user.type("风风"), "Ctrl+E", "Return", "Ctrl+Z", "Ctrl+R", "Ctrl+J", "Esc")
    step("other lines", "Ctrl+K", "Return")
    step("overlays", "F7", "F8", "F9", "Shift+F9", "Shift+F9")
    step("scripts", *(actions[f"script={name}"].trigger for name in ("traditional", "simplified", "typed")))
    step("settings", "Ctrl+,", lambda: page.entry.length.setCurrentIndex(1), "Ctrl+,")
    step("both methods, eight lines", page.entry.methods.button(2).click, "Ctrl+Return", "PgDown", "PgDown", "Esc")
    page.entry.methods.button(0).click()
    step("presentation", "F5", lambda: user.activate(window.presentation), "H", "Space", "PgDown", "Esc")
    user.activate(window)
    for name, command in (("a.json", "export_json"), ("a.png", "export_scroll"), ("a.pdf", "export_sheet")):
        step("exports", lambda name=name, command=command: user.save_as(name, actions[command].trigger))
    step("classics", "Ctrl+Shift+F", lambda: user.type("孤平"), "Return", "Return", window.sidebar.search.clear)
    step("exercises", lambda: window.enter("exercises"), "1", window.exercises.next.click, window.exercises.next.click)
    step("marking room", lambda: window.enter("marking"))
    step(f"marking {MOST_AT_ONCE} poems", lambda: window.marking.mark([user.folder / "class.txt"]), "Down", "PgDown")
    step("marks to CSV", lambda: user.save_as("a.csv", window.marking.csv.click))
    step("reopening", "Ctrl+F", lambda: window.open_session(1), "F7", "F8", "F9")
    return stalls.longest


def gestures(user):
    """On a 律诗, with the heatmaps showing."""
    page, view, inspector = user.page, user.page.stage.view, user.page.inspector
    user.begin(FIRST_LINE)
    user.press("Ctrl+1", "Ctrl+G")
    places = Random(0).sample([place for place in user.poem.places if place[0]], 30)

    def answered(worker, channel, act, *arguments):
        act(*arguments)
        user.until(lambda: not worker.is_busy(channel))
        QApplication.processEvents()

    def each(arguments, *act):
        samples = []
        for argument in arguments:
            user.wait()
            user.pause(30)
            samples.append(timed(*act, argument))
        return samples

    services = user.bench.services
    lines = [(row, 0) for row in (2, 3, 4, 5, 6, 7, 1)]
    report("heatmap on choosing a line", 100, each(lines, answered, services.painter, "chart", view.move_to))
    points = [view.layout_of_cells.square(place).center().toPoint() for place in places]
    report("pointing at a cell", 16, each(points, painted, QTest.mouseMove, view))
    user.press("Ctrl+3")
    report("alternatives", 150, each(places[:12], answered, services.composer, "alternatives", view.move_to))
    user.press("Ctrl+4")
    words = ("不", "人", "明月", "春风", "万里", "孤舟", "杨柳", "何处是", "蓑", "长安")
    report("precedents", 100, each(words, answered, services.reader, "word", inspector.precedents.query.setText))
    user.press("Ctrl+1", "Ctrl+G")
    view.move_to((1, 0))
    report(
        "keystroke in the poem",
        16,
        each(classics()[12].lines[1] + "".join(classics()[13].lines[:4]), painted, user.type),
    )
    samples = []
    for verse in classics()[4:8]:
        user.press("Ctrl+N")
        samples += each(verse.lines[0], painted, user.type)
    report("keystroke in the first-line box", 16, samples)
    page.starting.clear()


def large_library(user):
    sidebar, keeper = user.window.sidebar, user.bench.services.keeper
    verses = islice(cycle(classics()), SESSIONS)
    now = time.time()
    Library(keeper.file).add(
        *(Session(v.title, "", (Revision(now - 3000 * n, "edited", Poem(v.lines)),)) for n, v in enumerate(verses))
    )

    def listed(act, *arguments):
        act(*arguments)
        keeper.flush()
        QApplication.processEvents()

    queries = ("月", "", "春风", "黃河", "没有这一首", "山 水", "")
    report(f"listing {SESSIONS} sessions", 100, [timed(listed, sidebar.reload)])
    report("searching them", 100, [timed(listed, sidebar.search.setText, query) for query in queries])
    report("opening one", 100, [timed(listed, user.window.open_session, n) for n in range(100, SESSIONS, 1500)])


@contextmanager
def opened(folder):
    application = QApplication([])
    qInstallMessageHandler(lambda *_: None)  # offscreen, Qt remarks on every change of layout
    user = User(folder, [Worker() for _ in range(3)])
    user.start("zh")
    tune_interpreter()
    yield user
    print(f"display: {application.platformName()}, load average {os.getloadavg()[0]:.1f}")
    user.quit()
    user.bench.services.close()


def speed(folder):
    print(f"{'milliseconds':<44} target    n   median  longest  cpu med  cpu max")
    shared, resident = launches()
    with opened(folder) as user:
        stalls = tour(user)
        report("stalls over a tour of every feature", 50, list(stalls.values()))
        for name in sorted(stalls, key=lambda name: -stalls[name][1])[:8]:
            report(f"  {name}", 50, [stalls[name]])
        gestures(user)
        large_library(user)
        print(f"memory of all processes, target 900 MB: {shared:.0f} MB (PSS), {resident:.0f} MB (sum of RSS)")


def growth(folder, poems):
    """Each poem is typed, composed, saved and shown with its heatmaps. The first tenth fills the caches.

    Only differences are given: here every worker also loads this module and Qt, which the program's do not.
    """
    lines = [line for verse in classics() for line in verse.lines]
    weights = []
    print("growth of all processes, target none")
    with opened(folder) as user:
        for number, line in enumerate(islice(cycle(lines), poems), 1):
            user.page.entry.methods.button(number % 2).click()
            user.begin(line)
            if number % max(1, poems // 10) == 0:
                weights.append(megabytes("Pss_Anon"))  # shares of libraries would shift with other programs
                print(f"after {number:5} poems: {weights[-1] - weights[0]:+.0f} MB", flush=True)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--growth", nargs="?", const=1000, type=int, metavar="POEMS")
    poems = parser.parse_args().growth
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TUIQIAO_HOME"] = folder
        if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        if poems:
            growth(Path(folder), poems)
        else:
            speed(Path(folder))


if __name__ == "__main__":
    main()
