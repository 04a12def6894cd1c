"""Divides the utterances of a data directory or an scp file, and prints the number of jobs.

Job N gets OUTPUT/N/wav.scp and OUTPUT/N/segments, or OUTPUT/N.scp. No job is left empty.

Example: pylid split-jobs --nj=4 data/train split
"""

import math
from argparse import Namespace
from pathlib import Path

from pylid.cli.common.options import Parser, positive_int
from pylid.files import write_lines
from pylid.jobs.split import split_evenly
from pylid.kaldi.data_dir import group_by_value, read_audio_tables, read_languages
from pylid.kaldi.locations import path_behind
from pylid.kaldi.tables import read_table, write_table
from pylid.sampling import Sample

MAX_SAMPLE_S = 30_000


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--nj", type=positive_int, default=1, help="the most jobs to make")
    parser.add_argument(
        "--sample",
        type=Path,
        metavar="UTT2LANG",
        help=f"of a pitch.scp, keep {MAX_SAMPLE_S} s of speech at most, shared among the languages",
    )
    parser.add_argument("source", type=Path)
    parser.add_argument("output", type=Path)


def run(args: Namespace) -> None:
    if args.source.is_dir():
        print(_split_data(args.source, args.nj, args.output))
        return
    table = read_table(args.source, str)
    if args.sample:
        speech_s = read_table(args.source.with_name("speech.txt"), float).items()
        kept = Sample[float](math.ceil, MAX_SAMPLE_S, read_languages(args.sample)).take(speech_s)
        table = {key: table[key] for key in kept}
    print(_split_table(table, args.nj, args.output))


def _split_table(table: dict[str, str], max_jobs: int, output: Path) -> int:
    parts = split_evenly(list(table.items()), max_jobs)
    for job, part in enumerate(parts, 1):
        write_table(output / f"{job}.scp", dict(part))
    return len(parts)


def _split_data(data: Path, max_jobs: int, output: Path) -> int:
    """The segments of a piped recording stay together, so that its command runs once."""
    recordings, segments = read_audio_tables(data)
    by_recording = group_by_value({key: segment.recording for key, segment in segments.items()})
    groups: list[list[str]] = []
    for recording, keys in by_recording.items():
        groups += [[key] for key in keys] if path_behind(recordings[recording]) else [keys]
    parts = split_evenly(groups, max_jobs)
    for job, part in enumerate(parts, 1):
        own = {key: segments[key] for keys in part for key in keys}
        used = {segment.recording: recordings[segment.recording] for segment in own.values()}
        write_table(output / str(job) / "wav.scp", used)
        write_lines(output / str(job) / "segments", (f"{key} {own[key]}" for key in own))
    return len(parts)
