"""What the sections of the benchmark share: the data, the timers, and runs that several need."""

import csv
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import soundfile

from pylid.arrays import Floats
from pylid.kaldi.data_dir import read_data_dir

Row = dict[str, str | float]
Tables = Iterator[tuple[str, list[Row]]]

RECIPE = Path(__file__).resolve().parents[1] / "egs/lre96_03"
TESTS = ("test_3s", "test_10s", "test_30s")
LIGHT = ("--systems", "attributes prosodic_hmm")


_TIMER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)"""


class Cost(NamedTuple):
    """`peak_mb` is that of the largest process."""

    cpu_s: float
    wall_s: float
    peak_mb: float


class Bench:
    def __init__(self, reference_data: Path, work: Path, resume: bool) -> None:
        self.reference_data = reference_data
        self.work = work
        work.mkdir(parents=True, exist_ok=True)
        for record in [] if resume else work.glob("*.cost"):
            record.unlink()

    @cached_property
    def corpus(self) -> Path:
        """The folder of the Common Voice benchmark's data directories."""
        script = self.reference_data / "corpora/common-voice/make_data.py"
        return self._once("corpus", lambda work: self.measure(sys.executable, script, work))[0]

    @cached_property
    def clips(self) -> list[Floats]:
        """The samples of test_10s, at 8 kHz."""
        data = read_data_dir(self.corpus / "test_10s")
        return [
            soundfile.read(data.recordings[name], 80000, round(8000 * start_s), dtype="float32")[0]
            for name, start_s, *_ in data.segments.values()
        ]

    @cached_property
    def kaldi_ivector(self) -> tuple[Path, Cost]:
        """The folder of the peer's scores, and what it took to train and test."""
        sets = [self.corpus / name for name in ("train", *TESTS)]
        script = self.reference_data / "tools/kaldi-ivector.sh"
        return self._once("kaldi-ivector", lambda work: self.measure("bash", script, work, *sets))

    def score_with_kaldi(self, output: Path, *sets: Path) -> Cost:
        """The peer's own shell code, less its training, on the models that it trained."""
        output.mkdir(exist_ok=True)
        for model in ("ubm", "extractor", "classifier", "languages"):
            shutil.copy(self.kaldi_ivector[0] / model, output)
        script = (self.reference_data / "tools/kaldi-ivector.sh").read_text()
        scoring = script[: script.index("# Training")] + script[script.index("for test in") :]
        return self.measure("bash", "-c", scoring, "kaldi", output, "no-training", *sets)

    @property
    def all_systems(self) -> Path:
        return self.recipe("all", "--systems", "all")[0]

    def recipe(self, name: str, *options: str | Path) -> tuple[Path, Cost]:
        """The exp/ of a run from nothing on the benchmark, made once, and what it took."""
        work, cost = self._once(name, lambda work: self.run_recipe(work, *options))
        return work / "exp", cost

    def run_recipe(self, work: Path, *options: str | Path) -> Cost:
        tests = " ".join(str(self.corpus / name) for name in TESTS)
        data = ["--train", self.corpus / "train", "--test", tests]
        return self.measure(RECIPE / "run.sh", "--work", work, "--nj", "2", *data, *options)

    def command_cpu_s(self, *command: str | Path) -> float:
        return self.measure(*command).cpu_s

    def measure(self, *command: str | Path) -> Cost:
        """A whole process and its children, start-up included."""
        start_s = time.monotonic()
        with (self.work / "log").open("a") as log:
            # A child's peak memory starts from its parent's, so a small process goes between.
            timer = [sys.executable, "-c", _TIMER, *command]
            done = subprocess.run(timer, stdout=subprocess.PIPE, stderr=log, text=True)
        if done.returncode != 0:
            sys.exit(f"{command[0]} failed; the log is in {log.name}")
        cpu_s, peak_kb = map(float, done.stdout.split())
        return Cost(cpu_s, time.monotonic() - start_s, peak_kb / 1024)

    def _once(self, name: str, make: Callable[[Path], Cost]) -> tuple[Path, Cost]:
        work, record = self.work / name, self.work / f"{name}.cost"
        if not record.exists():
            shutil.rmtree(work, ignore_errors=True)
            record.write_text(json.dumps(make(work)))
        return work, Cost(*json.loads(record.read_text()))


def cpu_s(work: Callable[[], object], repeats: int = 3) -> float:
    """The least CPU time of several calls, so that compilation is not counted."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def race_row(what: str, ours_s: float, peer: str, peer_s: float) -> Row:
    return {"work": what, "ours": ours_s, "peer": peer, "theirs": peer_s, "ratio": ours_s / peer_s}


def read_tsv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
