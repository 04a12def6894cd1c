"""Decoding, cutting and resampling audio. Samples are float32 in ±1."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO

import numpy as np
import soundfile
import soxr

from pylid.arrays import Floats, Samples
from pylid.errors import PylidError
from pylid.frontend.framing import PART_S, parts_of

MIN_RATE_HZ = 1000
MAX_RATE_HZ = 1_000_000
MAX_AMPLITUDE = 1e6
MAX_SPHERE_BYTES = 1 << 30
MAX_UTTERANCE_S = 12 * 3600
MAX_OVERSHOOT_S = 0.5  # As in Kaldi's extract-segments.
_MAX_OVERESTIMATE = 0.01
_BLOCK_SAMPLES = 1 << 20
# A program that cannot seek back writes a WAV data size of 0, or one at least this large.
_UNKNOWN_SIZE_BYTES = 0x7FFF0000


class UnnamedChannelError(Exception):
    """A mistake in the tables, not in one file, so that skipping would hide it."""


@contextmanager
def open_audio(source: Path | bytes) -> Iterator[soundfile.SoundFile]:
    """Opens a file or its content. The format is told by the content, never by the name."""
    with (
        source.open("rb", buffering=0) if isinstance(source, Path) else io.BytesIO(source) as stream
    ):
        head = stream.read(44)
        stream.seek(0)
        if not head:
            raise PylidError("the audio is empty (0 bytes)")
        try:
            with soundfile.SoundFile(_decodable(source, stream, head), closefd=False) as audio:
                _refuse_truncated(audio)
                yield audio
        except soundfile.LibsndfileError as reason:
            raise PylidError(f"cannot decode the audio: {reason.error_string}") from None


def read_pipe(pipe: IO[bytes]) -> bytes:
    """A WAV header in a pipe was written before the audio, and sox overestimates an MP3's length.

    So a size a little past the end is corrected. More than that means that the audio was cut.
    """
    content = pipe.read()
    if header := re.match(rb"RIFF.{,1000}?fmt .{12}(.{4}).{,1000}?data(.{4})", content, re.DOTALL):
        bytes_per_s, size = (int.from_bytes(field, "little") for field in header.groups())
        rest = memoryview(content)[header.end() :]
        if 0 < size - len(rest) <= max(MAX_OVERSHOOT_S * bytes_per_s, _MAX_OVERESTIMATE * size):
            return content[: header.start(2)] + len(rest).to_bytes(4, "little") + rest
    return content


def read_span(
    audio: soundfile.SoundFile,
    rate_hz: int,
    start_s: float = 0.0,
    end_s: float | None = None,
    channel: int = 0,
) -> Floats:
    """One channel between two times, rounded to samples as Kaldi does, at `rate_hz`."""
    if channel >= audio.channels:
        raise PylidError(f"there is no channel {channel}: channels count from 0")
    start, end = _span(audio, start_s, end_s)
    if not audio.seekable():
        for _ in _read_blocks(audio, start, channel):
            pass
    elif start != audio.tell():
        audio.seek(start)
    return _resample_blocks(_read_blocks(audio, end - start, channel), audio.samplerate, rate_hz)


class LongAudio:
    """A span of a file that is too long to hold. It was read through once, so slices are sound."""

    def __init__(
        self, source: Path | bytes, rate_hz: int, start_s: float, end_s: float, channel: int
    ) -> None:
        self._source, self._channel = source, channel
        self._rate_hz, self._start_s = rate_hz, start_s
        self._length = round((end_s - start_s) * rate_hz)
        for _ in parts_of(self, rate_hz):
            pass

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, span: slice) -> Floats:
        times_s = [self._start_s + index / self._rate_hz for index in span.indices(len(self))[:2]]
        with open_audio(self._source) as audio:
            return read_span(audio, self._rate_hz, times_s[0], times_s[1], self._channel)


def read_samples(
    source: Path | bytes, rate_hz: int, start_s: float, end_s: float | None, channel: int | None
) -> Samples:
    """Like `read_span`, but what is over 15 minutes long stays in its file."""
    with open_audio(source) as audio:
        if channel is None and audio.channels > 1:
            raise UnnamedChannelError
        start, end = _span(audio, start_s, end_s)
        if end - start <= 1.5 * PART_S * audio.samplerate or not audio.seekable():
            return read_span(audio, rate_hz, start_s, end_s, channel or 0)
        times_s = start / audio.samplerate, end / audio.samplerate
    return LongAudio(source, rate_hz, *times_s, channel or 0)


def distinct_channels(audio: soundfile.SoundFile) -> list[int]:
    """The channels that do not repeat an earlier one. Reads the audio, unless it is mono."""
    same = np.ones((audio.channels, audio.channels), bool)
    while same.sum() > len(same) and len(block := audio.read(1 << 14, "float32", always_2d=True)):
        same &= np.array([(block == channel[:, None]).all(axis=0) for channel in block.T])
        np.fill_diagonal(same, True)
    return [channel for channel in range(len(same)) if not same[channel, :channel].any()]


def check_rate(rate_hz: float) -> int:
    if not MIN_RATE_HZ <= rate_hz <= MAX_RATE_HZ:
        raise PylidError(f"a sample rate of {rate_hz} Hz is not usable; give it in Hz, as 16000")
    return round(rate_hz)


def resample(samples: Floats, from_hz: float, to_hz: int) -> Floats:
    return _resample_blocks([samples], from_hz, to_hz)


def encode_wav(samples: Floats, rate_hz: int) -> bytes:
    content = io.BytesIO()
    codes = np.rint(32768 * samples).clip(-32768, 32767).astype(np.int16)
    soundfile.write(content, codes, rate_hz, format="WAV")
    return content.getvalue()


@lru_cache(maxsize=1)  # The segments of a recording come one after another.
def _sphere_as_wav(content: bytes) -> bytes:
    """libsndfile reads no shorten, and takes a cut file for a whole one."""
    import desphere

    try:
        header = desphere.SphereHeader.parse(content)
        if header.expected_data_bytes > MAX_SPHERE_BYTES:
            raise PylidError(
                f"the SPHERE header claims over {MAX_SPHERE_BYTES} bytes; cut the file"
            )
        wav: bytes = desphere.transcode_bytes(content)
    except desphere.DesphereError as reason:
        raise PylidError(f"cannot decode the SPHERE audio: {reason}") from None
    if len(wav) < header.expected_data_bytes:
        raise PylidError("the SPHERE audio is truncated")
    return wav


def _decodable(source: Path | bytes, stream: IO[bytes], head: bytes) -> int | io.BytesIO:
    if head.startswith(b"NIST_1A"):
        return io.BytesIO(_sphere_as_wav(stream.read()))
    if head.startswith(b"RIFF") and head.endswith(b"data\0\0\0\0"):
        # Kaldi takes a data size of 0 as "to the end", and libsndfile as "no samples".
        return io.BytesIO(head[:-4] + b"\xff\xff\xff\xff" + stream.read()[len(head) :])
    return io.BytesIO(source) if isinstance(source, bytes) else stream.fileno()


def _span(audio: soundfile.SoundFile, start_s: float, end_s: float | None) -> tuple[int, int]:
    duration_s = audio.frames / audio.samplerate
    if start_s > duration_s or (end_s is not None and end_s > duration_s + MAX_OVERSHOOT_S):
        raise PylidError(f"the segment runs past the end of the audio, at {duration_s:.2f} s")
    start = int(start_s * audio.samplerate + 0.5)
    end = audio.frames if end_s is None else min(audio.frames, int(end_s * audio.samplerate + 0.5))
    if end - start > MAX_UTTERANCE_S * audio.samplerate:
        raise PylidError(f"the audio is over {MAX_UTTERANCE_S // 3600} hours long; cut it in parts")
    return start, end


def _refuse_truncated(audio: soundfile.SoundFile) -> None:
    # libsndfile reads what is left of a cut WAV file, and says so only in its log.
    sizes = re.search(r"^data : (\d+) \(should be (\d+)\)", audio.extra_info, re.MULTILINE)
    if sizes and int(sizes[2]) < int(sizes[1]) < _UNKNOWN_SIZE_BYTES:
        raise PylidError(f"the audio is truncated: {sizes[2]} of {sizes[1]} bytes are there")


def _read_blocks(audio: soundfile.SoundFile, count: int, channel: int) -> Iterator[Floats]:
    # libsndfile converts 16-bit samples several times more slowly than numpy does.
    is_16_bit = audio.subtype == "PCM_16"
    while count > 0:
        dtype = "int16" if is_16_bit else "float32"
        block = audio.read(min(count, _BLOCK_SAMPLES), dtype, always_2d=True)[:, channel]
        if len(block) == 0:
            return  # The length of an MP3 file is an estimate.
        count -= len(block)
        yield block * np.float32(1 / 32768) if is_16_bit else block


def _resample_blocks(blocks: Iterable[Floats], from_hz: float, to_hz: int) -> Floats:
    check_rate(from_hz)
    resampler = soxr.ResampleStream(from_hz, to_hz, 1) if from_hz != to_hz else None
    parts = []
    for block in blocks:
        if not np.abs(block).max(initial=0) <= MAX_AMPLITUDE:
            raise PylidError("the audio holds NaN, infinite or huge samples; they should be in ±1")
        block = np.ascontiguousarray(block, np.float32)
        parts.append(resampler.resample_chunk(block) if resampler else block)
    if resampler:
        parts.append(resampler.resample_chunk(np.empty(0, np.float32), last=True))
    return parts[0] if len(parts) == 1 else np.concatenate([np.empty(0, np.float32), *parts])
