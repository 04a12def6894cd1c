"""The analysis of Ng et al., section 4: the z of every unigram, trigram and pair of attributes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from pylid.arrays import Floats
from pylid.attributes.information import (
    Guessing,
    Speakers,
    information_bits,
    z_per_language_pair,
    z_scores,
)
from pylid.attributes.sets import KINDS, Entry
from pylid.attributes.terms import terms_of

UNIGRAM_BINS = (3, 6, 9)
MIN_SPEAKERS = 5
_BATCH_VALUES = 1 << 22


@dataclass(frozen=True)
class Family:
    """Entries that were tried together. Arrays are entries × (each language, then their mean).

    `p` is the share of guesses whose best z in the whole family is as high, which corrects for
    the number of entries tried (Westfall and Young's max-T).
    """

    entries: list[Entry]
    bits: Floats
    z: Floats
    p: Floats


@dataclass(frozen=True)
class Analysis:
    names: tuple[str, ...]
    languages: tuple[str, ...]
    unigrams: Family
    trigrams: Family
    pairs: Family
    language_pairs: dict[tuple[int, int], Floats]

    def unigram_z(self, bins: int = 9) -> Floats:
        """Attributes × (each language, then their mean)."""
        return self.unigrams.z[[entry.bins == bins for entry in self.unigrams.entries]]

    def pair_z(self) -> Floats:
        """Attributes × attributes, averaged over languages."""
        matrix = np.empty((len(self.names),) * 2)
        rows, columns = np.triu_indices(len(self.names))
        matrix[rows, columns] = matrix[columns, rows] = self.pairs.z[:, -1]
        return matrix


def analyse(speakers: Speakers, names: Sequence[str], guessing: Guessing) -> Analysis:
    def family(entries: list[Entry]) -> Family:
        return score_family(speakers, names, entries, guessing)

    fine = [Entry("unigram", (name,), 9) for name in names]
    return Analysis(
        tuple(names),
        speakers.languages,
        family([Entry("unigram", (name,), bins) for name in names for bins in UNIGRAM_BINS]),
        family([Entry("trigram", (name,), 6) for name in names]),
        # The pair (b, a) has the terms of (a, b), so half of the square gives all of it.
        family([Entry("pair", both, 6) for both in combinations_with_replacement(names, 2)]),
        z_per_language_pair(speakers, terms_of(fine, names).tables, guessing),
    )


def score_family(
    speakers: Speakers, names: Sequence[str], entries: list[Entry], guessing: Guessing
) -> Family:
    true_bits, true_z = [], []
    best_z = np.full((guessing.guesses, len(speakers.languages) + 1), -np.inf)
    for batch, bits in batches_of_bits(speakers, names, entries, guessing):
        # A trigram's z is the mean of its three bigrams' (section 4.2).
        shape = (*bits.shape[:2], len(batch), len(KINDS[batch[0].kind].tables))
        z = _with_mean(z_scores(bits).reshape(shape).mean(axis=3))
        true_bits.append(_with_mean(bits.reshape(shape)[:1].mean(axis=3))[0].T)
        true_z.append(z[0].T.copy())
        best_z = np.maximum(best_z, z.max(axis=2))
    z = np.concatenate(true_z)
    p = sum(best >= z - 1e-4 for best in best_z) / np.float64(guessing.guesses)
    return Family(entries, np.concatenate(true_bits), z, np.asarray(p))


def batches_of_bits(
    speakers: Speakers, names: Sequence[str], entries: list[Entry], guessing: Guessing
) -> Iterator[tuple[list[Entry], Floats]]:
    """Entries of one kind, a few at a time, with I(L;F) as guesses × languages × their tables."""
    guesses = guessing.draw(speakers.labels)
    rows = max(len(speakers.labels), guessing.guesses * len(speakers.languages))
    size = max(1, _BATCH_VALUES // (rows * max(entry.size for entry in entries)))
    for first in range(0, len(entries), size):
        batch = entries[first : first + size]
        terms = terms_of(batch, names)
        yield batch, information_bits(speakers.count(terms), terms.bounds, guesses)


def speaker_warnings(speakers: Speakers, num_utterances: int) -> list[str]:
    warnings = []
    counts = np.bincount(speakers.labels)
    if few := [
        name for name, n in zip(speakers.languages, counts, strict=True) if n < MIN_SPEAKERS
    ]:
        warnings.append(
            f"analysis: under {MIN_SPEAKERS} speakers in {', '.join(few)}, too few for z to tell "
            "a language's habits from its speakers'"
        )
    if len(speakers.labels) == num_utterances:
        warnings.append(
            "analysis: each utterance counts as a speaker; if some share one, z is too high, "
            "so name the speakers"
        )
    return warnings


def _with_mean(by_language: Floats) -> Floats:
    return np.concatenate([by_language, by_language.mean(axis=1, keepdims=True)], axis=1)
