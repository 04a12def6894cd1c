"""One linear SVM per language, against all the others."""

import numpy as np
from scipy.optimize import minimize

from pylid.arrays import Floats, Ints

_MAX_ITERATIONS = 300


def train_svms(vectors: Floats, labels: Ints, cost: float) -> tuple[Floats, Floats]:
    """Weights (terms × languages) and biases. `vectors` is centred and scaled in place.

    Each SVM minimises ½|w|² + cost × the mean squared hinge loss, languages weighted equally, on
    vectors of unit mean square length, so that one `cost` suits any attribute set. Solving all
    languages in one matrix product is many times faster and smaller than liblinear, whose sparse
    format does not suit these dense vectors.
    """
    num_languages = int(labels.max()) + 1
    shares = (1 / (num_languages * np.bincount(labels)[labels])).astype(np.float32)
    centre = shares @ vectors
    vectors -= centre
    length = float(np.sqrt(shares @ np.einsum("ij,ij->i", vectors, vectors))) or 1.0
    vectors /= length
    signs = np.where(labels[:, None] == np.arange(num_languages), 1, -1).astype(np.float32)
    # In these units the bias is about as well conditioned as the weights, and L-BFGS is quick.
    bias_unit = 0.1

    def objective(parameters: Floats) -> tuple[float, Floats]:
        table = parameters.reshape(-1, num_languages)
        weights, biases = table[:-1], bias_unit * table[-1]
        slack = np.maximum(0, 1 - signs * (vectors @ weights.astype(np.float32) + biases))
        slopes = -2 * cost * shares[:, None] * signs * slack
        gradient = np.vstack(
            [weights + (slopes.T.astype(np.float32) @ vectors).T, bias_unit * slopes.sum(axis=0)]
        )
        return (weights**2).sum() / 2 + cost * (shares @ slack**2).sum(), gradient.reshape(-1)

    start = np.zeros((vectors.shape[1] + 1) * num_languages)
    options = {"maxiter": _MAX_ITERATIONS, "ftol": 1e-6}
    best = minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x
    table = best.reshape(-1, num_languages)
    weights = table[:-1] / length
    return weights.astype(np.float32), (bias_unit * table[-1] - centre @ weights).astype(np.float32)
