"""A text's commonest n-grams and its coverage, as pictures."""

import threading
import warnings
from collections.abc import Sequence
from io import BytesIO

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from engine.corpus.coverage import Coverage
from engine.files import File

_NAMES = ("Words", "Bigrams", "Trigrams")
_COLOURS = ("#1f6fa8", "#c8691c", "#3d8a5a")
_MAX_LABEL_LENGTH = 28
_DRAWING = threading.Lock()
"""Matplotlib's font cache and text parser are not safe to share between threads."""

# These would copy a private text's characters into the log.
warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from font", UserWarning)


def commonest(name: str, tables: Sequence[Sequence[tuple[str, int]]]) -> File:
    with _DRAWING:
        figure = Figure((11, 6), layout="constrained")
        figure.suptitle(f"The commonest in {name}", fontsize=15, fontweight="bold")
        for place, (table, title, colour) in enumerate(zip(tables, _NAMES, _COLOURS, strict=True), 1):
            axes = figure.add_subplot(1, len(tables), place)
            bars = axes.barh(range(len(table)), [count for _, count in table], color=colour)
            axes.bar_label(bars, fmt="{:,.0f}", padding=3, fontsize=9, color="#444444")
            labels = [
                gram if len(gram) <= _MAX_LABEL_LENGTH else f"{gram[:_MAX_LABEL_LENGTH]}…"
                for gram, _ in table
            ]
            axes.set_yticks(range(len(table)), labels, fontsize=11)
            axes.set(title=title, xticks=[], ylim=(max(*map(len, tables), 8) - 0.4, -0.6), xmargin=0.25)
            axes.tick_params(length=0)
            axes.spines[:].set_visible(False)
        return _picture(figure, f"{name}-commonest")


def coverage(name: str, coverages: Sequence[Coverage]) -> File:
    with _DRAWING:
        figure = Figure((9, 5.5), layout="constrained")
        figure.suptitle(f"Coverage of {name}", fontsize=15, fontweight="bold")
        axes = figure.add_subplot(xscale="log")
        for curve, title, colour in zip(coverages, _NAMES, _COLOURS, strict=True):
            if not curve.total:
                continue
            ranks = np.geomspace(1, curve.distinct, 400)
            needed = [curve.needed(0.5), curve.needed(0.9)]
            label = f"{title}: {needed[0]:,} cover 50%, {needed[1]:,} cover 90%"
            axes.plot(ranks, curve.shares(ranks), color=colour, linewidth=2, label=label)
            axes.plot(needed, curve.shares(needed), "o", color=colour)
        for share in (0.5, 0.9):
            axes.axhline(share, color="#888888", linestyle=":", linewidth=1)
        axes.set(xlabel="Distinct items, commonest first", ylabel="Share of all occurrences", ylim=(0, 1.02))
        axes.set_xlim(left=1)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter("")
        axes.yaxis.set_major_locator(MaxNLocator(11, steps=[1]))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside lower center", frameon=False, fontsize=11)
        return _picture(figure, f"{name}-coverage")


def _picture(figure: Figure, name: str) -> File:
    png = BytesIO()
    figure.savefig(png, format="png", dpi=115)
    return File(name=f"{name.replace('/', '-')}.png", data=png.getvalue())
