"""Speech detection: find the vowels, then take in the sounds around them.

Every level is relative and every window is local, so neither the gain nor the rest of the
recording matters. Lengths are in frames of 10 ms; a reach extends that far to either side.
"""

import numpy as np
from numpy.typing import NDArray

from pylid.arrays import Bools, Floats
from pylid.frontend.energy import SILENCE_DB
from pylid.frontend.framing import FRAME_SHIFT_S, check_frame_count
from pylid.kernels import kernel

# The background is the level that is kept up throughout a window of this reach.
BACKGROUND_REACH = 100
OVER_BACKGROUND_DB = 4.0

# The talker's level is that of the loudest vowel within this reach.
LEVEL_REACH = 300
VOWEL_UNDER_LEVEL_DB = 30.0
CONSONANT_UNDER_LEVEL_DB = 40.0

CONSONANT_REACH = 20
# A gap of up to twice this is the closure of a stop; a longer one is a pause.
CLOSURE_REACH = 7

# A tone's energy repeats: (lag, width, the most it may differ from itself in dB, on average).
# Short beeps must repeat more closely; the longer lags find pairs of tones, which beat.
# White noise differs from itself by about 0.5 dB, and must not pass.
TONE_TESTS = ((2, 5, 0.07), (2, 11, 0.15), (4, 25, 0.25), (5, 25, 0.25), (6, 25, 0.25))
TONE_EDGE_REACH = 3
GLIDE_HZ_PER_FRAME = 0.05
GLIDE_REACH = 3


def detect_speech(pitch: Floats, energy: Floats, *, hear_band: bool = True) -> Bools:
    """Return one flag a frame: true in speech, its unvoiced consonants included.

    For a system that claims to hear prosody alone, the overall energy stands in for the band's.
    """
    if not hear_band:
        energy = energy[:, :1].repeat(2, axis=1)
    if len(energy) == 0:
        return np.zeros(0, np.bool_)
    tones = _find_tones(pitch, energy)
    overall_db, band_db = (np.where(tones, SILENCE_DB, column) for column in energy.T)
    band_rise_db = _rise_over_background_db(band_db)
    rise_db = np.maximum(band_rise_db, _rise_over_background_db(overall_db))

    voiced = pitch[:, 2] > 0
    vowels = voiced & (band_rise_db > OVER_BACKGROUND_DB)
    vowels &= _rise_over_valley_db(energy[:, 1]) > OVER_BACKGROUND_DB
    vowels = _near(_throughout(vowels, 1), 1)
    level_db = running_max(np.where(vowels, overall_db, SILENCE_DB), LEVEL_REACH, SILENCE_DB)
    vowels &= overall_db > level_db - VOWEL_UNDER_LEVEL_DB

    audible = voiced | (rise_db > OVER_BACKGROUND_DB)
    audible &= overall_db > level_db - CONSONANT_UNDER_LEVEL_DB
    return _fill_closures(audible & _near(vowels, CONSONANT_REACH)) & ~tones


def silence_rejected(pitch: Floats, energy: Floats, vad: Floats) -> None:
    """Turns the frames that somebody else's speech detection rejects into silence, in place."""
    check_frame_count(len(vad), len(pitch))
    rejected = np.flatnonzero(vad[: len(pitch)] < 0.5)
    pitch[rejected, 0] = pitch[rejected, 2] = 0
    energy[rejected] = SILENCE_DB


def count_speech_s(speech: Bools) -> float:
    return round(np.count_nonzero(speech) * FRAME_SHIFT_S, 2)


@kernel()
def running_max[Scalar: np.generic](
    values: NDArray[Scalar], reach: int, outside: float
) -> NDArray[Scalar]:
    """The maximum within `reach` of each frame, where frames beyond the ends hold `outside`."""
    maxima, length = pad(values, reach, outside), 2 * reach + 1
    width = 1
    while width < length:  # Each pass doubles the window.
        step = min(width, length - width)
        earlier, later = maxima, maxima[step:]
        maxima = np.empty_like(later)
        for index in range(len(later)):
            maxima[index] = max(earlier[index], later[index])
        width += step
    return maxima


@kernel()
def pad[Scalar: np.generic](
    values: NDArray[Scalar], margin: int, outside: float
) -> NDArray[Scalar]:
    """Like `np.pad` with a constant, which would take longer than the work done on the result."""
    padded = np.full(len(values) + 2 * margin, outside, values.dtype)
    for index in range(len(values)):
        padded[margin + index] = values[index]
    return padded


def _rise_over_background_db(level_db: Floats) -> Floats:
    # Beyond the ends lies silence, so that adding real silence there changes nothing.
    # Taking the maximum first keeps a brief dip in the noise from passing for its level.
    kept_up_db = -running_max(-running_max(level_db, 2, SILENCE_DB), BACKGROUND_REACH, -SILENCE_DB)
    return level_db - running_max(kept_up_db, BACKGROUND_REACH, SILENCE_DB)


def _rise_over_valley_db(level_db: Floats) -> Floats:
    # Hum that passes for a tone now and then would otherwise leave islands that look like speech.
    return level_db + running_max(-level_db, 2 * BACKGROUND_REACH, -np.inf)


def _find_tones(pitch: Floats, energy: Floats) -> Bools:
    suspects = (energy[:, 0] > SILENCE_DB) & ~_find_glides(pitch)
    tones = np.zeros(len(energy), np.bool_)
    for lag, width, tolerance_db in TONE_TESTS:
        _mark_repeats(tones, suspects, energy, lag, width, tolerance_db)
    return _near(tones, TONE_EDGE_REACH)


@kernel()
def _mark_repeats(
    tones: Bools, suspects: Bools, energy: Floats, lag: int, width: int, tolerance_db: float
) -> None:
    """Mark each window, centred on a suspect, in which both energies recur `lag` frames later."""
    running_db = np.zeros(len(energy) + 1)
    for frame in range(len(energy) - lag):
        overall_db = abs(energy[frame + lag, 0] - energy[frame, 0])
        band_db = abs(energy[frame + lag, 1] - energy[frame, 1])
        running_db[frame + 1] = running_db[frame] + (overall_db + band_db) / 2
    for start in range(len(energy) - width - lag + 1):
        end = start + width + lag
        change_db = running_db[start + width] - running_db[start]
        if change_db < width * tolerance_db and suspects[(start + end) // 2]:
            tones[start:end] = True


def _find_glides(pitch: Floats) -> Bools:
    """Where F0 keeps moving one way, which a voice's does even at a steady level."""
    step_hz = np.zeros(len(pitch), pitch.dtype)
    step_hz[1:] = (pitch[1:, 1] - pitch[:-1, 1]) * pitch[1:, 2]
    rising = _throughout(step_hz > GLIDE_HZ_PER_FRAME, GLIDE_REACH)
    falling = _throughout(step_hz < -GLIDE_HZ_PER_FRAME, GLIDE_REACH)
    return _near(rising | falling, 2 * GLIDE_REACH)


def _fill_closures(sounds: Bools) -> Bools:
    widened = _near(pad(sounds, CLOSURE_REACH, False), CLOSURE_REACH)
    return _throughout(widened, CLOSURE_REACH)[CLOSURE_REACH:-CLOSURE_REACH]


def _near(flags: Bools, reach: int) -> Bools:
    return running_max(flags, reach, False)


def _throughout(flags: Bools, reach: int) -> Bools:
    return ~running_max(~flags, reach, True)
