"""A set of left-to-right HMMs, one a unit: a phone, or a prosodic segment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pylid.arrays import Floats
from pylid.kernels import kernel

_BLOCK_VALUES = 1 << 17  # A block of Gaussians' scores stays in the processor's cache.


@dataclass(frozen=True)
class Hmms:
    """Each state is a mixture of diagonal Gaussians, and either stays or moves on by one.

    `means` and `variances` are (Gaussians, positions, units, dimensions), `weights` lacks the last
    axis, and `stay`, a probability, the first too. A state's number is position × units + unit, so
    that the decoder advances all units in one vector operation.
    """

    weights: Floats
    means: Floats
    variances: Floats
    stay: Floats

    @property
    def num_positions(self) -> int:
        return int(self.stay.shape[0])

    @property
    def num_units(self) -> int:
        return int(self.stay.shape[1])

    @cached_property
    def coefficients(self) -> Floats:
        """(moments, Gaussians, states): a weighted log density is linear in a frame's moments."""
        constants = np.log(np.maximum(self.weights, 1e-300)) - 0.5 * np.sum(
            np.log(2 * np.pi * self.variances) + self.means**2 / self.variances, axis=-1
        )
        terms = [constants[..., None], self.means / self.variances, -0.5 / self.variances]
        table = np.concatenate(terms, axis=-1).reshape(len(self.weights), self.stay.size, -1)
        return np.ascontiguousarray(table.transpose(2, 0, 1), np.float32)

    @cached_property
    def log_transitions(self) -> tuple[Floats, Floats]:
        """For each state: of staying, and of moving on."""
        return np.log(self.stay.ravel()), np.log1p(-self.stay.ravel())

    @cached_property
    def state_spreads(self) -> tuple[Floats, Floats]:
        """The mean and the deviation of each state's whole mixture, as (states, dimensions)."""
        weights, shape = self.weights[..., None], (self.stay.size, -1)
        means = (weights * self.means).sum(axis=0)
        deviations = np.sqrt((weights * (self.variances + (self.means - means) ** 2)).sum(axis=0))
        return means.reshape(shape).astype(np.float32), deviations.reshape(shape).astype(np.float32)

    def log_densities(self, moments: Floats) -> Floats:
        """Return (frames, states)."""
        table = self.coefficients.reshape(len(self.coefficients), -1)
        if len(self.weights) == 1:
            return moments @ table
        best, sums = np.empty((2, len(moments), self.stay.size), np.float32)
        step = max(64, _BLOCK_VALUES // table.shape[1])
        for start in range(0, len(moments), step):
            rows = slice(start, start + step)
            scores = (moments[rows] @ table).reshape(-1, *self.coefficients.shape[1:])
            _add_gaussians(scores, best[rows], sums[rows])
        best += np.log(sums, out=sums)
        return np.asarray(best)


def moments_of(features: Floats) -> Floats:
    """Each frame as (1, x, x²): all that a diagonal Gaussian needs, to score it or to learn."""
    return np.hstack([np.ones((len(features), 1)), features, features**2], dtype=np.float32)


@kernel(fastmath=True)
def _add_gaussians(scores: Floats, best: Floats, sums: Floats) -> None:
    """For each frame and state: its best log density, and the sum of all relative to that."""
    num_frames, num_gaussians, num_states = scores.shape
    for frame in range(num_frames):
        top, total = best[frame], sums[frame]
        for state in range(num_states):
            top[state], total[state] = scores[frame, 0, state], 0
        for gaussian in range(1, num_gaussians):
            for state in range(num_states):
                top[state] = max(top[state], scores[frame, gaussian, state])
        for gaussian in range(num_gaussians):
            for state in range(num_states):
                total[state] += _exp(scores[frame, gaussian, state] - top[state])


@kernel(fastmath=True, inline="always")
def _exp(x: np.float32) -> np.float32:
    """Within 1e-5 for x ≤ 0. Unlike the library's, it compiles to vector instructions."""
    one = np.float32(1)
    y = max(x, np.float32(-20)) * np.float32(1 / 32)
    y = one + y * (one + y * (np.float32(1 / 2) + y * (np.float32(1 / 6) + y * np.float32(1 / 24))))
    for _ in range(5):
        y *= y
    return y
