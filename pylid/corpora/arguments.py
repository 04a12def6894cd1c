"""The utterances behind a name on the command line: a file, a folder, a data directory, or -."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pylid.arrays import Samples
from pylid.corpora.folders import audio_files
from pylid.errors import PylidError
from pylid.frontend.audio import distinct_channels, open_audio, read_pipe, read_samples
from pylid.kaldi.data_dir import segments_file
from pylid.kaldi.waves import OnSkip, read_utterances


class Utterance(NamedTuple):
    """`channel` is given only where a file has several that differ."""

    name: str
    channel: int | None
    samples: Samples


def read_argument(name: str, rate_hz: int, on_failure: OnSkip) -> Iterator[Utterance]:
    """Calls `on_failure(name, reason)` for what cannot be read, and goes on."""
    path = Path(name)
    try:
        if name == "-":
            yield from _channels(name, read_pipe(sys.stdin.buffer), rate_hz)
        elif (path / "wav.scp").is_file():
            for key, samples in read_utterances(
                f"scp,p:{path}/wav.scp", segments_file(path), rate_hz, on_failure
            ):
                yield Utterance(key, None, samples)
        elif path.is_dir():
            if not (files := list(audio_files(path))):
                raise PylidError("no audio files and no wav.scp in this folder")
            for file in files:
                yield from read_argument(str(file), rate_hz, on_failure)
        else:
            # A pipe, such as <(sox ...), can be read only once.
            yield from _channels(name, path if path.is_file() else path.read_bytes(), rate_hz)
    except PylidError as reason:
        on_failure(name, str(reason))
    except OSError as error:
        on_failure(name, error.strerror or str(error))


def _channels(name: str, source: Path | bytes, rate_hz: int) -> Iterator[Utterance]:
    with open_audio(source) as audio:
        channels = distinct_channels(audio)
    for channel in channels:
        samples = read_samples(source, rate_hz, 0, None, channel)
        yield Utterance(name, channel if len(channels) > 1 else None, samples)
