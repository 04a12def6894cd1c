"""Seeded choices that do not depend on the order in which things arrive."""

import hashlib
import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping


def lot(name: str) -> int:
    """A random number that is always the same for one name."""
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest())


class Sample[Item]:
    """The items with the highest lots, of which each language may fill an equal share.

    Without `languages`, every key is in the same one.
    """

    def __init__(
        self,
        size: Callable[[Item], int],
        max_total_size: int,
        languages: Mapping[str, str] | None = None,
    ) -> None:
        self._size, self._languages = size, languages
        self._share = max_total_size / (len(set(languages.values())) if languages else 1)
        self._kept: dict[str, list[tuple[int, str, Item]]] = defaultdict(list)
        self._totals: dict[str, int] = defaultdict(int)

    def wants(self, key: str) -> bool:
        """A reader that asks this while `take` runs reads little more than the sample."""
        language = self._language_of(key)
        return language is not None and (
            self._totals[language] < self._share or lot(key) >= self._kept[language][0][0]
        )

    def take(self, entries: Iterable[tuple[str, Item]]) -> dict[str, Item]:
        """Sorted, and without the entries that are empty or have no language."""
        for key, item in entries:
            if (language := self._language_of(key)) is not None and self._size(item) > 0:
                heap = self._kept[language]
                heapq.heappush(heap, (lot(key), key, item))
                self._totals[language] += self._size(item)
                while self._totals[language] - self._size(heap[0][2]) >= self._share:
                    self._totals[language] -= self._size(heapq.heappop(heap)[2])
        chosen = {key: item for heap in self._kept.values() for _, key, item in heap}
        return {key: chosen[key] for key in sorted(chosen)}

    def _language_of(self, key: str) -> str | None:
        return "" if self._languages is None else self._languages.get(key)
