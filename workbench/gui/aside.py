"""A second poem beside the first: the other method's, an earlier revision, or changes that are proposed."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.composing.values import Poem
from workbench.figures.palette import Palette
from workbench.figures.scansion import report_of
from workbench.gui.lists import List
from workbench.gui.poem_view import PoemView
from workbench.gui.widgets import button, column, holder, label, named, row, tick_box, tr
from workbench.prosody.checker import Place
from workbench.prosody.explaining import term


class Aside(QWidget):
    taken = Signal()
    dismissed = Signal()
    revised = Signal()  # a proposed change was ticked or unticked

    def __init__(self, palette: Palette) -> None:
        super().__init__()
        named(self, "aside")
        self.poem: Poem | None = None
        self.role = ""  # `rival`, `revision` or `proposal`
        self._base: Poem | None = None
        self._proposal: Poem | None = None
        self._places: list[Place] = []
        self.heading, self.view, self.changes = (
            label(look="quiet", centred=True),
            PoemView(palette),
            List(tr("proposal"), "ticks"),
        )
        self.guarded = tick_box(tr("guarded"), tr("guarded_tip"))
        self.take, self.close_button = (button("", act, "tool") for act in (self.taken.emit, self.dismissed.emit))
        self._keys = label(tr("proposal_keys"), "quiet", wrap=False)
        self.changes.itemChanged.connect(self._apply_ticks)
        # These go under both poems, so that the two keep the same size and their lines stay level.
        self.controls = holder(row(None, self._keys, self.guarded, self.take, self.close_button))
        self.setLayout(column(self.heading, (self.view, 1), margin=4))
        self.put_away()

    def offer(self, role: str, poem: Poem, heading: str) -> None:
        self.role, self.poem = role, poem
        self.heading.setText(heading)
        self.take.setText(tr(f"take_{role}"))
        self.close_button.setText(tr("reject" if role == "proposal" else "close"))
        self.changes.setVisible(role == "proposal")
        self.guarded.setVisible(role == "rival")
        self.guarded.setChecked(poem.settings.guarded)
        self.show()
        self._keys.setVisible(role == "proposal")
        self.controls.show()

    def propose(self, base: Poem, proposal: Poem) -> None:
        self._base, self._proposal = base, proposal
        self._places = [place for place in base.places if base.at(place) != proposal.at(place)]
        self.changes.blockSignals(True)
        self.changes.clear()
        faults = report_of(base).faults
        for line, cell in self._places:
            working = proposal.working(line)
            decision = working.decisions[cell] if working else None
            cured = [term(f.kind, "zh") for f in faults if (line, cell) in (f[:2], *f.related)]
            reason = " · ".join([term(decision.reason if decision and decision.reason else "wording"), *cured[:1]])
            text = tr("change", line=line + 1, old=base.at((line, cell)), new=proposal.at((line, cell)), reason=reason)
            self.changes.add(text).setCheckState(Qt.CheckState.Checked)
        self.changes.blockSignals(False)
        self.changes.setCurrentRow(0)
        self.offer("proposal", proposal, tr("proposal"))
        self.changes.setFocus()

    def put_away(self) -> None:
        self.poem, self.role = None, ""
        self.hide()
        self.controls.hide()
        self.changes.hide()

    def _apply_ticks(self) -> None:
        assert self._base and self._proposal
        states = (self.changes.item(index).checkState() for index in range(self.changes.count()))
        refused = [place for place, state in zip(self._places, states, strict=True) if state != Qt.CheckState.Checked]
        self.poem = self._proposal.with_cells({place: self._base.at(place) for place in refused})
        for place in refused:
            self.poem = self.poem.with_pin(place, dict(self._base.pins).get(place))
        self.revised.emit()
