"""Places for jobs, which the steps that a recipe runs side by side share; see utils/parallel.sh."""

import fcntl
import os


class Slots:
    """Slot n is byte n of a file, locked while its job runs. A kill frees it too."""

    def __init__(self, count: int) -> None:
        self._file = None
        # Removed from the environment, or a job that ran jobs would wait for its own slot.
        if shared := os.environ.pop("PYLID_SLOTS", None):
            count = min(count, int(shared))
            self._file = os.open(os.environ["PYLID_SLOTS_FILE"], os.O_WRONLY | os.O_CREAT, 0o666)
        self._count = count
        self._held: set[int] = set()

    def take(self) -> int | None:
        for slot in range(self._count):
            if slot not in self._held and self._lock(slot, fcntl.LOCK_EX | fcntl.LOCK_NB):
                self._held.add(slot)
                return slot
        return None

    def release(self, slot: int) -> None:
        self._lock(slot, fcntl.LOCK_UN)
        self._held.remove(slot)

    def _lock(self, slot: int, action: int) -> bool:
        try:
            if self._file is not None:
                fcntl.lockf(self._file, action, 1, slot)
        except (BlockingIOError, PermissionError):
            return False
        return True
