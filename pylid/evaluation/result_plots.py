"""Pictures of results. A system has the same colour in all of them."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pylid.arrays import Bools, Floats
from pylid.evaluation.metrics import det_curves
from pylid.evaluation.plots import bar_style, line_style, panels
from pylid.evaluation.results import Result, by_test

_DET_TICKS_PERCENT = (0.5, 1, 2, 5, 10, 20, 40, 60, 80)
_MIN_TRIALS_IN_BIN = 20
_MAX_NUMBERED_LANGUAGES = 15


def det_figure(results: Sequence[Result]) -> Figure:
    """The mean of the languages' curves, which crosses the diagonal at the mean EER."""
    figure, tests = _panel_per_test(results, (3.7, 3.9))
    ticks = _probit(np.array(_DET_TICKS_PERCENT) / 100)
    for axes, own in tests:
        for index, result in enumerate(own):
            misses, false_alarms = _mean_det_curve(result)
            axes.plot(
                _probit(false_alarms), _probit(misses), label=result.system, **line_style(index)
            )
        axes.axline((0, 0), slope=1, color="grey", linewidth=0.5)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(ticks, [f"{tick:g}" for tick in _DET_TICKS_PERCENT])
        limits = (ticks[0], ticks[-1])
        axes.set(xlim=limits, ylim=limits, xlabel="false alarms, %", ylabel="misses, %")
        axes.grid(linewidth=0.3)
    return _with_legend(figure)


def eer_figure(results: Sequence[Result]) -> Figure:
    rows = len(results[0].languages)
    figure, tests = _panel_per_test(results, (3.7, 1.4 + rows * min(0.5, 12 / rows)))
    for axes, own in tests:
        height = 0.8 / len(own)
        for index, result in enumerate(own):
            places = np.arange(len(result.languages)) + (index + 0.5) * height - 0.4
            eers = 100 * result.figures.eer_per_language
            axes.barh(places, eers, height, label=result.system, **bar_style(index))
        tested = zip(own[0].languages, own[0].figures.confusion.sum(axis=1), strict=True)
        axes.set_yticks(
            range(rows), [name if has else f"{name} (untested)" for name, has in tested]
        )
        axes.set(xlabel="EER, %", xlim=(0, None), ylim=(rows - 0.5, -0.5))
    return _with_legend(figure)


def calibration_figure(results: Sequence[Result]) -> Figure:
    """Among trials whose llr gives some probability at even odds, the share that are targets."""
    figure, tests = _panel_per_test(results, (3.7, 3.9))
    for axes, own in tests:
        for index, result in enumerate(own):
            is_target, weights = _trials(result)
            stated = (1 + np.tanh(result.scores / 2)) / 2
            bins = np.minimum(10 * stated, 9).astype(int).ravel()
            counts, total, claimed, found = (
                np.bincount(bins, (weights * x).ravel() if x is not None else None, 10)
                for x in (None, 1, stated, is_target)
            )
            shown = (counts >= _MIN_TRIALS_IN_BIN) & (total > 0)
            points = claimed[shown] / total[shown], found[shown] / total[shown]
            axes.plot(*points, marker="o", markersize=3, label=result.system, **line_style(index))
        axes.axline((0, 0), slope=1, color="grey", linewidth=0.5)
        axes.set(
            xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel="stated probability", ylabel="share true"
        )
    return _with_legend(figure)


def confusion_figure(results: Sequence[Result]) -> Figure:
    """The systems of one test set. Each row is in % of a true language's utterances."""
    side = min(12, 1.7 + 0.32 * len(results[0].languages))
    figure, all_axes = panels(len(results), max(1, int(11.5 // side)), (side, side))
    for axes, result in zip(all_axes, results, strict=True):
        counts = result.figures.confusion
        tested = counts.any(axis=1)
        columns = [*result.languages, *(["(none)"] if counts[:, -1].any() else [])]
        shares = 100 * counts[tested, : len(columns)] / counts[tested].sum(axis=1, keepdims=True)
        axes.pcolormesh(
            *(np.arange(n + 1) - 0.5 for n in shares.shape[::-1]),
            shares,
            cmap="Blues",
            vmin=0,
            vmax=100,
        )
        axes.set_xticks(
            range(len(columns)), columns, rotation=45, ha="right", rotation_mode="anchor"
        )
        axes.set_yticks(range(len(shares)), np.array(result.languages)[tested])
        axes.set(title=result.system, ylim=(len(shares) - 0.5, -0.5))
        if len(result.languages) <= _MAX_NUMBERED_LANGUAGES:
            for (row, column), share in np.ndenumerate(shares):
                colour = "white" if share > 55 else "black"
                axes.text(
                    column,
                    row,
                    f"{share:.0f}",
                    ha="center",
                    va="center",
                    color=colour,
                    in_layout=False,
                )
    return figure


def _panel_per_test(
    results: Sequence[Result], inches: tuple[float, float]
) -> tuple[Figure, list[tuple[Axes, list[Result]]]]:
    tests = dict(by_test(results))
    figure, all_axes = panels(len(tests), 3, inches)
    for axes, test in zip(all_axes, tests, strict=True):
        axes.set_title(test)
    return figure, list(zip(all_axes, tests.values(), strict=True))


def _with_legend(figure: Figure) -> Figure:
    columns = 2 * min(3, len(figure.axes))
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=columns, frameon=False)
    return figure


def _trials(result: Result) -> tuple[Bools, Floats]:
    """Which scores are targets, and weights that give targets and the others half each."""
    columns = np.arange(len(result.languages))
    is_target = result.labels[:, None] == columns
    tested = np.isin(columns, result.labels)
    per_utterance = 1 / np.bincount(result.labels)[result.labels, None]
    return is_target, per_utterance * np.where(is_target, 1, tested / (tested.sum() - 1))


def _mean_det_curve(result: Result) -> tuple[Floats, Floats]:
    """Averages the languages' curves at equal differences of miss and false-alarm rate."""
    is_target, weights = _trials(result)
    differences = np.linspace(-1, 1, 401)
    curves = []
    for language in np.unique(result.labels):
        (misses,), (false_alarms,) = det_curves(
            result.scores[:, language], is_target[:, language], weights[None, :, language]
        )
        curves.append(np.interp(differences, misses - false_alarms, misses))
    mean_misses = np.mean(curves, axis=0)
    return mean_misses, mean_misses - differences


def _probit(rates: Floats) -> Floats:
    return np.array([NormalDist().inv_cdf(rate) for rate in np.clip(rates, 1e-4, 1 - 1e-4)])
