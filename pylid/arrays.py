"""Short names for the array types in our signatures."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]


class Samples(Protocol):
    """Audio in memory, or a long recording that is read a slice at a time."""

    def __len__(self) -> int: ...

    def __getitem__(self, span: slice, /) -> Floats: ...
