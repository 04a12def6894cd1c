"""Kaldi data directories: wav.scp, segments, utt2spk, spk2utt and utt2lang."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pylid.errors import PylidError
from pylid.kaldi.tables import one_word, read_table, write_table

TO_THE_END = -1.0
MAX_LANGUAGES = 500


class Segment(NamedTuple):
    recording: str
    start_s: float = 0.0
    end_s: float = TO_THE_END
    channel: int | None = None

    def __str__(self) -> str:
        channel = "" if self.channel is None else f" {self.channel}"
        return f"{self.recording} {self.start_s:.12g} {self.end_s:.12g}{channel}"


@dataclass(frozen=True)
class DataDir:
    """`recordings` is wav.scp; the other tables have one entry an utterance.

    Data that are only to be scored may have no `languages`.
    """

    recordings: dict[str, str]
    segments: dict[str, Segment]
    speakers: dict[str, str]
    languages: dict[str, str]

    def subset(self, utterances: Collection[str]) -> DataDir:
        segments = {key: self.segments[key] for key in utterances}
        return DataDir(
            {
                segment.recording: self.recordings[segment.recording]
                for segment in segments.values()
            },
            segments,
            {key: self.speakers[key] for key in utterances},
            {key: self.languages[key] for key in utterances},
        )


def read_data_dir(path: Path, *, needs_languages: bool = True) -> DataDir:
    """Reads and checks a data directory. Without utt2spk, each recording is a speaker."""
    recordings, segments = read_audio_tables(path)
    languages = {}
    if needs_languages or (path / "utt2lang").exists():
        languages = read_languages(path / "utt2lang")
        _check_keys(path / "utt2lang", languages, segments)
    if (path / "utt2spk").exists():
        speakers = read_table(path / "utt2spk", one_word)
        _check_keys(path / "utt2spk", speakers, segments)
    else:
        speakers = {key: segment.recording for key, segment in segments.items()}
    return DataDir(recordings, segments, speakers, languages)


def read_audio_tables(path: Path) -> tuple[dict[str, str], dict[str, Segment]]:
    """wav.scp, and the segment of each utterance whether or not there is a segments file."""
    recordings = read_table(path / "wav.scp", str)
    file = segments_file(path)
    segments = read_segments(file, recordings) if file else whole_recordings(recordings)
    if not segments:
        raise PylidError(f"{path}: there are no utterances; fill wav.scp, and segments if present")
    return recordings, segments


def segments_file(path: Path) -> Path | None:
    return path / "segments" if (path / "segments").exists() else None


def whole_recordings(recordings: Iterable[str]) -> dict[str, Segment]:
    return {key: Segment(key) for key in recordings}


def read_segments(source: str | Path, recordings: Collection[str] | None) -> dict[str, Segment]:
    def parse(text: str) -> Segment:
        segment = _parse_segment(text)
        if recordings is not None and segment.recording not in recordings:
            raise ValueError(f"the recording '{segment.recording}' is not in wav.scp; add it")
        return segment

    return read_table(source, parse)


def read_languages(path: Path) -> dict[str, str]:
    if not path.exists():
        raise PylidError(f"{path} is missing; write it, with lines 'utterance language'")
    spellings: dict[str, str] = {}

    def parse(text: str) -> str:
        language = one_word(text)
        if (first := spellings.setdefault(language.casefold(), language)) != language:
            raise ValueError(f"'{language}' was spelt '{first}' above; use one spelling")
        return language

    languages = read_table(path, parse)
    if len(spellings) > MAX_LANGUAGES:
        raise PylidError(
            f"{path} names {len(spellings)} languages, and the limit is {MAX_LANGUAGES}; check "
            "that its second column holds languages"
        )
    return languages


def write_data_dir(path: Path, data: DataDir) -> None:
    write_audio_tables(path, data.recordings, data.segments)
    if data.languages:
        write_table(path / "utt2lang", data.languages)
    write_table(path / "utt2spk", data.speakers)
    write_spk2utt(path, data.speakers)


def write_spk2utt(path: Path, speakers: Mapping[str, str]) -> None:
    by_speaker = group_by_value(speakers)
    write_table(path / "spk2utt", {name: " ".join(keys) for name, keys in by_speaker.items()})


def write_audio_tables(
    path: Path, recordings: Mapping[str, str], segments: Mapping[str, Segment]
) -> None:
    used = {segment.recording: recordings[segment.recording] for segment in segments.values()}
    write_table(path / "wav.scp", used)
    if segments == whole_recordings(used):
        (path / "segments").unlink(missing_ok=True)
    else:
        write_table(path / "segments", segments)


def group_by_value(table: Mapping[str, str]) -> dict[str, list[str]]:
    """The inverse of a table, as spk2utt is of utt2spk, sorted throughout."""
    groups = defaultdict(list)
    for key in sorted(table):
        groups[table[key]].append(key)
    return dict(sorted(groups.items()))


def _parse_segment(text: str) -> Segment:
    try:
        recording, start, end, *channel = text.split()
        segment = Segment(recording, float(start), float(end), *map(int, channel))
    except ValueError, TypeError:
        raise ValueError(
            f"expected 'recording start end [channel]' with times such as 1.25, found '{text}'"
        ) from None
    ends_after_start = segment.end_s == TO_THE_END or segment.start_s < segment.end_s < math.inf
    if not (0 <= segment.start_s < math.inf and ends_after_start):
        raise ValueError(f"the times {start} and {end} must have 0 <= start < end, or end -1")
    if segment.channel is not None and segment.channel < 0:
        raise ValueError(f"the channel is {segment.channel}, but channels count from 0")
    return segment


def _check_keys(path: Path, table: Mapping[str, str], segments: Mapping[str, Segment]) -> None:
    if missing := sorted(segments.keys() - table.keys()):
        raise PylidError(
            f"{path}: no line for '{missing[0]}' ({len(missing)} missing in all); add them"
        )
    if unknown := sorted(table.keys() - segments.keys()):
        raise PylidError(
            f"{path}: '{unknown[0]}' has no audio in wav.scp or segments ({len(unknown)} such in "
            "all); remove those lines, or add the audio"
        )
