"""Pseudosyllables and phrases (Ng et al., section 2, after Pfitzinger et al. 1996).

Lengths are in frames of 10 ms; a reach extends that far to either side.
"""

import functools
import math
from dataclasses import dataclass

import numpy as np

from pylid.arrays import Bools, Floats, Ints
from pylid.frontend.energy import SILENCE_DB
from pylid.frontend.speech import detect_speech, pad, running_max
from pylid.kernels import kernel

# Sonority: the sonorant band, floored at this depth below the loudest vowel nearby, with a bonus
# for periodicity, under a Gaussian window.
LEVEL_REACH = 100
DEPTH_DB = 38.0
VOICING_DB = 8.0
CORRELATION_DB = 14.0
SMOOTHING_SIGMA = 1.4

# Contrast: how far a frame stands above its neighbours, none counting for more than the limit.
# Their window lags, which favours the start of a vowel over a sonorant after it. A share of
# sonority itself stays in, for a long vowel has little contrast.
CONTRAST_SIGMA = 4.5
CONTRAST_LAG = 1.7
CONTRAST_LIMIT_DB = 10.0
SONORITY_SHARE = 0.1

# A peak of contrast needs this prominence, and more for each dB that it lies under a neighbour.
PEAK_REACH = 60
PROMINENCE_DB = 0.6
MASKING_REACH = 15
MASKING_DB_PER_DB = 0.18

# Two frames lie on one vowel if sonority sags less than this between them. A nucleus stays within
# reach of its vowel's summit, and two that are level to within the step become one.
SAG_DB = 0.1
SUMMIT_REACH = 2
PLATEAU_STEP_DB = 1.5

# A phrase ends where nuclei are this many times their median separation apart, or at a long pause.
OUTLIER_RATIO = 2.5
LONG_PAUSE_FRAMES = 30


@dataclass(frozen=True)
class Syllables:
    """One value a syllable, in time order: frames `start <= nucleus < end`, and a phrase from 0."""

    starts: Ints
    nuclei: Ints
    ends: Ints
    phrases: Ints

    def __len__(self) -> int:
        return len(self.nuclei)


def find_syllables(pitch: Floats, energy: Floats, speech: Bools | None = None) -> Syllables:
    """Find the pseudosyllables in the output of `track_pitch` and `compute_energy`.

    `speech` is that of `detect_speech`, if the caller has it.
    """
    speech = detect_speech(pitch, energy) if speech is None else speech
    if not speech.any():
        return Syllables(*np.zeros((4, 0), np.int32))
    band_db = energy[:, 1].astype(np.float64)
    nuclei = _find_nuclei(pitch, band_db, speech)
    starts, ends = _find_edges(nuclei, _smooth(band_db), speech)
    return Syllables(starts, nuclei, ends, number_phrases(starts, nuclei, ends))


def _find_nuclei(pitch: Floats, band_db: Floats, speech: Bools) -> Ints:
    # With silence at both ends, a vowel that the recording cuts short is a peak like any other.
    margin = LEVEL_REACH
    voiced = pad(speech & (pitch[:, 2] > 0), margin, False)
    correlation = pad(speech * np.maximum(pitch[:, 0], 0), margin, 0)
    band_db = pad(np.where(speech, band_db, SILENCE_DB), margin, SILENCE_DB)

    level_db = running_max(np.where(voiced, band_db, SILENCE_DB), LEVEL_REACH, SILENCE_DB)
    floor_db = level_db - DEPTH_DB
    periodicity_db = _smooth(VOICING_DB * voiced + CORRELATION_DB * correlation)
    sonority_db = _smooth(np.maximum(band_db, floor_db) + periodicity_db)

    masking_db = running_max(sonority_db, MASKING_REACH, SILENCE_DB) - sonority_db
    contrast_db = _contrast_db(sonority_db, _gaussian(CONTRAST_SIGMA, CONTRAST_LAG))
    prominence_db = _prominence_db(
        (1 - SONORITY_SHARE) * contrast_db + SONORITY_SHARE * sonority_db
    )
    prominent = prominence_db > PROMINENCE_DB + MASKING_DB_PER_DB * masking_db
    peaks = np.flatnonzero(prominent & running_max(voiced, 1, False) & (band_db > floor_db))
    summits = np.unique(_climb(peaks, sonority_db))
    nuclei = _nearest(np.flatnonzero(voiced), _join_plateaus(summits, sonority_db))
    return np.unique(nuclei - margin).astype(np.int32)


def number_phrases(starts: Ints, nuclei: Ints, ends: Ints) -> Ints:
    phrases = np.zeros(len(nuclei), np.int32)
    if len(nuclei) > 1:
        separations = np.diff(nuclei)
        outliers = separations > OUTLIER_RATIO * np.median(separations)
        phrases[1:] = np.cumsum(outliers | (starts[1:] - ends[:-1] >= LONG_PAUSE_FRAMES))
    return phrases


def _nearest(choices: Ints, frames: Ints) -> Ints:
    return choices.take(np.searchsorted((choices[:-1] + choices[1:]) / 2, frames))


@functools.cache
def _gaussian(sigma: float, lag: float = 0.0) -> Floats:
    reach = math.ceil(2.5 * sigma)
    window: Floats = np.exp(-0.5 * ((np.arange(-reach, reach + 1) + lag) / sigma) ** 2)
    window /= window.sum()
    return window


def _smooth(contour: Floats) -> Floats:
    window = _gaussian(SMOOTHING_SIGMA)
    reach = len(window) // 2
    extended = contour.take(np.arange(-reach, len(contour) + reach), mode="clip")
    return np.convolve(extended, window, "valid")


@kernel(fastmath=True)
def _contrast_db(sonority_db: Floats, window: Floats) -> Floats:
    """Contrast turns a shoulder, which is a weak vowel beside a strong one, into a peak."""
    reach = len(window) // 2
    contrast_db = np.zeros(len(sonority_db))
    for frame in range(reach, len(sonority_db) - reach):
        neighbours_db = sonority_db[frame - reach :]
        total_db = 0.0
        for i in range(len(window)):
            lead_db = sonority_db[frame] - neighbours_db[i]
            total_db += window[i] * min(max(lead_db, -CONTRAST_LIMIT_DB), CONTRAST_LIMIT_DB)
        contrast_db[frame] = total_db
    return contrast_db


@kernel()
def _prominence_db(contour_db: Floats) -> Floats:
    """At each maximum the lesser of the falls on its two sides, and 0 elsewhere."""
    prominence_db = np.zeros(len(contour_db))
    for frame in range(1, len(contour_db) - 1):
        if contour_db[frame - 1] < contour_db[frame] >= contour_db[frame + 1]:
            before, after = contour_db[frame::-1], contour_db[frame:]
            prominence_db[frame] = min(_fall_db(before), _fall_db(after))
    return prominence_db


@kernel()
def _fall_db(from_peak_db: Floats) -> float:
    """How far a contour falls before it climbs above its start."""
    fall_db = 0.0
    for level_db in from_peak_db[:PEAK_REACH]:
        if level_db > from_peak_db[0]:
            break
        fall_db = max(fall_db, from_peak_db[0] - level_db)
    return fall_db


@kernel()
def _climb(peaks: Ints, sonority_db: Floats) -> Ints:
    """Contrast peaks on the flank of a long vowel; move such a peak up, but leave a shoulder."""
    moved = peaks.copy()
    for i, peak in enumerate(peaks):
        step = 1 if sonority_db[peak + 1] > sonority_db[peak] else -1
        summit = peak
        while (
            0 < summit < len(sonority_db) - 1 and sonority_db[summit + step] > sonority_db[summit]
        ):
            summit += step
        left, right = min(peak, summit), max(peak, summit)
        if right - left > SUMMIT_REACH and _deepest_sag(sonority_db, left, right)[1] < SAG_DB:
            moved[i] = summit - step * SUMMIT_REACH
    return moved


@kernel()
def _join_plateaus(peaks: Ints, sonority_db: Floats) -> Ints:
    """Contrast peaks at both ends of a long level vowel; put one nucleus in its middle instead."""
    nuclei = peaks.copy()
    for i in range(1, len(peaks)):
        left, right = peaks[i - 1], peaks[i]
        level = abs(sonority_db[left] - sonority_db[right]) < PLATEAU_STEP_DB
        if level and _deepest_sag(sonority_db, left, right)[1] < SAG_DB:
            nuclei[i - 1] = nuclei[i] = (left + right) // 2
    return nuclei


@kernel()
def _deepest_sag(contour_db: Floats, left: int, right: int) -> tuple[int, float]:
    """Where after `left`, and how far, a contour lies furthest under its chord to `right`."""
    slope_db = (contour_db[right] - contour_db[left]) / (right - left)
    deepest, deepest_db = right, -np.inf
    for frame in range(left + 1, right):
        sag_db = contour_db[left] + slope_db * (frame - left) - contour_db[frame]
        if sag_db > deepest_db:
            deepest, deepest_db = frame, sag_db
    return deepest, deepest_db


@kernel()
def _find_edges(nuclei: Ints, band_db: Floats, speech: Bools) -> tuple[Ints, Ints]:
    """Widen each nucleus as far as a pause, or else the valley before the next nucleus."""
    starts, ends = nuclei.copy(), nuclei.copy()
    for i in range(len(nuclei)):
        earliest = ends[i - 1] if i > 0 else 0
        while starts[i] > earliest and speech[starts[i] - 1]:
            starts[i] -= 1
        latest = nuclei[i + 1] if i + 1 < len(nuclei) else len(speech)
        while ends[i] < latest and speech[ends[i]]:
            ends[i] += 1
        if ends[i] == latest < len(speech):
            ends[i] = _valley(band_db, nuclei[i], latest)
    return starts, ends


@kernel()
def _valley(band_db: Floats, left: int, right: int) -> int:
    """The minimum between two nuclei; beside a shoulder, which has none, the deepest sag."""
    lowest = left
    for frame in range(left, right + 1):
        if band_db[frame] < band_db[lowest]:
            lowest = frame
    return lowest if left < lowest < right else _deepest_sag(band_db, left, right)[0]
