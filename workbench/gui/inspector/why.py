"""Why a composed cell holds its character: the odds before and after the mask or gate."""

from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTextBrowser

from workbench.composing.values import Decision, Odds, Restriction, Working
from workbench.figures.palette import Palette
from workbench.gui.inspector.focus import Focus
from workbench.gui.widgets import quiet_html, tr
from workbench.prosody.explaining import TONE_NAMES


class WhyPanel(QTextBrowser):
    def __init__(self, palette: Palette) -> None:
        super().__init__()
        self._palette, self._quiet = palette, partial(quiet_html, palette=palette)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(8)

    def show_focus(self, focus: Focus) -> None:
        line, place = focus.place
        working = focus.poem.working(line)
        decision = working.decisions[place] if working and working.text[place] == focus.poem.at(focus.place) else None
        self.setHtml(self._explain(working, decision, place) if working and decision else self._quiet(tr("why_hint")))

    def _explain(self, working: Working, decision: Decision, place: int) -> str:
        old, new, settings = working.draft[place], working.text[place], working.settings
        allowed = "/".join(TONE_NAMES.get(tone, "") for tone in decision.allowed)
        verdict = tr(f"why_{decision.reason or 'kept'}", old=old, new=new)
        parts = [f"<p style='font-size:18px'>{escape(verdict)}</p>"]
        if working.origin == "composed":
            parts.append(self._quiet(tr(f"why_draft_{settings.method}", tones=allowed, removed=decision.draft.removed)))
            parts.append(self._table(decision.draft, old, "mask" if settings.method == "atos" else ""))
        step = {"atos": ("", "guard"), "stoa": ("gate", "gate_guard")}[settings.method][settings.guarded]
        sentence = tr("why_polish", old=old, keep=decision.keep, replace=1 - decision.keep)
        parts.append(
            self._quiet(sentence + (tr(f"why_removed_{step}", removed=decision.polish.removed) if step else ""))
        )
        return "".join([*parts, self._table(decision.polish, new, step), self._quiet(tr("why_footnote"))])

    def _table(self, restriction: Restriction, chosen: str, step: str) -> str:
        rows = (
            {tr("before"): restriction.before, tr(f"after_{step}"): restriction.after}
            if step
            else {"": restriction.before}
        )
        cells = "".join(
            f"<tr><td valign=middle>{self._quiet(name)}</td>{self._odds(odds, chosen)}</tr>"
            for name, odds in rows.items()
        )
        return f"<table cellpadding=3 width=100%>{cells}</table>"

    def _odds(self, odds: Odds, chosen: str) -> str:
        return "".join(
            f"<td align=center width=13% bgcolor={self._palette.rule if text == chosen else self._palette.field}>"
            f"<span style='font-size:22px'>{escape(text)}</span><br><small>{share:.1%}</small></td>"
            for text, share in odds
        )
