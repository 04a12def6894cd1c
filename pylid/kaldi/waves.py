"""The audio of each utterance, from a wav.scp or a wave archive and optional segments."""

import struct
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO

from pylid.arrays import Samples
from pylid.errors import PylidError
from pylid.frontend.audio import UnnamedChannelError, open_audio, read_pipe, read_samples
from pylid.kaldi.archives import read_entries
from pylid.kaldi.data_dir import TO_THE_END, Segment, read_segments, whole_recordings
from pylid.kaldi.locations import file_of, path_behind
from pylid.kaldi.specifiers import parse_read_specifier
from pylid.kaldi.streams import is_command, open_input
from pylid.kaldi.tables import read_table

type OnSkip = Callable[[str, str], None]


def read_utterances(
    rspecifier: str, segments_file: Path | None, rate_hz: int, on_skip: OnSkip
) -> Iterator[tuple[str, Samples]]:
    """Yields each utterance's samples, or calls `on_skip(utterance, reason)` for bad audio."""
    specifier = parse_read_specifier(rspecifier)
    if specifier.is_script:
        recordings = read_table(specifier.source, str)
        segments = (
            read_segments(segments_file, recordings)
            if segments_file
            else whole_recordings(recordings)
        )
        if not specifier.permissive:
            for key in dict.fromkeys(segment.recording for segment in segments.values()):
                check_exists(recordings[key], f"{specifier.source}: {key}")
        sources = _from_script(recordings, segments)
    else:
        sources = _from_archive(specifier.source, segments_file)
    for key, segment, origin, source in sources:
        try:
            samples = _read_segment(source, segment, rate_hz)
        except UnnamedChannelError:
            raise PylidError(
                f"{key}: {origin} has several channels; name one, from 0, in a fifth column of "
                f"segments: '{key} {segment} 0'"
            ) from None
        except (PylidError, OSError) as reason:
            on_skip(key, f"{origin}: {reason}")
        else:
            yield key, samples


def check_exists(location: str, context: str) -> None:
    if (path := path_behind(location)) and not path.is_file():
        raise PylidError(
            f"{context}: there is no file '{path}'; correct the path, or end a command with |"
        )


def fetch_audio(location: str) -> Path | bytes:
    """What a wav.scp value stands for: a file, a command's output, or an entry of an archive."""
    if file := file_of(location):
        return file.path
    with open_input(location) as stream:
        return read_pipe(stream) if is_command(location) else _read_riff(stream)


def duration_s(location: str) -> float:
    with open_audio(fetch_audio(location)) as audio:
        return float(audio.frames / audio.samplerate)


def with_channel(segment: Segment, location: str) -> Segment:
    """The segment, with the channel that a wav.scp value of our own names."""
    file = file_of(location)
    return segment._replace(channel=file.channel) if file and file.channel is not None else segment


# The audio, or why it could not be fetched.
type _Source = Path | bytes | Exception


def _from_script(
    recordings: dict[str, str], segments: dict[str, Segment]
) -> Iterator[tuple[str, Segment, str, _Source]]:
    @lru_cache(maxsize=1)  # A command runs once for consecutive segments, even if it fails.
    def fetch(recording: str) -> _Source:
        try:
            return fetch_audio(recordings[recording])
        except (PylidError, OSError) as reason:
            return reason

    for key, segment in segments.items():
        location = recordings[segment.recording]
        origin = str(path_behind(location) or f"recording {segment.recording}")
        yield key, with_channel(segment, location), origin, fetch(segment.recording)


def _from_archive(
    source: str, segments_file: Path | None
) -> Iterator[tuple[str, Segment, str, _Source]]:
    waiting = defaultdict(list)
    for key, segment in (read_segments(segments_file, None) if segments_file else {}).items():
        waiting[segment.recording].append((key, segment))
    for recording, content in read_entries(source, _read_riff):
        wanted = waiting.pop(recording, []) if segments_file else [(recording, Segment(recording))]
        for key, segment in wanted:
            yield key, segment, f"recording {recording}", content
    if waiting:
        raise PylidError(f"{segments_file}: the recording '{min(waiting)}' is not in {source}")


def _read_riff(stream: IO[bytes]) -> bytes:
    head = stream.read(8)
    if len(head) < 8 or not head.startswith(b"RIFF"):
        raise PylidError("not WAV audio; give a list of files as scp:FILE")
    return head + stream.read(struct.unpack("<I", head[4:])[0])


def _read_segment(source: _Source, segment: Segment, rate_hz: int) -> Samples:
    if isinstance(source, Exception):
        raise source
    end_s = None if segment.end_s == TO_THE_END else segment.end_s
    return read_samples(source, rate_hz, segment.start_s, end_s, segment.channel)
