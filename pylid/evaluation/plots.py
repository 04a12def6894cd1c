"""Pictures. Each function returns a figure, which `save_figure` writes in its file's format."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pylid.arrays import Floats
from pylid.files import atomic_output

# Names come from users, and a $ in one is not mathematics.
matplotlib.rcParams.update(
    {"text.parse_math": False, "font.size": 9, "pdf.fonttype": 42, "svg.fonttype": "none"}
)

_ROW_INCHES = 0.125
_LABEL_POINTS = 7
_MAX_LABELS = 150


def save_figure(figure: Figure, path: Path) -> None:
    with atomic_output(path) as stream:
        figure.savefig(stream, format=path.suffix[1:], dpi=110)


def line_style(index: int) -> dict[str, Any]:
    """Ten colours, then the same with other dashes."""
    return {"color": f"C{index % 10}", "linestyle": ("-", "--", ":", "-.")[index // 10 % 4]}


def bar_style(index: int) -> dict[str, Any]:
    """The same colours, with hatching where a line has dashes."""
    hatch = ("", "//////", "......", "xxxxxx")[index // 10 % 4]
    return {"color": line_style(index)["color"], "hatch": hatch, "hatchcolor": "white"}


def panels(count: int, columns: int, inches: tuple[float, float]) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure((inches[0] * columns, inches[1] * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def z_heat_map(z: Floats, rows: Sequence[str], columns: Sequence[str], title: str) -> Figure:
    """Margins are worked out from the labels, as a layout engine is slow on so many."""
    column_inches = _ROW_INCHES if len(columns) > 30 else 0.4
    width = max(2.5, column_inches * min(len(columns), _MAX_LABELS))
    height = max(1.5, _ROW_INCHES * min(len(rows), _MAX_LABELS))
    left, bottom = (0.25 + 0.062 * min(60, max(map(len, labels))) for labels in (rows, columns))
    full_width, full_height = left + width + 0.8, bottom + height + 0.4
    figure = Figure((full_width, full_height))

    def place(x: float, inches: float, tall: float) -> Axes:
        y = bottom + height - tall
        return figure.add_axes(
            (x / full_width, y / full_height, inches / full_width, tall / full_height)
        )

    axes = place(left, width, height)
    top = max(10.0, float(z.max()))
    image = axes.imshow(z, aspect="auto", interpolation="nearest", vmin=0, vmax=top)
    for axis, labels, rotation in ((axes.yaxis, rows, 0), (axes.xaxis, columns, 90)):
        shown = range(0, len(labels), math.ceil(len(labels) / _MAX_LABELS))
        axis.set_ticks(shown, [labels[i] for i in shown], size=_LABEL_POINTS, rotation=rotation)
    figure.suptitle(title, y=1 - 0.12 / full_height, size=10)
    figure.colorbar(image, place(left + width + 0.12, 0.14, min(height, 2.5)), label="z")
    return figure


def distributions(values: Mapping[str, Mapping[str, Floats]], units: Mapping[str, str]) -> Figure:
    """A panel for each attribute, with a curve for each language."""
    figure, all_axes = panels(len(values), 3, (3.6, 2.5))
    for axes, (name, by_language) in zip(all_axes, values.items(), strict=True):
        pooled = np.concatenate(list(by_language.values()))
        edges = _bin_edges(pooled)
        for index, own in enumerate(by_language.values()):
            shares = 100 * np.histogram(own, edges)[0] / len(own)
            axes.plot((edges[:-1] + edges[1:]) / 2, shares, linewidth=1.2, **line_style(index))
        axes.set(title=name, xlabel=units[name], ylabel="% of syllables", ylim=(0, None))
    languages = list(next(iter(values.values())))
    figure.legend(all_axes[0].lines, languages, loc="outside upper center", ncols=6, frameon=False)
    return figure


def z_against_accuracy(points: Mapping[str, Mapping[str, tuple[Floats, Floats]]]) -> Figure:
    """A panel for each test set, with a cloud of (z, accuracy in %) for each label."""
    figure, all_axes = panels(len(points), 3, (4.2, 3.8))
    for axes, (test, clouds) in zip(all_axes, points.items(), strict=True):
        for label, (z, accuracy) in clouds.items():
            axes.scatter(z, accuracy, s=8, alpha=0.55, linewidths=0, label=label)
        axes.axhline(50, color="grey", linewidth=0.6)
        axes.set(title=test, xlabel="z on the training speakers", ylabel="pairwise accuracy, %")
        axes.legend(loc="upper left", markerscale=2)
    return figure


def _bin_edges(values: Floats) -> Floats:
    """About 24 bins over all but the tails, each a whole number of steps if values are stepped."""
    low, high = np.percentile(values, [1, 99], method="nearest")
    width = (high - low) / 24 or 1.0
    distinct = np.unique(values[(low <= values) & (values <= high)])
    if 1 < len(distinct) < 200:
        step = float(np.median(np.diff(distinct)))
        low, width = low - step / 2, step * math.ceil(width / step)
    edges: Floats = low + width * np.arange(max(3, math.ceil((high - low) / width) + 1))
    return edges
