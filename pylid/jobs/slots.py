"""Places for jobs, which the steps that a recipe runs side by side share; see utils/parallel.sh.

All is done with locks on the bytes of one file, so a kill frees whatever a runner held. A waiting
runner locks the byte of its place in the queue, and a running job that of its slot.
"""

import fcntl
import os

_PLACE_BITS = 30
_FIRST_SLOT_BYTE = 2**_PLACE_BITS + 1


class Slots:
    """Joins the queue. A free slot goes to the waiting step that the recipe names first."""

    def __init__(self, count: int) -> None:
        self._file = None
        # Removed from the environment, or a job that ran jobs would wait for its own slot.
        if shared := os.environ.pop("PYLID_SLOTS", None):
            count = min(count, int(shared))
            self._file = os.open(os.environ["PYLID_SLOTS_FILE"], os.O_RDWR | os.O_CREAT, 0o666)
        self._count = count
        self._held: set[int] = set()
        bits = os.environ.get("PYLID_PLACE", "").ljust(_PLACE_BITS, "0")
        self._place = 1 + int(bits[:_PLACE_BITS], 2)
        self._lock(fcntl.LOCK_EX, self._place)

    def take(self) -> int | None:
        if self._is_first_in_queue():
            for slot in sorted(set(range(self._count)) - self._held):
                if self._lock(fcntl.LOCK_EX | fcntl.LOCK_NB, _FIRST_SLOT_BYTE + slot):
                    self._held.add(slot)
                    return slot
        return None

    def release(self, slot: int) -> None:
        self._lock(fcntl.LOCK_UN, _FIRST_SLOT_BYTE + slot)
        self._held.remove(slot)

    def leave_queue(self) -> None:
        self._lock(fcntl.LOCK_UN, self._place)

    def _is_first_in_queue(self) -> bool:
        """Sleeps until it is, unless it has slots that it must be awake to release."""
        is_first = self._lock(fcntl.LOCK_SH | (fcntl.LOCK_NB if self._held else 0), 0, self._place)
        self._lock(fcntl.LOCK_UN, 0, self._place)
        return is_first

    def _lock(self, action: int, start: int, length: int = 1) -> bool:
        try:
            if self._file is not None:
                fcntl.lockf(self._file, action, length, start)
        except BlockingIOError, PermissionError:
            return False
        return True
