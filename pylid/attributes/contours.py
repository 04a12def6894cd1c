"""Measurements on windows of a contour (Ng et al., sections 2.1 and 2.3)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pylid.arrays import Floats, Ints
from pylid.kernels import kernel

LOW_QUANTILE = 0.05
HIGH_QUANTILE = 0.95


class Fit(NamedTuple):
    """One row a window. Column M - 1 of `coefficients` is a*_M of Eq. 1."""

    mean: Floats
    deviation: Floats
    mean_time_s: Floats
    coefficients: Floats

    def line_at(self, times_s: Floats) -> Floats:
        return self.mean + self.coefficients[:, 0] * (times_s - self.mean_time_s)

    def take(self, windows: Ints) -> Fit:
        return Fit(*(column[windows] for column in self))


class Extremes(NamedTuple):
    """The 5th and 95th percentiles of each window, and how long after the low the high comes."""

    low: Floats
    high: Floats
    offset_s: Floats


@dataclass(frozen=True)
class Contour:
    """The frames that count, syllable after syllable: i holds bounds[i]:bounds[i + 1]."""

    times_s: Floats
    values: Floats
    bounds: Ints

    def fit(self, first: Ints, last: Ints, order: int = 1) -> Fit:
        """Fits the windows that run from syllables `first` to `last`, inclusive."""
        table = _fit(self.times_s, self.values, self.bounds[first], self.bounds[last + 1], order)
        return Fit(table[:, 0], table[:, 1], table[:, 2], table[:, 3:])

    def extremes(self) -> Extremes:
        syllable = np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))
        ascending = np.lexsort((self.values, syllable))
        low, low_time_s = self._quantile(ascending, LOW_QUANTILE)
        high, high_time_s = self._quantile(ascending, HIGH_QUANTILE)
        return Extremes(low, high, high_time_s - low_time_s)

    def nearest(self, times_s: Floats) -> Ints:
        """The frame of each syllable that is closest to its entry in `times_s`."""
        first, last = self.bounds[:-1], self.bounds[1:] - 1
        after = np.minimum(np.searchsorted(self.times_s, times_s), last)
        before = np.maximum(after - 1, first)
        gap_before_s, gap_after_s = times_s - self.times_s[before], self.times_s[after] - times_s
        return np.where(gap_before_s < gap_after_s, before, after)

    def _quantile(self, ascending: Ints, quantile: float) -> tuple[Floats, Floats]:
        """The interpolated value in each syllable, and the time of the frame nearest in rank."""
        rank = quantile * (np.diff(self.bounds) - 1)
        below, above, nearest = (
            ascending[self.bounds[:-1] + whole.astype(np.intp)]
            for whole in (np.floor(rank), np.ceil(rank), np.rint(rank))
        )
        value = self.values[below] + rank % 1 * (self.values[above] - self.values[below])
        return value, self.times_s[nearest]


@kernel()
def _fit(times_s: Floats, values: Floats, starts: Ints, ends: Ints, order: int) -> Floats:
    """Rows of (mean, deviation, mean time, a*_1 ... a*_order); 0 where frames are too few.

    The top coefficient of a least-squares polynomial of degree M is the projection on the monic
    orthogonal polynomial of that degree, and a three-term recurrence gives those one by one.
    """
    table = np.zeros((len(starts), 3 + order))
    current, previous = np.empty(len(values)), np.empty(len(values))
    for window in range(len(starts)):
        start, end = starts[window], ends[window]
        mean = mean_time_s = square = 0.0
        for t in range(start, end):
            # Offsets from the first frame leave a flat contour exactly flat.
            mean += (values[t] - values[start]) / (end - start)
            mean_time_s += times_s[t] / (end - start)
        mean += values[start]
        for t in range(start, end):
            square += (values[t] - mean) ** 2
            previous[t], current[t] = 1.0, times_s[t] - mean_time_s
        table[window, 0] = mean
        table[window, 1] = (square / (end - start)) ** 0.5
        table[window, 2] = mean_time_s

        previous_norm = float(end - start)
        for degree in range(1, min(order + 1, end - start)):
            norm = projection = moment = 0.0
            for t in range(start, end):
                norm += current[t] ** 2
                projection += current[t] * (values[t] - mean)
                moment += current[t] ** 2 * (times_s[t] - mean_time_s)
            table[window, 2 + degree] = projection / norm
            for t in range(start, end):
                following = (times_s[t] - mean_time_s - moment / norm) * current[t]
                previous[t], current[t] = current[t], following - norm / previous_norm * previous[t]
            previous_norm = norm
    return table
