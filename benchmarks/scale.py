"""Time and memory on inputs far from the benchmark's size, made by repeating and cutting it."""

import re
import shutil
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import soundfile
import soxr

from benchmarks.bench import LIGHT, RECIPE, Bench, Cost, Row, Tables
from pylid.kaldi.data_dir import DataDir, Segment, read_data_dir, write_data_dir
from pylid.kaldi.tables import write_table
from pylid.sampling import lot

IDENTIFY_IN_PYTHON = """import sys, pylid, soundfile
pylid.load_model(sys.argv[1]).identify(*soundfile.read(sys.argv[2], dtype="float32"))"""


class Job(NamedTuple):
    """`is_split` if it is one of a step's many, which a grid runs at once."""

    program: str
    is_split: bool
    cpu_s: float
    peak_mb: int


def tables(bench: Bench) -> Tables:
    work = bench.work / "scale"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    yield "One file", _rows(_one_file(bench, work, bench.recipe("default")[0] / "model"))

    train = read_data_dir(bench.corpus / "train")
    short, relabelled = _one_second_pieces(train), _hundred_languages(train)
    write_data_dir(work / "fifty", _sped_up_copies(train, work / "audio"))
    write_data_dir(work / "short", short)
    write_data_dir(work / "hundred", relabelled)
    write_data_dir(work / "some", relabelled.subset(sorted(relabelled.segments, key=lot)[:200]))
    hundred = ("--train", work / "hundred", "--test", work / "some")
    runs = {
        "the benchmark": bench.recipe("light", *LIGHT),
        "52 hours": bench.recipe("fifty", *LIGHT, "--train", work / "fifty"),
        "100,000 utterances": bench.recipe("short", *LIGHT, "--train", work / "short"),
        "100 languages": bench.recipe("hundred", *LIGHT, *hundred),
    }
    jobs = {name: _read_jobs(exp.parent) for name, (exp, _) in runs.items()}
    yield "The light recipe", [_run_row(name, runs[name][1], jobs[name]) for name in runs]
    yield "Its CPU s by program", _program_rows(jobs)

    light, many = (runs[name][0] / "model" for name in ("the benchmark", "100 languages"))
    write_data_dir(work / "few", short.subset(sorted(short.segments, key=lot)[:10_000]))
    scoring = ("--nj", "2", "--work", work / "scored", "--model", light, "--test", work / "short")
    costs = {
        "`run.sh --model`, 100,000 × 1 s": bench.measure(RECIPE / "run.sh", *scoring),
        "`identify`, 10,000 × 1 s": bench.measure("pylid", "identify", light, work / "few"),
        "`identify`, 200 utterances": bench.measure("pylid", "identify", light, work / "some"),
        "the same among 100 languages": bench.measure("pylid", "identify", many, work / "some"),
    }
    yield "The light model", _rows(costs)

    rows = [_speed_up_row(bench, f"light-{number}", *LIGHT) for number in range(3)]
    yield "One job against two", [*rows, _speed_up_row(bench, "default")]


def _speed_up_row(bench: Bench, name: str, *options: str) -> Row:
    one, two = (bench.recipe(f"{name}-nj{nj}", *options, "--nj", nj)[1] for nj in "12")
    return {
        "run": name,
        "`--nj 1`, wall / CPU s": f"{one.wall_s:.0f} / {one.cpu_s:.0f}",
        "`--nj 2`, wall / CPU s": f"{two.wall_s:.0f} / {two.cpu_s:.0f}",
        "times faster": one.wall_s / two.wall_s,
    }


def _one_file(bench: Bench, work: Path, model: Path) -> dict[str, Cost]:
    costs = {"`pylid --help`": bench.measure("pylid", "--help")}
    for name, count in (("10 s", 1), ("3 h", 1080)):
        data = work / str(count)
        write_table(data / "wav.scp", {"a": data / "a.wav"})
        with soundfile.SoundFile(data / "a.wav", "w", 8000, 1) as audio:
            for number in range(count):
                audio.write(bench.clips[number % len(bench.clips)])
        pitch, energy, *syllables = (f"ark:{data}/{n}.ark" for n in range(5))
        wav, nowhere = f"scp:{data}/wav.scp", "ark:/dev/null"
        for program, *words in (
            ("compute-pitch", f"--write-energy={energy}", wav, pitch),
            ("find-syllables", pitch, energy, *syllables),
            ("compute-attributes", pitch, energy, *syllables, nowhere),
            ("compute-mfcc", wav, nowhere),
            ("decode-hmms", model / "prosodic_hmm", pitch, energy, nowhere, nowhere),
            ("identify", model, data / "a.wav"),
        ):
            costs[f"`{program}`, {name}"] = bench.measure("pylid", program, *words)
        python = (sys.executable, "-c", IDENTIFY_IN_PYTHON, model, data / "a.wav")
        costs[f"`Model.identify`, {name}"] = bench.measure(*python)
        shutil.rmtree(data)
    return costs


def _read_jobs(work: Path) -> list[Job]:
    jobs = []
    for log in work.rglob("log/*.log"):
        found = re.search(r"pylid\S* (\S+).*# Used (\S+) CPU s and (\d+)", log.read_text(), re.S)
        jobs.append(
            Job(found[1], log.stem.rpartition(".")[2].isdigit(), float(found[2]), int(found[3]))
        )
    return jobs


def _run_row(name: str, cost: Cost, jobs: list[Job]) -> Row:
    trainers = [job for job in jobs if job.program.startswith(("train", "analyze"))]
    return {
        "training data": name,
        "CPU s": f"{cost.cpu_s:.0f}",
        "wall s": f"{cost.wall_s:.0f}",
        "serial CPU s": f"{cost.cpu_s - sum(job.cpu_s for job in jobs if job.is_split):.0f}",
        "largest trainer, MB": max(job.peak_mb for job in trainers),
        "largest other job, MB": max(job.peak_mb for job in jobs if job not in trainers),
    }


def _program_rows(runs: dict[str, list[Job]]) -> list[Row]:
    spent = {name: Counter[str]() for name in runs}
    for name, jobs in runs.items():
        for job in jobs:
            spent[name][job.program] += job.cpu_s
    return [
        {"program": f"`{program}`"} | {name: f"{own[program]:.1f}" for name, own in spent.items()}
        for program, _ in spent["the benchmark"].most_common()
    ]


def _sped_up_copies(train: DataDir, folder: Path) -> DataDir:
    folder.mkdir()
    copies = DataDir({}, {}, {}, {})
    for number in range(10):
        speed = 0.91 + 0.02 * number
        for name, path in train.recordings.items():
            copies.recordings[f"{number}{name}"] = copy = str(folder / f"{number}{name}.wav")
            samples = soundfile.read(path, dtype="float32")[0]
            soundfile.write(copy, soxr.resample(samples, speed, 1, "QQ"), 8000)
        for key, (name, start_s, end_s, _) in train.segments.items():
            own = f"{number}{key}"
            copies.segments[own] = Segment(f"{number}{name}", start_s / speed, end_s / speed)
            copies.speakers[own] = f"{number}{train.speakers[key]}"
            copies.languages[own] = train.languages[key]
    return copies


def _one_second_pieces(train: DataDir) -> DataDir:
    pieces = DataDir(train.recordings, {}, {}, {})
    for key, segment in train.segments.items():
        for step in range(int((segment.end_s - segment.start_s - 1) / 0.15)):
            own, start_s = f"{key}-{step:03}", segment.start_s + 0.15 * step
            pieces.segments[own] = Segment(segment.recording, start_s, start_s + 1)
            pieces.speakers[own], pieces.languages[own] = train.speakers[key], train.languages[key]
    return pieces.subset(sorted(pieces.segments, key=lot)[:100_000])


def _hundred_languages(train: DataDir) -> DataDir:
    """The labels are arbitrary: only the cost means anything."""
    speakers = sorted(set(train.speakers.values()), key=lot)
    labels = {speaker: f"l{number % 100:02}" for number, speaker in enumerate(speakers)}
    return replace(train, languages={key: labels[own] for key, own in train.speakers.items()})


def _rows(costs: dict[str, Cost]) -> list[Row]:
    return [
        {"work": name, "CPU s": own.cpu_s, "wall s": own.wall_s, "peak MB": f"{own.peak_mb:.0f}"}
        for name, own in costs.items()
    ]
