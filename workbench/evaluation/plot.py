"""BLEU against entropy along the variety dial, beside the paper's systems."""

import io
from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from workbench.evaluation.metrics import Estimate
from workbench.files import write_file

# Entropy and BLEU-1, from tables 5 and 3 of He et al. (2023).
PAPER = {
    5: {"SMT": (5.64, 3.02), "ANMT": (6.11, 6.50), "PPG": (6.12, 7.33), "Delib": (6.10, 6.51)}
    | {"AtoS": (6.17, 7.64), "StoA": (6.14, 6.97)},
    7: {"SMT": (5.75, 3.14), "ANMT": (5.92, 6.32), "PPG": (6.07, 7.55), "Delib": (5.96, 6.23)}
    | {"AtoS": (6.09, 6.86), "StoA": (6.02, 7.58)},
}
OURS, THEIRS = "#1d5c8a", "#a8500f"
RIGHT, LEFT, BELOW = ((5, 3), "left"), ((-5, 3), "right"), ((5, -10), "left")  # a label's offset and alignment
# Labels that would run into a neighbour on the right.
CROWDED = {(5, "Delib"): LEFT, (5, "PPG"): LEFT, (5, "1"): BELOW, (7, "ANMT"): LEFT, (7, "StoA"): LEFT, (7, "1"): BELOW}


def plot_variety(points: Mapping[tuple[int, float], Mapping[str, Estimate]], file: Path) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    for axes, (width, published) in zip(figure.subplots(1, 2, sharey=True), PAPER.items(), strict=True):
        ours = {f"{dial:g}": (m["entropy"], m["bleu1"]) for (at, dial), m in points.items() if at == width}
        (x, x_margin), (y, y_margin) = (zip(*axis, strict=True) for axis in zip(*ours.values(), strict=True))
        axes.errorbar(x, y, y_margin, x_margin, "o-", color=OURS, elinewidth=0.6, label="Tuiqiao, by --variety")
        axes.plot(*zip(*published.values(), strict=True), "s", color=THEIRS, label="The paper, on its own test set")
        for name, point in (dict(zip(ours, zip(x, y, strict=True), strict=True)) | published).items():
            offset, align = CROWDED.get((width, name), RIGHT)
            axes.annotate(name, point, offset, textcoords="offset points", ha=align, fontsize=8)
        axes.set(title=f"{width} characters a line", xlabel="Character entropy (nats)", ylabel="BLEU-1")
        axes.margins(x=0.1)
        axes.legend(frameon=False, fontsize=8, loc="lower left")
    figure.savefig(content := io.BytesIO(), format="png", dpi=100)
    write_file(file, content.getvalue())
