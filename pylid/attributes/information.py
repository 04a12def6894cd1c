"""The z-normalised mutual information between terms and languages (Ng et al., section 3)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pylid.arrays import Floats, Ints
from pylid.attributes.sets import Table
from pylid.attributes.terms import Terms
from pylid.attributes.tokens import Tokens, join
from pylid.kernels import kernel

# Few enough terms at a time that every speaker's counts stay in the processor's cache.
_BLOCK_TERMS = 512
_ROUNDING_BITS = 2e-7


@dataclass(frozen=True)
class Speakers:
    """Tokens pooled by speaker: s has the syllables bounds[s]:bounds[s + 1], in `labels[s]`.

    Someone who speaks two languages is a speaker of each.
    """

    languages: tuple[str, ...]
    tokens: Tokens
    bounds: Ints
    labels: Ints

    @classmethod
    def pool(
        cls, utterances: Sequence[Tokens], speakers: Sequence[str], languages: Sequence[str]
    ) -> Speakers:
        groups = defaultdict(list)
        for tokens, speaker, language in zip(utterances, speakers, languages, strict=True):
            groups[language, speaker].append(tokens)
        order = sorted(groups)
        tokens, bounds = join([tokens for group in order for tokens in groups[group]])
        firsts = np.cumsum([0, *(len(groups[group]) for group in order)])
        names = tuple(sorted(set(languages)))
        labels = np.array([names.index(language) for language, _ in order])
        return cls(names, tokens, bounds[firsts], labels)

    def count(self, terms: Terms) -> Floats:
        return terms.count(self.tokens, self.bounds[:-1], self.bounds[1:])


class Guessing(NamedTuple):
    """The size of the set S of Eq. 6, the true labelling included, and its random seed."""

    guesses: int = 100
    seed: int = 0

    def draw(self, labels: Ints) -> Ints:
        """Guesses × speakers. Row 0 is the truth, and the rest shuffle it among the speakers.

        Shuffling syllables or files instead would reward whatever tells speakers apart.
        """
        rows = np.tile(labels, (self.guesses, 1))
        rows[1:] = np.random.default_rng(self.seed).permuted(rows[1:], axis=1)
        return rows


def information_bits(counts: Floats, bounds: Ints, guesses: Ints) -> Floats:
    """I(L;F) of Eq. 2, as guesses × target languages × tables, from speakers × terms."""
    blocks = [
        _block_information_bits(counts[:, own[0] : own[-1]], own - own[0], guesses)
        for own in _blocks_of_bounds(bounds)
    ]
    return np.concatenate(blocks, axis=2)


def z_scores(bits: Floats) -> Floats:
    """Eq. 6 for every guess, along axis 0. No z can pass the square root of guesses - 1."""
    deviation = bits.std(axis=0)
    z: Floats = (bits - bits.mean(axis=0)) / np.where(deviation > _ROUNDING_BITS, deviation, np.inf)
    return z


def z_per_language_pair(
    speakers: Speakers, tables: Sequence[Table], guessing: Guessing
) -> dict[tuple[int, int], Floats]:
    """The z of each table for telling two languages apart, from the speakers of those alone."""
    terms = Terms(tables)
    counts = speakers.count(terms)
    z = {}
    for first, second in zip(*np.triu_indices(len(speakers.languages), 1), strict=True):
        both = np.isin(speakers.labels, (first, second))
        guesses = guessing.draw((speakers.labels[both] == second).astype(np.intp))
        bits = information_bits(counts[both], terms.bounds, guesses)
        z[int(first), int(second)] = z_scores(bits)[0, 0]
    return z


def _blocks_of_bounds(bounds: Ints) -> Iterator[Ints]:
    _, firsts = np.unique(bounds[:-1] // _BLOCK_TERMS, return_index=True)
    for first, end in zip(firsts, [*firsts[1:], len(bounds) - 1], strict=True):
        yield bounds[first : end + 1]


def _block_information_bits(counts: Floats, bounds: Ints, guesses: Ints) -> Floats:
    in_target = _sum_by_language(np.ascontiguousarray(counts), guesses, guesses[0].max() + 1)
    in_all = counts.sum(axis=0)
    table_totals = np.maximum(np.add.reduceat(in_all, bounds[:-1]), 1)
    prior = _entropy_bits(np.add.reduceat(in_target, bounds[:-1], axis=2) / table_totals)  # Eq. 3
    weighted = _entropy_bits(in_target / np.maximum(in_all, 1))
    weighted *= in_all / np.repeat(table_totals, np.diff(bounds))
    return prior - np.add.reduceat(weighted, bounds[:-1], axis=2)  # Eq. 2 and 4


def _entropy_bits(share: Floats) -> Floats:
    tiny = np.float32(1e-30)
    rest = 1 - share
    entropy: Floats = -share * np.log2(share + tiny) - rest * np.log2(rest + tiny)
    return entropy


@kernel()
def _sum_by_language(counts: Floats, guesses: Ints, num_languages: int) -> Floats:
    sums = np.zeros((len(guesses), num_languages, counts.shape[1]), np.float32)
    for guess in range(len(guesses)):
        for speaker in range(len(counts)):
            total, own = sums[guess, guesses[guess, speaker]], counts[speaker]
            for term in range(len(own)):
                total[term] += own[term]
    return sums
