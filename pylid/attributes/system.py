"""The `attributes` system: term frequencies, scored by a linear SVM per language."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pylid.arrays import Floats, Ints
from pylid.attributes.names import ATTRIBUTE_NAMES
from pylid.attributes.sets import Entry, read_attribute_set, write_attribute_set
from pylid.attributes.terms import Terms, terms_of
from pylid.attributes.tokens import Quantiser, Tokens, join
from pylid.errors import PylidError
from pylid.model_files import load_array, load_languages, save_array, save_languages

if TYPE_CHECKING:
    from pylid.analysis import Speech

SVM_COST = 1500.0
PIECE_SYLLABLES = 40
_RARE_FREQUENCY = 0.01
_MAX_TRAINING_VALUES = 1 << 29  # 2 GB of vectors


@dataclass(frozen=True)
class AttributeSystem:
    """`weights` is terms × languages."""

    languages: tuple[str, ...]
    quantiser: Quantiser
    entries: tuple[Entry, ...]
    weights: Floats
    biases: Floats

    @cached_property
    def terms(self) -> Terms:
        return terms_of(self.entries, self.quantiser.names)

    @classmethod
    def train(
        cls,
        quantiser: Quantiser,
        entries: Sequence[Entry],
        utterances: Sequence[Tokens],
        languages: Sequence[str],
        cost: float = SVM_COST,
    ) -> AttributeSystem:
        """`languages` gives the language of each utterance."""
        names = tuple(sorted(set(languages)))
        labels = np.array([names.index(language) for language in languages])
        weights, biases = fit_terms(terms_of(entries, quantiser.names), utterances, labels, cost)
        return cls(names, quantiser, tuple(entries), weights, biases)

    def score(self, tokens: Tokens) -> Floats:
        """One raw score a language; 0 throughout if there is no syllable."""
        if len(tokens.levels) == 0:
            return np.zeros(len(self.languages), np.float32)
        scores: Floats = utterance_vector(self.terms, tokens) @ self.weights + self.biases
        return scores

    def score_speech(self, speech: Speech) -> Floats:
        if self.quantiser.names != ATTRIBUTE_NAMES:
            raise PylidError("this system was trained on other features, so it cannot hear audio")
        levels = self.quantiser.quantise(speech.attributes)
        return self.score(Tokens(levels, speech.syllables.phrases))

    def save(self, folder: str | PathLike[str]) -> None:
        folder = Path(folder)
        self.quantiser.save(folder / "bin_edges.txt")
        write_attribute_set(folder / "attribute_set.txt", self.entries)
        save_array(folder / "svm.npy", np.vstack([self.weights, self.biases]))
        save_languages(folder, self.languages)

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> AttributeSystem:
        folder = Path(folder)
        languages = load_languages(folder)
        quantiser = Quantiser.load(folder / "bin_edges.txt")
        entries = tuple(read_attribute_set(folder / "attribute_set.txt", quantiser.names))
        num_terms = len(terms_of(entries, quantiser.names))
        svm = load_array(folder / "svm.npy", (num_terms + 1, len(languages)))
        return cls(languages, quantiser, entries, svm[:-1], svm[-1])


def term_vectors(terms: Terms, tokens: Tokens, starts: Ints, ends: Ints) -> Floats:
    """Counts per syllable. Their square roots would make scores drift with duration."""
    vectors = terms.count(tokens, starts, ends)
    vectors /= (ends - starts).astype(np.float32)[:, None]
    return vectors


def utterance_vector(terms: Terms, tokens: Tokens) -> Floats:
    if len(tokens.levels) == 0:
        return np.zeros(len(terms), np.float32)
    return np.asarray(term_vectors(terms, tokens, np.array([0]), np.array([len(tokens.levels)]))[0])


def fit_terms(
    terms: Terms, utterances: Sequence[Tokens], labels: Ints, cost: float
) -> tuple[Floats, Floats]:
    """Trains on short overlapping pieces: there are many, and they resemble short tests."""
    # Imported here because scoring, which runs as many short jobs, has no use for scipy.
    from pylid.backend.svm import train_svms

    if len(set(labels)) < 2:
        raise PylidError("training needs speech in two languages or more")
    tokens, bounds = join(utterances)
    pieces = np.array(
        [
            (first + start, min(first + start + PIECE_SYLLABLES, end), label)
            for first, end, label in zip(bounds[:-1], bounds[1:], labels, strict=True)
            for start in _piece_starts(end - first)
        ]
    )
    kept = _balanced_sample(pieces[:, 2], _MAX_TRAINING_VALUES // len(terms))
    starts, ends, piece_labels = pieces[kept].T
    vectors = term_vectors(terms, tokens, starts, ends)
    # Evens out the terms' sampling noise. Idf would erase them, since nearly all are common.
    scales = 1 / np.sqrt(vectors.mean(axis=0) + _RARE_FREQUENCY)
    vectors *= scales
    weights, biases = train_svms(vectors, piece_labels, cost)
    return weights * scales[:, None], biases


def _piece_starts(num_syllables: int) -> list[int]:
    spare = max(0, num_syllables - PIECE_SYLLABLES)
    hops = round(spare / (PIECE_SYLLABLES / 2))
    return [spare * hop // max(hops, 1) for hop in range(hops + 1)] if num_syllables else []


def _balanced_sample(labels: Ints, limit: int) -> Ints:
    """All indices if they fit the limit; otherwise at most an equal share for each language."""
    if len(labels) <= limit:
        return np.arange(len(labels))
    shuffled = np.random.default_rng(0).permutation(len(labels))
    languages = np.unique(labels)
    share = max(1, limit // len(languages))
    return np.concatenate(
        [shuffled[labels[shuffled] == language][:share] for language in languages]
    )
