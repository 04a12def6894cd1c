"""The front end on samples in memory."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from pylid.arrays import Bools, Floats
from pylid.attributes.measures import compute_attributes
from pylid.attributes.syllables import Syllables, find_syllables
from pylid.errors import PylidError
from pylid.frontend.audio import resample
from pylid.frontend.energy import compute_energy
from pylid.frontend.framing import frame_centres_s
from pylid.frontend.pitch import track_pitch
from pylid.frontend.settings import FrontendSettings
from pylid.frontend.speech import count_speech_s, detect_speech


@dataclass(frozen=True)
class Speech:
    """The resampled audio, and the matrices that stage 1 writes: one row a 10 ms frame."""

    samples: Floats
    rate_hz: int
    pitch: Floats
    energy: Floats

    @cached_property
    def syllables(self) -> Syllables:
        return find_syllables(self.pitch, self.energy, self._is_speech)

    @property
    def times(self) -> Floats:
        """Frame centres in seconds."""
        return frame_centres_s(len(self.pitch))

    @property
    def f0(self) -> Floats:
        """F0 in Hz, 0 where unvoiced."""
        return self.pitch[:, 1] * self.pitch[:, 2]

    @property
    def nuclei(self) -> Floats:
        """The times of the syllable nuclei in seconds."""
        return self.times[self.syllables.nuclei]

    @cached_property
    def attributes(self) -> Floats:
        """Syllables × 93, with the columns of `pylid.ATTRIBUTE_NAMES`."""
        return compute_attributes(self.pitch, self.energy, self.syllables)

    @cached_property
    def speech_seconds(self) -> float:
        """The duration less its pauses, tones and noise."""
        return count_speech_s(self._is_speech)

    @cached_property
    def _is_speech(self) -> Bools:
        return detect_speech(self.pitch, self.energy)


def analyze(samples: ArrayLike, rate: float, settings: FrontendSettings | None = None) -> Speech:
    """Finds the pitch, energy and pseudosyllables of mono float samples in ±1, at `rate` Hz."""
    settings = settings or FrontendSettings()
    mono = np.asarray(samples)
    if mono.ndim == 2 and mono.shape[1] == 1:
        mono = mono[:, 0]
    if mono.ndim != 1:
        raise PylidError(
            f"samples of shape {mono.shape} are not mono; pass one channel, as x[:, 0]"
        )
    if mono.dtype.kind != "f":
        raise PylidError(f"samples must be floats in ±1, not {mono.dtype}; divide int16 by 32768")
    mono = resample(mono, rate, settings.rate_hz)
    pitch = track_pitch(
        mono, settings.rate_hz, min_f0_hz=settings.min_f0_hz, max_f0_hz=settings.max_f0_hz
    )
    energy = compute_energy(mono, settings.rate_hz)
    return Speech(mono, settings.rate_hz, pitch, energy)
