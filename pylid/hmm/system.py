"""`prosodic_hmm` and `phonetic_hmm`: an acoustic and a trigram score for each language."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pylid.arrays import Floats, Ints
from pylid.errors import PylidError
from pylid.frontend.framing import Span, windows
from pylid.hmm.features import WINDOW_FRAMES, Features
from pylid.hmm.supervectors import supervector
from pylid.hmm.tokenisers import Decoding, Tokeniser, Tokenisers
from pylid.hmm.trigrams import Trigrams
from pylid.hmm.viterbi import tokens_of
from pylid.model_files import load_array, save_array

if TYPE_CHECKING:
    from pylid.analysis import Speech

SVM_COST = 1500.0
# Weights beside the log likelihood a frame, fitted on held-out speakers and rounded.
PHONETIC_SVM_WEIGHT = 4.0
PROSODIC_SVM_WEIGHT = 10.0
PPRLM_WEIGHT = 13.0
# If every language listened to every tokeniser, costs would grow with the square of their number.
MAX_SHARED_TOKENISERS = 8
_MAX_TRAINING_VALUES = 1 << 28  # 1 GB of supervectors


class Decoded(NamedTuple):
    """An utterance's features, and each tokeniser's path: none if it has no usable speech."""

    values: Floats
    decodings: Sequence[Decoding]


@dataclass(frozen=True)
class HmmSystem:
    """`svm` is (supervector + 1, languages), or empty. `listeners[t, l]` is the weight of
    tokeniser t in language l's trigram score: the same for each shared tokeniser in PPRLM, else the
    identity. `trigrams` holds those of each tokeniser that has a listener."""

    tokenisers: Tokenisers
    trigrams: Mapping[int, Trigrams]
    listeners: Floats
    svm: Floats

    @property
    def languages(self) -> tuple[str, ...]:
        return self.tokenisers.languages

    @classmethod
    def train(
        cls,
        tokenisers: Tokenisers,
        utterances: Sequence[Decoded],
        languages: Sequence[str],
        *,
        pprlm: bool = True,
        svm: bool = True,
    ) -> HmmSystem:
        """`languages` gives the language of each utterance, all of which have speech."""
        if differing := sorted(set(languages) ^ set(tokenisers.languages)):
            raise PylidError(
                f"{', '.join(differing)}: a language needs a tokeniser and training speech; "
                "train both on the same languages"
            )
        labels = [tokenisers.languages.index(language) for language in languages]
        count = len(tokenisers.languages)
        listeners, shared = np.eye(count), _shared(tokenisers)
        if pprlm:
            listeners[:] = 0
            listeners[list(shared)] = PPRLM_WEIGHT / len(shared)
        trigrams = {}
        for index, tokeniser in _with_listeners(tokenisers, listeners):
            sequences: list[list[Ints]] = [[] for _ in range(count)]
            for (_, decodings), label in zip(utterances, labels, strict=True):
                sequences[label].append(tokens_of(decodings[index].states, len(tokeniser.names))[0])
            trigrams[index] = Trigrams.train(len(tokeniser.names), sequences)
        table = _train_svm(tokenisers, utterances, labels) if svm else np.zeros((0, count))
        return cls(tokenisers, trigrams, listeners, table)

    def parts(self, utterance: Decoded) -> Floats:
        """(2, languages): the acoustic and the trigram scores; 0 throughout without speech."""
        parts = np.zeros((2, len(self.languages)))
        for index, (log_likelihood, states, _) in enumerate(utterance.decodings):
            parts[0, index] = log_likelihood
            if trigrams := self.trigrams.get(index):
                tokens = tokens_of(states, trigrams.num_tokens)[0]
                parts[1] += self.listeners[index] * trigrams.score(tokens)
        if utterance.decodings and len(self.svm):
            vector = _supervector(self.tokenisers, utterance, slice(None))
            parts[0] += vector @ self.svm[:-1] + self.svm[-1]
        return parts.astype(np.float32)

    def speech_parts(self, speech: Speech) -> Floats:
        features = self.features(speech)
        return self.parts(Decoded(features.values, self.tokenisers.decode(features)))

    def score_speech(self, speech: Speech) -> Floats:
        """One raw score a language; 0 throughout if there is no usable speech."""
        return raw_scores(self.speech_parts(speech))

    def tokenise(self, speech: Speech, language: str) -> list[Span]:
        """The best path through that language's HMMs."""
        tokeniser = self.tokenisers.members[self.languages.index(language)]
        features = self.features(speech)
        tokens, frames = tokeniser.timed_tokens(tokeniser.decode(features).states, features)
        spans = zip(tokens, frames.tolist(), strict=True)
        return [Span(start, end, tokeniser.names[token - 1]) for token, (start, end) in spans]

    def features(self, speech: Speech) -> Features:
        settings = self.tokenisers.settings
        spectral = settings.spectral(speech.samples, speech.rate_hz)
        return settings.features(speech.pitch, speech.energy, spectral)

    def save(self, folder: Path) -> None:
        for index, trigrams in self.trigrams.items():
            trigrams.save(folder / str(index + 1))
        save_array(folder / "listeners.npy", self.listeners)
        save_array(folder / "svm.npy", self.svm)
        self.tokenisers.save(folder)

    @classmethod
    def load(cls, folder: Path) -> HmmSystem:
        tokenisers = Tokenisers.load(folder)
        count = len(tokenisers.languages)
        listeners = load_array(folder / "listeners.npy", (count, count))
        trigrams = {
            index: Trigrams.load(folder / str(index + 1), len(tokeniser.names), count)
            for index, tokeniser in _with_listeners(tokenisers, listeners)
        }
        svm = load_array(folder / "svm.npy", (None, count))
        if len(svm) not in (0, _supervector_size(tokenisers) + 1):
            raise PylidError(f"{folder / 'svm.npy'} belongs to other HMMs; train the model again")
        return cls(tokenisers, trigrams, listeners, svm)


def raw_scores(parts: Floats) -> Floats:
    scores = parts.sum(axis=0, dtype=np.float64)
    return np.asarray(scores - scores.mean(), np.float32)


def _shared(tokenisers: Tokenisers) -> dict[int, Tokeniser]:
    step = math.ceil(len(tokenisers.members) / MAX_SHARED_TOKENISERS)
    return dict(list(enumerate(tokenisers))[::step])


def _with_listeners(tokenisers: Tokenisers, listeners: Floats) -> list[tuple[int, Tokeniser]]:
    return [(index, own) for index, own in enumerate(tokenisers) if listeners[index].any()]


def _supervector(tokenisers: Tokenisers, utterance: Decoded, rows: slice) -> Floats:
    values, with_spreads = utterance.values[rows], tokenisers.settings.is_prosodic
    return np.concatenate(
        [
            supervector(
                tokeniser.hmms, values, utterance.decodings[index].states[rows], with_spreads
            )
            for index, tokeniser in _shared(tokenisers).items()
        ]
    )


def _supervector_size(tokenisers: Tokenisers) -> int:
    settings = tokenisers.settings
    columns = 1 + settings.dimensions * (2 if settings.is_prosodic else 1)
    return columns * sum(tokeniser.hmms.stay.size for tokeniser in _shared(tokenisers).values())


def _train_svm(tokenisers: Tokenisers, utterances: Sequence[Decoded], labels: list[int]) -> Floats:
    """Trains on windows: there are many, and they resemble short tests."""
    # Imported here because scoring has no use for scipy's optimisers.
    from pylid.backend.svm import train_svms

    size, count = _supervector_size(tokenisers), len(tokenisers.languages)
    by_language: list[list[tuple[Decoded, slice]]] = [[] for _ in range(count)]
    for utterance, label in zip(utterances, labels, strict=True):
        by_language[label] += [
            (utterance, rows) for rows in windows(len(utterance.values), WINDOW_FRAMES)
        ]
    share = max(1, _MAX_TRAINING_VALUES // (size * count))
    kept = [own[:: math.ceil(len(own) / share)] for own in by_language]
    vectors = np.empty((sum(map(len, kept)), size), np.float32)
    for vector, (utterance, rows) in zip(vectors, chain(*kept), strict=True):
        vector[:] = _supervector(tokenisers, utterance, rows)
    window_labels = np.repeat(np.arange(count), [len(own) for own in kept])
    weight = PROSODIC_SVM_WEIGHT if tokenisers.settings.is_prosodic else PHONETIC_SVM_WEIGHT
    return weight * np.vstack(train_svms(vectors, window_labels, SVM_COST))
