"""Dividing work among jobs."""

from collections.abc import Sequence


def split_evenly[Item](items: Sequence[Item], max_jobs: int) -> list[Sequence[Item]]:
    """Consecutive runs of nearly equal length; fewer than `max_jobs` rather than an empty one."""
    jobs = max(1, min(max_jobs, len(items)))
    return [items[len(items) * job // jobs : len(items) * (job + 1) // jobs] for job in range(jobs)]
