"""One utterance, to be looked at: a picture, a Praat TextGrid, and a table of its syllables."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pylid.analysis import Speech
from pylid.attributes.names import ATTRIBUTE_NAMES
from pylid.evaluation import plots  # noqa: F401 (sets the style)
from pylid.frontend.framing import Span, frame_span_s

# Named rows of labelled spans of frames, each in time order and without overlap.
type Tiers = Mapping[str, Sequence[Span]]

_INCHES_PER_SECOND = 2.0
_WIDTH_INCHES = (8, 60)
_WAVE_COLUMNS = 4000


def syllable_tiers(speech: Speech) -> dict[str, list[Span]]:
    own = speech.syllables
    syllables = [
        Span(*edges, str(n)) for n, edges in enumerate(zip(own.starts, own.ends, strict=True), 1)
    ]
    phrases = []
    for phrase, members in groupby(range(len(own)), own.phrases.__getitem__):
        indices = list(members)
        phrases.append(Span(own.starts[indices[0]], own.ends[indices[-1]], str(phrase + 1)))
    return {"phrases": phrases, "syllables": syllables}


def syllable_table(speech: Speech, offset_s: float) -> Iterator[list[object]]:
    yield ["syllable", "phrase", "start_s", "nucleus_s", "end_s", *ATTRIBUTE_NAMES]
    own = speech.syllables
    for index, (nucleus_s, attributes) in enumerate(
        zip(speech.nuclei, speech.attributes, strict=True)
    ):
        start_s, end_s = frame_span_s(own.starts[index], own.ends[index])
        times = (f"{offset_s + time_s:.4f}" for time_s in (start_s, nucleus_s, end_s))
        yield [index + 1, own.phrases[index] + 1, *times, *attributes]


def text_grid(speech: Speech, tiers: Tiers, offset_s: float) -> Iterator[str]:
    """Praat's long text format: an interval tier for each of `tiers`, then the nuclei."""
    duration_s = len(speech.samples) / speech.rate_hz

    def extent(start_s: float, end_s: float) -> list[str]:
        return [f"xmin = {offset_s + start_s:.6f}", f"xmax = {offset_s + end_s:.6f}"]

    def tier_head(number: int, kind: str, name: str) -> list[str]:
        return [
            f"item [{number}]:",
            f'class = "{kind}"',
            f"name = {_quoted(name)}",
            *extent(0, duration_s),
        ]

    yield from ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *extent(0, duration_s)]
    yield from ["tiers? <exists>", f"size = {len(tiers) + 1}", "item []:"]
    for number, (name, spans) in enumerate(tiers.items(), 1):
        intervals = list(_with_gaps(spans, duration_s))
        yield from [*tier_head(number, "IntervalTier", name), f"intervals: size = {len(intervals)}"]
        for index, (start_s, end_s, label) in enumerate(intervals, 1):
            yield from [
                f"intervals [{index}]:",
                *extent(start_s, end_s),
                f"text = {_quoted(label)}",
            ]
    yield from [
        *tier_head(len(tiers) + 1, "TextTier", "nuclei"),
        f"points: size = {len(speech.nuclei)}",
    ]
    for index, time_s in enumerate(speech.nuclei, 1):
        yield from [f"points [{index}]:", f"number = {offset_s + time_s:.6f}", f'mark = "{index}"']


def utterance_figure(speech: Speech, tiers: Tiers, offset_s: float, title: str) -> Figure:
    """After Ng et al., Fig. 1: dotted lines mark nuclei, and solid ones start phrases."""
    duration_s = len(speech.samples) / speech.rate_hz
    heights = [1.1, 1.6, 1.6, 0.3 * len(tiers)]
    width = float(np.clip(_INCHES_PER_SECOND * duration_s, *_WIDTH_INCHES))
    figure = Figure((width, sum(heights) + 0.9), layout="constrained")
    wave, pitch, energy, labels = figure.subplots(4, sharex=True, height_ratios=heights)
    times_s = offset_s + speech.times

    firsts = np.unique(
        np.linspace(0, len(speech.samples), _WAVE_COLUMNS, endpoint=False, dtype=int)
    )
    envelope = (extreme.reduceat(speech.samples, firsts) for extreme in (np.minimum, np.maximum))
    wave.fill_between(offset_s + firsts / speech.rate_hz, *envelope, color="0.3", linewidth=0.4)
    wave.set(title=title, ylabel="waveform", xlim=(offset_s, offset_s + duration_s))
    pitch.plot(times_s, np.where(speech.f0 > 0, speech.f0, np.nan), ".", markersize=3)
    pitch.set(ylabel="F0, Hz")
    energy.plot(times_s, speech.energy, linewidth=1, label=["overall", "sonorant band"])
    loudest_db = speech.energy.max(initial=-100)
    energy.set(ylabel="energy, dB", ylim=(loudest_db - 65, loudest_db + 5))
    energy.legend(loc="lower right", ncols=2, framealpha=0.9)
    phrase_starts_s = [frame_span_s(span.start, span.end)[0] for span in tiers["phrases"]]
    for axes in (wave, pitch, energy):
        for marks_s, style in ((speech.nuclei, ":"), (np.array(phrase_starts_s), "-")):
            place = axes.get_xaxis_transform()
            axes.vlines(offset_s + marks_s, 0, 1, "0.3", style, linewidth=0.7, transform=place)
    _draw_tiers(labels, tiers, offset_s, width / duration_s)
    return figure


def _draw_tiers(axes: Axes, tiers: Tiers, offset_s: float, inches_per_s: float) -> None:
    for row, spans in enumerate(tiers.values()):
        boxes = []
        for span in spans:
            start_s, end_s = frame_span_s(span.start, span.end)
            boxes.append((offset_s + start_s, end_s - start_s))
            if (end_s - start_s) * inches_per_s > 0.05 * len(span.label):
                middle_s = offset_s + (start_s + end_s) / 2
                axes.text(
                    middle_s, row, span.label, size=6, ha="center", va="center", in_layout=False
                )
        axes.broken_barh(
            boxes, (row - 0.4, 0.8), facecolor="#d6e4f3", edgecolor="0.4", linewidth=0.4
        )
    axes.set_yticks(range(len(tiers)), list(tiers))
    axes.set(xlabel="time, s", ylim=(len(tiers) - 0.5, -0.5))


def _with_gaps(spans: Sequence[Span], duration_s: float) -> Iterator[tuple[float, float, str]]:
    """Praat's intervals must cover the whole time."""
    reached_s = 0.0
    for span in spans:
        start_s, end_s = frame_span_s(span.start, span.end)
        if start_s > reached_s:
            yield reached_s, start_s, ""
        yield start_s, end_s, span.label
        reached_s = end_s
    yield reached_s, duration_s, ""


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
