"""The 93 attributes of each pseudosyllable (Ng et al., section 2)."""

from collections.abc import Sequence

import numpy as np

from pylid.arrays import Bools, Floats, Ints
from pylid.attributes.contours import Contour
from pylid.attributes.names import ATTRIBUTE_NAMES, SYLLABLE_MEASURES
from pylid.attributes.syllables import Syllables
from pylid.frontend.framing import FRAME_SHIFT_S

REFERENCE_F0_HZ = 100.0
_SMALLEST_DIVISOR = 1e-6  # Far below a frame's duration or an audible change of F0 or energy.

type Columns = dict[str, Floats]
# For each kind of window, the mean and deviation that apply to each syllable.
type Moments = dict[str, tuple[Floats, Floats]]


def compute_attributes(pitch: Floats, energy: Floats, syllables: Syllables) -> Floats:
    """A float32 matrix of syllables × 93, whose columns are `ATTRIBUTE_NAMES`."""
    if len(syllables) == 0:
        return np.zeros((0, len(ATTRIBUTE_NAMES)), np.float32)
    widths = syllables.ends - syllables.starts
    offsets = np.cumsum(widths) - widths
    frames = np.arange(widths.sum()) + np.repeat(syllables.starts - offsets, widths)

    voiced = pitch[frames, 2] > 0
    voiced_counts = np.add.reduceat(voiced, offsets, dtype=np.intp)
    # A syllable from someone else's alignment may be unvoiced: it gets the F0 carried through it.
    has_f0: Bools = voiced.copy()
    has_f0[(offsets + syllables.nuclei - syllables.starts)[voiced_counts == 0]] = True
    f0_frames = frames[has_f0]
    f0_semitones = 12 * np.log2(pitch[f0_frames, 1].astype(np.float64) / REFERENCE_F0_HZ)

    columns = {
        **_contour_attributes("f0", f0_frames, f0_semitones, syllables),
        **_contour_attributes("en", frames, energy[frames, 0].astype(np.float64), syllables),
        "nuclei_separation.raw": _separations_s(syllables),
        "syllable_width.raw": widths * FRAME_SHIFT_S,
        "voiced_ratio.raw": voiced_counts / widths,
    }
    columns |= _normalised_by_syllables(columns, syllables.phrases)
    return np.array([columns[name] for name in ATTRIBUTE_NAMES], np.float32).T.copy()


def _contour_attributes(kind: str, frames: Ints, values: Floats, syllables: Syllables) -> Columns:
    bounds = np.append(np.searchsorted(frames, syllables.starts), len(frames))
    contour = Contour(frames * FRAME_SHIFT_S, values, bounds)

    # No window but the file reaches across a phrase break. A phrase's last syllable has no
    # follower, so it shares the pair of the syllable before it.
    this = np.arange(len(syllables))
    phrase_ends = np.cumsum(np.bincount(syllables.phrases)) - 1
    phrase_starts = np.append(0, phrase_ends[:-1] + 1)
    earliest, latest = phrase_starts[syllables.phrases], phrase_ends[syllables.phrases]
    following = np.minimum(this + 1, latest)
    fits = {
        "segment": contour.fit(this, this, order=2),
        "pair": contour.fit(np.maximum(following - 1, earliest), following, order=4),
        "triplet": contour.fit(np.maximum(this - 1, earliest), following),
        "phrase": contour.fit(phrase_starts, phrase_ends).take(syllables.phrases),
    }
    file = contour.fit(this[:1], this[-1:])
    moments = {
        "file": (file.mean, file.deviation),
        **{window: (fits[window].mean, fits[window].deviation) for window in ("phrase", "triplet")},
    }

    nucleus = contour.nearest(syllables.nuclei * FRAME_SHIFT_S)
    low, high, offset_s = contour.extremes()
    measures = [f"{kind}_{measure}" for measure in ("nucleus", "max", "min")]
    columns = _normalised(measures, np.array([values[nucleus], high, low]), moments)
    columns[f"{kind}_span.raw"] = high - low
    columns[f"{kind}_difference.raw"] = _divide(high - low, offset_s)
    for window, fit in fits.items():
        for order, coefficient in enumerate(fit.coefficients.T, 1):
            columns[f"{kind}_regression.{window}{order}"] = coefficient
    for window in ("triplet", "phrase"):
        line = fits[window].line_at(contour.times_s[nucleus])
        columns[f"{kind}_residue.{window}"] = values[nucleus] - line
    return columns


def _separations_s(syllables: Syllables) -> Floats:
    """The time to the next nucleus; before a phrase break, the syllable's own width."""
    frames = syllables.ends - syllables.starts
    continues = np.flatnonzero(np.diff(syllables.phrases) == 0)
    frames[continues] = np.diff(syllables.nuclei)[continues]
    return frames * FRAME_SHIFT_S


def _normalised_by_syllables(raw: Columns, phrases: Ints) -> Columns:
    """By the other syllables' values, where a frame-based measure uses all frames."""
    values = np.array([raw[f"{measure}.raw"] for measure in SYLLABLE_MEASURES])
    # Each measure's phrases are groups of their own, so that one count serves all.
    groups = (phrases + (phrases[-1] + 1) * np.arange(len(values))[:, None]).ravel()
    sizes = np.bincount(groups)

    def phrase_mean(table: Floats) -> Floats:
        means = np.bincount(groups, table.ravel()) / sizes
        return np.asarray(means[groups].reshape(table.shape))

    mean = phrase_mean(values)
    moments = {
        "file": (values.mean(axis=1, keepdims=True), values.std(axis=1, keepdims=True)),
        "phrase": (mean, np.sqrt(phrase_mean((values - mean) ** 2))),
    }
    return _normalised(SYLLABLE_MEASURES, values, moments)


def _normalised(measures: Sequence[str], values: Floats, moments: Moments) -> Columns:
    """A row of `values` for each measure: as it is, and with bias removal and Z-normalisation
    over each window (section 2.2)."""
    variants = {"raw": values}
    for window, (mean, deviation) in moments.items():
        variants[f"ub_{window}"] = unbiased = values - mean
        variants[f"z_{window}"] = _divide(unbiased, deviation)
    return {
        f"{measure}.{variant}": table[row]
        for variant, table in variants.items()
        for row, measure in enumerate(measures)
    }


def _divide(numerator: Floats, denominator: Floats) -> Floats:
    """The quotient, or 0 where there is none."""
    return numerator / np.where(np.abs(denominator) > _SMALLEST_DIVISOR, denominator, np.inf)
