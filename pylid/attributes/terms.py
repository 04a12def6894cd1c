"""Counting terms: the bag of sounds (Ng et al., section 6)."""

from collections.abc import Sequence

import numpy as np

from pylid.arrays import Bools, Floats, Ints
from pylid.attributes.sets import PLACES, Entry, Factor, Table
from pylid.attributes.tokens import LEVELS, Tokens
from pylid.kernels import kernel

MAX_FACTORS = 3


class Terms:
    """The terms of some tables, numbered table after table, the last factor running fastest."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self.tables = list(tables)
        self.bounds = np.cumsum([0, *(table.size for table in tables)])
        # A factor with a single bin changes nothing, and brings all tables to one length.
        padding = (Factor(0, 0, 1),) * MAX_FACTORS
        self._factors = np.array([(table.factors + padding)[:MAX_FACTORS] for table in tables])
        places = np.array([PLACES.index(table.place) for table in tables])
        reaches = self._factors[:, :, 1].max(axis=1)
        self._rules = places * MAX_FACTORS + reaches

    def __len__(self) -> int:
        return int(self.bounds[-1])

    def count(self, tokens: Tokens, starts: Ints, ends: Ints) -> Floats:
        """Spans × terms: how often each term occurs at the syllables from a start up to its end."""
        counts = np.zeros((len(starts), len(self)), np.float32)
        levels = np.ascontiguousarray(tokens.levels.T, np.uint8)
        allowed = _where_tables_apply(tokens.phrases)
        spans = np.column_stack([starts, ends]).astype(np.int64)
        _count(levels, allowed, spans, self._factors, self._rules, self.bounds, LEVELS, counts)
        return counts


def terms_of(entries: Sequence[Entry], names: Sequence[str]) -> Terms:
    return Terms([table for entry in entries for table in entry.tables(names)])


def _where_tables_apply(phrases: Ints) -> Bools:
    """A row for each place and reach back. No n-gram crosses a phrase break."""
    syllables = np.arange(len(phrases))
    position = syllables - np.searchsorted(phrases, phrases)
    is_last = syllables + 1 == np.searchsorted(phrases, phrases, side="right")
    reach = np.arange(MAX_FACTORS)[:, None]
    return np.vstack([position >= reach, position == reach, (position >= reach) & is_last])


@kernel()
def _count(
    levels: Ints,
    allowed: Bools,
    spans: Ints,
    factors: Ints,
    rules: Ints,
    bounds: Ints,
    num_levels: int,
    counts: Floats,
) -> None:
    cells = np.empty(levels.shape[1], np.uint16)
    for span in range(len(spans)):
        for table in range(len(factors)):
            start = max(spans[span, 0], rules[table] % factors.shape[1])
            length = spans[span, 1] - start
            cells[: max(length, 0)] = 0
            for factor in range(factors.shape[1]):
                attribute, lag, bins = factors[table, factor]
                if bins > 1:
                    row = levels[attribute, start - lag :]
                    # Dividing by a multiplication and a shift lets the loop be vectorised.
                    scale = np.uint16(1024 * bins // num_levels + 1)
                    for i in range(length):
                        cells[i] = cells[i] * np.uint16(bins) + (np.uint16(row[i] * scale) >> 10)
            applies, own = allowed[rules[table], start:], counts[span, bounds[table] :]
            for i in range(length):
                own[cells[i]] += applies[i]
