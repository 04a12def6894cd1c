"""Recordings to use as noise: a folder of audio files, or a data directory of talkers."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from pylid.arrays import Floats
from pylid.corpora.overlap import by_other_speakers
from pylid.corpora.sources import read_source
from pylid.errors import PylidError
from pylid.frontend.audio import open_audio, read_span
from pylid.kaldi.data_dir import TO_THE_END, DataDir, Segment
from pylid.kaldi.locations import path_behind
from pylid.kaldi.waves import fetch_audio, with_channel
from pylid.sampling import lot

MAX_RECORDINGS = 200
MAX_RECORDING_S = 60.0


def read_noise_recordings(folder: Path, excluded: Sequence[DataDir], rate_hz: int) -> list[Floats]:
    """A seeded sample, without the speakers and the files of the excluded data."""
    if not folder.is_dir():
        raise PylidError(f"the noise '{folder}' is neither white, pink nor a folder")
    recordings: list[Floats] = []
    for source, segment in _candidates(folder, excluded):
        try:
            with open_audio(source if isinstance(source, Path) else fetch_audio(source)) as audio:
                end_s = audio.frames / audio.samplerate
                end_s = end_s if segment.end_s == TO_THE_END else segment.end_s
                span_s = segment.start_s, min(end_s, segment.start_s + MAX_RECORDING_S)
                samples = read_span(audio, rate_hz, *span_s, segment.channel or 0)
        except PylidError as reason:
            logging.warning("not used as noise: %s: %s", source, reason)
            continue
        if samples.any():
            recordings.append(samples - samples.mean())
        if len(recordings) == MAX_RECORDINGS:
            break
    if not recordings:
        raise PylidError(
            f"{folder} has no audio to use as noise; it must not be silent, nor by training, "
            "development or test speakers"
        )
    return recordings


def _candidates(folder: Path, excluded: Sequence[DataDir]) -> Iterator[tuple[Path | str, Segment]]:
    if (folder / "wav.scp").exists():
        data = read_source(folder, Path.cwd())
        for key in sorted(by_other_speakers(data, excluded), key=lot):
            location = data.recordings[data.segments[key].recording]
            yield location, with_channel(data.segments[key], location)
    else:
        files = (path_behind(name) for data in excluded for name in data.recordings.values())
        used = {file.resolve() for file in files if file}
        for path in sorted(folder.rglob("*"), key=lambda path: lot(str(path.relative_to(folder)))):
            if path.is_file() and path.resolve() not in used:
                yield path, Segment(path.name)
