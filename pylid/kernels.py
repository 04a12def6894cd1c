"""Compiling with numba, through a cache that jobs on many machines may share.

numba's cache misses a change in another file, so a kernel uses only what its own file defines.
A fastmath kernel inlines those that it calls: fresh and cached code could otherwise round apart.
"""

import fcntl
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path
from typing import Any, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

# Stored kernels import this module, which looks for BLAS: a quarter of a job's start-up.
if "scipy.linalg" not in sys.modules:
    sys.modules["scipy.linalg.cython_blas"] = None  # type: ignore[assignment]
    try:
        import_module("numba.np.arraymath")
    finally:
        del sys.modules["scipy.linalg.cython_blas"]


def kernel[Function: Callable[..., Any]](**options: Any) -> Callable[[Function], Function]:
    """Takes the options of `numba.njit`."""

    def decorate(function: Function) -> Function:
        compiled: Any = numba.njit(**options)(function)
        with suppress(RuntimeError):  # There is no folder that we may write to.
            compiled._cache = _SharedCache(function)
        return cast(Function, compiled)

    return decorate


class _SharedCache(FunctionCache):
    """Two jobs that store a kernel at once can pair one's index with the other's code.

    So a job that must compile holds a lock until it has stored the result, which the jobs that
    waited then load. Loading alone takes no lock.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._lock_path = Path(self.cache_path, f"{function.__module__}.{function.__name__}.lock")
        self._held = ExitStack()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Stored code needs only the runtime. numba would first import the whole compiler, which
        # takes a third of a job's start-up.
        rtsys.initialize(target_context)
        if found := self._load_overload(sig, target_context):
            return found
        with suppress(OSError):  # Some cluster file systems have no locks.
            fcntl.lockf(self._held.enter_context(self._lock_path.open("a")), fcntl.LOCK_EX)
        if found := super().load_overload(sig, target_context):
            self._held.close()
        return found

    def save_overload(self, sig: Any, data: Any) -> None:
        with self._held:
            super().save_overload(sig, data)
