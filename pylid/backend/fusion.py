"""From the raw scores of one or more systems to log-likelihoods, ratios and probabilities.

This is multiclass logistic regression in the manner of Brümmer's FoCal, except that each system's
say grows with the amount of speech. With one system it is calibration.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pylid.arrays import Floats
from pylid.backend.scores import has_speech
from pylid.model_files import reading_json, save_json

# With so much speech a system has its plain weight. It also stands in for an unknown amount.
REFERENCE_SPEECH_S = 10.0
OUT_OF_SET_PRIOR = 0.2  # NIST LRE 2007: the target has 0.5, and the other languages share 0.3.


@dataclass(frozen=True)
class Fusion:
    """The log-likelihood of language l is the sum over systems k of

        growth(speech, half_weight_s[k]) × (weights[k] × raw[k, l] + offsets[k, l]).

    That of any other language is their mean + margin[0] + margin[1] × growth.
    """

    systems: tuple[str, ...]
    languages: tuple[str, ...]
    weights: Floats
    half_weight_s: Floats
    offsets: Floats
    margin: Floats

    @classmethod
    def fixed(cls, systems: tuple[str, ...], languages: tuple[str, ...], weights: Floats) -> Fusion:
        """A plain weighted sum, as in Ng et al., section 6.3."""
        offsets = np.zeros((len(systems), len(languages)))
        return cls(systems, languages, weights, np.zeros(len(systems)), offsets, np.zeros(2))

    def log_likelihoods(self, raw: Floats, speech_s: Floats) -> Floats:
        """Utterances × languages, from systems × utterances × languages."""
        say = growth(speech_s, self.half_weight_s[:, None]) * has_speech(raw)
        terms = self.weights[:, None, None] * raw + self.offsets[:, None, :]
        fused: Floats = np.einsum("ku,kul->ul", say, terms)
        return fused

    def other_log_likelihoods(self, log_likelihoods: Floats, speech_s: Floats) -> Floats:
        """For each utterance, that it is in none of the languages."""
        other = log_likelihoods.mean(axis=1) + margin_basis(speech_s) @ self.margin
        return np.where(has_speech(log_likelihoods), other, 0.0)

    def open_set_ratios(self, log_likelihoods: Floats, speech_s: Floats) -> Floats:
        return detection_ratios(
            log_likelihoods, self.other_log_likelihoods(log_likelihoods, speech_s)
        )

    def save(self, path: Path) -> None:
        save_json(path, {name: np.asarray(value).tolist() for name, value in vars(self).items()})

    @classmethod
    def load(cls, path: Path) -> Fusion:
        with reading_json(path) as fields:
            systems, languages = (tuple(map(str, fields[key])) for key in ("systems", "languages"))
            shapes = {
                "weights": (len(systems),),
                "half_weight_s": (len(systems),),
                "offsets": (len(systems), len(languages)),
                "margin": (2,),
            }
            arrays = {key: np.array(fields[key], float).reshape(shapes[key]) for key in shapes}
            finite = all(np.isfinite(array).all() for array in arrays.values())
            if not (systems and finite and (arrays["half_weight_s"] >= 0).all()):
                raise ValueError
            return cls(systems, languages, **arrays)


def growth(speech_s: Floats, half_weight_s: Floats | float) -> Floats:
    """0 with no speech and 1 at the reference. It levels off: more speech is still one speaker."""
    share = speech_s / np.maximum(speech_s + half_weight_s, 1e-9)
    relative: Floats = share * (1 + half_weight_s / REFERENCE_SPEECH_S)
    return relative


def margin_basis(speech_s: Floats) -> Floats:
    return np.column_stack([np.ones(len(speech_s)), growth(speech_s, REFERENCE_SPEECH_S)])


def detection_ratios(log_likelihoods: Floats, other: Floats | None = None) -> Floats:
    """Each language against the rest; with `other`, against NIST's open-set alternative."""
    nothing = np.full((len(log_likelihoods), 1), -np.inf)
    before = np.logaddexp.accumulate(np.hstack([nothing, log_likelihoods[:, :-1]]), axis=1)
    after = np.logaddexp.accumulate(np.hstack([nothing, log_likelihoods[:, :0:-1]]), axis=1)
    rest = np.logaddexp(before, after[:, ::-1]) - np.log(log_likelihoods.shape[1] - 1)
    if other is not None:
        share = OUT_OF_SET_PRIOR / 0.5
        rest = np.logaddexp(rest + np.log(1 - share), other[:, None] + np.log(share))
    return np.where(has_speech(log_likelihoods)[:, None], log_likelihoods - rest, 0.0)
