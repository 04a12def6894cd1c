"""Running a request's tasks on this machine, with the logs that Kaldi's run.pl writes."""

import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pylid.errors import PylidError
from pylid.jobs.request import Request, Task
from pylid.jobs.slots import Slots

_POLL_S = 0.005
_MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


class _Running(NamedTuple):
    task: Task
    process: subprocess.Popen[bytes]
    started_s: float
    slot: int


def run_locally(request: Request) -> None:
    """Waits for every task, then raises if any failed."""
    slots = Slots(_count_slots(request))
    waiting = request.tasks[::-1]
    running: dict[int, _Running] = {}
    failed = []
    try:
        while waiting or running:
            if waiting and (slot := slots.take()) is not None:
                job = _start(waiting.pop(), slot)
                running[job.process.pid] = job
                if not waiting:
                    slots.leave_queue()
            elif running and (ended := _reap(running, block=not waiting)):
                slots.release(ended.slot)
                if ended.process.returncode != 0:
                    failed.append(ended.task)
            else:
                time.sleep(_POLL_S)  # Nothing tells when another runner frees a slot.
    finally:
        for job in running.values():
            with suppress(ProcessLookupError):
                job.process.terminate()
    request.raise_if_failed(failed)


def _reap(running: dict[int, _Running], block: bool) -> _Running | None:
    pid, status, usage = os.wait4(-1, 0 if block else os.WNOHANG)
    if job := running.pop(pid, None):
        job.process.returncode = os.waitstatus_to_exitcode(status)
        _write_footer(job, usage)
    return job


def _count_slots(request: Request) -> int:
    options = dict(request.options)
    limit = options.get("--max-jobs-run") or options.get("-tc") or str(os.process_cpu_count() or 1)
    if not limit.isdecimal() or int(limit) < 1:
        raise PylidError(f"--max-jobs-run is '{limit}'; give a whole number from 1")
    return int(limit)


def _start(task: Task, slot: int) -> _Running:
    path = Path(task.log)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(os.fsencode(f"# {task.command}\n# Started at {time.ctime()}\n#\n"))
    with path.open("ab") as log:
        process = subprocess.Popen(["bash", "-c", task.command], stdout=log, stderr=log)
    return _Running(task, process, time.monotonic(), slot)


def _write_footer(job: _Running, usage: resource.struct_rusage) -> None:
    elapsed_s = round(time.monotonic() - job.started_s)
    status = job.process.returncode
    outcome = (
        f"code {status}" if status >= 0 else f"code {128 - status}; {signal.strsignal(-status)}"
    )
    cpu_s, peak_mb = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _MAXRSS_BYTES >> 20
    with Path(job.task.log).open("a", encoding="utf-8") as log:
        log.write(f"# Used {cpu_s:.2f} CPU s and {peak_mb} MB\n")
        log.write(f"# Accounting: time={elapsed_s} threads=1\n")
        log.write(f"# Ended ({outcome}) at {time.ctime()}, elapsed time {elapsed_s} seconds\n")
