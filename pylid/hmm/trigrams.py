"""Token trigrams by deleted interpolation: one for each language, over one tokeniser's tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from pylid.arrays import Floats, Ints
from pylid.errors import PylidError
from pylid.model_files import load_array, save_array

MAX_SYMBOLS = 1 << 20  # Three symbols must fit one 64-bit key.
FOLDS = 5
_EM_ITERATIONS = 30
_MIN_WEIGHT = 1e-4
_MAX_TABULATED_TOKENS = 24  # Up to here, working out every trigram once is soon repaid.


class _Counts:
    """How often each key occurs in each language."""

    def __init__(self, keys: Ints, counts: Floats) -> None:
        unique, rows = np.unique(keys, return_inverse=True)
        self._keys = np.append(unique, np.iinfo(np.int64).max)
        sums = [np.bincount(rows, column, len(self._keys)) for column in counts.T]
        self._counts = np.array(sums, np.float32).T.copy()

    def __getitem__(self, keys: Ints) -> Floats:
        rows = np.searchsorted(self._keys, keys)
        return self._counts[np.where(self._keys[rows] == keys, rows, -1)]


@dataclass(frozen=True)
class Trigrams:
    """`triples` is (n, 3), and `counts` (n, languages). Tokens count from 1, and 0 stands before
    the first. `weights` is (languages, 4): uniform, unigram, bigram and trigram."""

    num_tokens: int
    triples: Ints
    counts: Floats
    weights: Floats

    @classmethod
    def train(cls, num_tokens: int, languages: Sequence[Sequence[Ints]]) -> Trigrams:
        """`languages` holds the token sequences of each language, a speaker's side by side."""
        triples = [np.concatenate([triples_of(tokens) for tokens in own]) for own in languages]
        weights = np.array([_held_out_weights(num_tokens, own) for own in triples])
        return cls._count(num_tokens, triples, weights)

    @classmethod
    def _count(cls, num_tokens: int, triples: Sequence[Ints], weights: Floats) -> Trigrams:
        joined = np.concatenate(triples)
        _, firsts, rows = np.unique(_keys(joined), return_index=True, return_inverse=True)
        parts = np.split(rows, np.cumsum([len(own) for own in triples])[:-1])
        counts = np.array([np.bincount(part, minlength=len(firsts)) for part in parts], np.float32)
        return cls(num_tokens, joined[firsts], counts.T, weights)

    def score(self, tokens: Ints) -> Floats:
        """The mean log probability of a token in each language; 0 throughout without tokens."""
        triples = triples_of(tokens)
        if self.num_tokens <= _MAX_TABULATED_TOKENS:
            logs = self._all_logs[tuple(triples.T)]
        else:
            logs = np.log(self.probabilities(triples))
        return np.asarray(logs.sum(axis=0) / max(1, len(tokens)))

    def save(self, folder: Path) -> None:
        table = np.hstack([self.triples, self.counts], dtype=np.float32)
        save_array(folder / "trigram_counts.npy", table)
        save_array(folder / "trigram_weights.npy", self.weights)

    @classmethod
    def load(cls, folder: Path, num_tokens: int, num_languages: int) -> Trigrams:
        table = load_array(folder / "trigram_counts.npy", (None, 3 + num_languages))
        weights = load_array(folder / "trigram_weights.npy", (num_languages, 4))
        if (table < 0).any() or (table[:, :3] > num_tokens).any() or (weights <= 0).any():
            raise PylidError(f"the trigrams in {folder} are damaged; train them again")
        return cls(num_tokens, table[:, :3].astype(np.int64), table[:, 3:], weights)

    def probabilities(self, triples: Ints) -> Floats:
        """P(third | first, second) as (triples, languages)."""
        return np.asarray(np.einsum("otl,lo->tl", self._frequencies(triples), self.weights))

    def _frequencies(self, triples: Ints) -> Floats:
        """(orders, triples, languages). After an unseen history, an order repeats the one below."""
        orders = np.full((4, len(triples), len(self.weights)), 1 / self.num_tokens)
        keys = _keys(triples)
        for order, (events, histories) in enumerate(self._tables, 1):
            ngrams = keys % MAX_SYMBOLS**order
            totals = histories[ngrams // MAX_SYMBOLS]
            orders[order] = orders[order - 1]
            np.divide(events[ngrams], totals, out=orders[order], where=totals > 0)
        return orders

    @cached_property
    def _all_logs(self) -> Floats:
        shape = (self.num_tokens + 1,) * 3
        return np.log(self.probabilities(np.indices(shape).reshape(3, -1).T)).reshape(*shape, -1)

    @cached_property
    def _tables(self) -> list[tuple[_Counts, _Counts]]:
        ngrams = [_keys(self.triples) % MAX_SYMBOLS**order for order in (1, 2, 3)]
        return [(_Counts(n, self.counts), _Counts(n // MAX_SYMBOLS, self.counts)) for n in ngrams]


def triples_of(tokens: Ints) -> Ints:
    triples = np.zeros((len(tokens), 3), np.int64)
    triples[2:, 0], triples[1:, 1], triples[:, 2] = tokens[:-2], tokens[:-1], tokens
    return triples


def _keys(triples: Ints) -> Ints:
    return np.asarray(triples @ np.array([MAX_SYMBOLS**2, MAX_SYMBOLS, 1]))


def _held_out_weights(num_tokens: int, triples: Ints) -> Floats:
    """Jelinek and Mercer's EM: each part of the data is deleted in turn, and predicted by the rest.

    The parts are consecutive, so that the weights suit speakers whom the counts have not met.
    """
    weights = np.full(4, 1 / 4)
    parts = np.array_split(triples, FOLDS)
    held_out = []
    for index, part in enumerate(parts):
        rest = np.concatenate(parts[:index] + parts[index + 1 :])
        held_out.append(Trigrams._count(num_tokens, [rest], weights[None])._frequencies(part))
    frequencies = np.concatenate(held_out, axis=1)[:, :, 0]
    for _ in range(_EM_ITERATIONS):
        weights = weights * (frequencies @ (1 / (weights @ frequencies))) / len(triples)
    weights = np.maximum(weights, _MIN_WEIGHT)
    return np.asarray(weights / weights.sum())
