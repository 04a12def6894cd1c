"""What the HMMs hear: the speech frames alone, normalised, with their time derivatives."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from pylid.arrays import Floats, Ints
from pylid.errors import PylidError
from pylid.frontend.cepstral_pitch import cepstral_pitch
from pylid.frontend.framing import check_frame_count, windows
from pylid.frontend.mfcc import MfccSettings, compute_mfcc
from pylid.frontend.normalisation import NORMALISATIONS, deltas, normalise_with_deltas
from pylid.frontend.settings import FrontendSettings
from pylid.frontend.speech import detect_speech
from pylid.hmm.models import moments_of
from pylid.model_files import reading_json, save_json

SOURCES = ("tracker", "cepstral", "mfcc")
# The paper normalises utterances of about 3 s. Longer ones are cut, so that all lengths look alike.
WINDOW_FRAMES = 300
MIN_SPEECH_FRAMES = 10
SLOPE_REACHES = (5, 12)  # About a half and a whole syllable to either side.


@dataclass(frozen=True)
class Features:
    """Row i of `values` is frame `frames[i]` of an utterance of `num_frames`."""

    values: Floats
    frames: Ints
    num_frames: int

    @cached_property
    def moments(self) -> Floats:
        return moments_of(self.values)


@dataclass(frozen=True)
class FeatureSettings:
    """The source is MFCC, or power, F0 and its reliability: from our tracker, or the cepstrum."""

    source: str
    normalisation: str
    slopes: bool
    frontend: FrontendSettings = field(default_factory=FrontendSettings)
    mfcc: MfccSettings = field(default_factory=MfccSettings)

    def __post_init__(self) -> None:
        if self.source not in SOURCES or self.normalisation not in NORMALISATIONS:
            raise PylidError(f"the source must be in {SOURCES}, normalised by {NORMALISATIONS}")

    @property
    def is_prosodic(self) -> bool:
        return self.source != "mfcc"

    @property
    def spectral_columns(self) -> int:
        return {"tracker": 0, "cepstral": 2, "mfcc": self.mfcc.num_ceps}[self.source]

    @property
    def dimensions(self) -> int:
        statics = 3 if self.is_prosodic else self.mfcc.num_ceps
        return statics * (3 + self.slopes * len(SLOPE_REACHES))

    def spectral(self, samples: Floats, rate_hz: int) -> Floats | None:
        """What the source needs beside pitch and energy."""
        if rate_hz != self.frontend.rate_hz:
            raise PylidError(f"the model is for {self.frontend.rate_hz} Hz; analyse at that rate")
        if self.source == "mfcc":
            return compute_mfcc(samples, self.mfcc)
        return cepstral_pitch(samples, rate_hz) if self.source == "cepstral" else None

    def features(self, pitch: Floats, energy: Floats, spectral: Floats | None) -> Features:
        """No rows if there is too little speech."""
        frames = np.flatnonzero(detect_speech(pitch, energy, hear_band=not self.is_prosodic))
        if spectral is not None:
            check_frame_count(len(spectral), len(pitch))
            frames = frames[frames < len(spectral)]
        if len(frames) < MIN_SPEECH_FRAMES:
            return Features(np.empty((0, self.dimensions), np.float32), frames[:0], len(pitch))
        if spectral is None:
            statics = _prosody(energy[frames], _bridged_f0_hz(pitch[frames]), pitch[frames, 0])
        elif self.source == "cepstral":
            statics = _prosody(energy[frames], spectral[frames, 1], spectral[frames, 0])
        else:
            statics = spectral[frames]
        parts = [
            self._normalised(statics[window]) for window in windows(len(frames), WINDOW_FRAMES)
        ]
        return Features(np.concatenate(parts), frames, len(pitch))

    def _normalised(self, statics: Floats) -> Floats:
        values = normalise_with_deltas(statics, self.normalisation)
        reaches = SLOPE_REACHES if self.slopes else ()
        return np.hstack([values, *(deltas(values[:, : statics.shape[1]], r) for r in reaches)])

    def save(self, folder: Path) -> None:
        save_json(folder / "features.json", asdict(self))

    @classmethod
    def load(cls, folder: Path) -> FeatureSettings:
        with reading_json(folder / "features.json") as saved:
            frontend = FrontendSettings(**saved.pop("frontend"))
            mfcc = MfccSettings(**saved.pop("mfcc"))
            return cls(**saved, frontend=frontend, mfcc=mfcc)


def _prosody(energy: Floats, f0_hz: Floats, reliability: Floats) -> Floats:
    log_f0 = np.log(np.maximum(f0_hz, 1))
    return np.stack([energy[:, 0], log_f0, reliability], axis=1, dtype=np.float32)


def _bridged_f0_hz(pitch: Floats) -> Floats:
    """The tracker's own bridges over unvoiced frames may lean on a ring tone, or span a pause."""
    voiced = np.flatnonzero(pitch[:, 2])
    if len(voiced) == 0:
        return pitch[:, 1]
    f0_hz: Floats = np.exp(np.interp(np.arange(len(pitch)), voiced, np.log(pitch[voiced, 1])))
    return f0_hz
