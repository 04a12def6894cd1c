"""Time derivatives, and the normalisations of Obuchi and Sato's section 4."""

import numpy as np
import scipy

from pylid.arrays import Floats
from pylid.kernels import kernel

NORMALISATIONS = ("none", "cmn", "mvn", "dcn")
DELTA_REACH = 2
DCN_FEEDBACK = 0.5  # The published value is unknown to us.
_MIN_DEVIATION = 1e-4


def normalise_with_deltas(statics: Floats, method: str) -> Floats:
    """Return (frames, 3 × columns): the normalised columns, their Δ and their ΔΔ."""
    if len(statics) == 0:
        return np.empty((0, 3 * statics.shape[1]), np.float32)
    if method == "dcn":
        statics = _delta_cepstrum_normalised(statics)
    elif method != "none":
        statics = statics - statics.mean(axis=0, dtype=np.float64).astype(np.float32)
        if method == "mvn":
            statics = statics / np.maximum(statics.std(axis=0), _MIN_DEVIATION)
    slopes = deltas(statics, DELTA_REACH)
    return np.hstack([statics, slopes, deltas(slopes, DELTA_REACH)], dtype=np.float32)


def deltas(values: Floats, reach: int) -> Floats:
    """The regression slope over `reach` frames to either side; the end frames are repeated."""
    padded = values.take(np.arange(-reach, len(values) + reach), axis=0, mode="clip")
    return _slopes(padded.ravel(), values.shape[1], reach).reshape(values.shape)


@kernel()
def _slopes(padded: Floats, columns: int, reach: int) -> Floats:
    """The frames lie end to end, so that the loops are long enough for vector instructions."""
    slopes = np.zeros(len(padded) - 2 * reach * columns, padded.dtype)
    divisor = 0
    for lag in range(1, reach + 1):
        later, earlier = padded[(reach + lag) * columns :], padded[(reach - lag) * columns :]
        for i in range(len(slopes)):
            slopes[i] += np.float32(lag) * (later[i] - earlier[i])
        divisor += 2 * lag**2
    for i in range(len(slopes)):
        slopes[i] /= np.float32(divisor)
    return slopes


def equalise(values: Floats) -> Floats:
    """Maps each column's histogram to the standard normal. Ties share their mean rank."""
    count = len(values)
    quantiles = scipy.special.ndtri(np.arange(1, 2 * count) / (2 * count)).astype(np.float32)
    equalised = np.empty(values.shape, np.float32)
    for column, output in zip(values.T, equalised.T, strict=True):
        _, groups, sizes = np.unique(column, return_inverse=True, return_counts=True)
        output[:] = quantiles[2 * sizes.cumsum() - sizes - 1][groups]
    return equalised


def _delta_cepstrum_normalised(statics: Floats) -> Floats:
    """Feedback DCN: equalise, then nudge the result so that its Δ is nearer to equalised too."""
    equalised = equalise(statics)
    slopes = deltas(equalised, 1)
    return equalised - DCN_FEEDBACK * 2 * deltas(equalise(slopes) - slopes, 1)
