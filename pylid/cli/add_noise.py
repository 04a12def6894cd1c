"""Writes a noisy copy of a data directory, with a 16-bit WAV file for each utterance.

The ratio holds for each utterance over its speech frames, and its id seeds the noise. A mixture
that would clip is made quieter. Babble is --noise=DATA --voices=6.

Example: pylid add-noise --snr=10 --noise=pink data/test data/test_snr10
"""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import numpy as np

from pylid.analysis import analyze
from pylid.arrays import Bools, Floats
from pylid.cli.common.data_output import write_prepared
from pylid.cli.common.options import Parser, positive_int
from pylid.corpora.noise_sources import read_noise_recordings
from pylid.errors import PylidError
from pylid.files import atomic_output, check_new_folder
from pylid.frontend.audio import encode_wav
from pylid.frontend.framing import frame_length, frame_shift
from pylid.frontend.noise import COLOURS, add_noise, generated_noise, mixed_recordings
from pylid.frontend.settings import FrontendSettings
from pylid.frontend.speech import detect_speech
from pylid.kaldi.data_dir import read_data_dir, segments_file, whole_recordings
from pylid.kaldi.waves import read_utterances
from pylid.sampling import lot

MAX_SNR_DB = 60


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--snr", type=float, required=True, help="in dB")
    add("--noise", default="pink", help="white, pink, a data directory, or a folder of audio files")
    add("--voices", type=positive_int, default=1, help="how many of its recordings sound at once")
    add("--exclude", type=Path, action="append", default=[], help="nor this data's speakers")
    add("--sample-frequency", type=int, default=FrontendSettings.rate_hz, help="resample to this")
    add("data", type=Path, help="its speakers are never used as noise")
    add("output", type=Path)


def run(args: Namespace) -> None:
    check_new_folder(args.output, args.data)
    if not abs(args.snr) <= MAX_SNR_DB:
        raise PylidError(f"--snr must lie between -{MAX_SNR_DB} and {MAX_SNR_DB} dB")
    settings = FrontendSettings(args.sample_frequency)
    rate_hz, data = settings.rate_hz, read_data_dir(args.data)
    recordings = []
    if args.noise not in COLOURS:
        excluded = [data, *map(read_data_dir, args.exclude)]
        recordings = read_noise_recordings(Path(args.noise), excluded, rate_hz)

    files: dict[str, str] = {}
    warnings: list[str] = []
    for key, audio in read_utterances(
        f"scp:{args.data / 'wav.scp'}",
        segments_file(args.data),
        rate_hz,
        lambda key, reason: warnings.append(f"{args.output.name}: skipped {key}: {reason}"),
    ):
        samples, rng = audio[:], np.random.default_rng(lot(key))
        if len(samples) > 0:
            noise = (
                mixed_recordings(recordings, args.voices, len(samples), rng)
                if recordings
                else generated_noise(args.noise, len(samples), rate_hz, rng)
            )
            samples = add_noise(samples, noise, args.snr, _speech_samples(samples, settings))
        files[key] = str(args.output.absolute() / "wav" / f"{len(files)}.wav")
        _write_unclipped(Path(files[key]), samples, rate_hz)
    noisy = replace(data.subset(files), recordings=files, segments=whole_recordings(files))
    write_prepared(args.output, noisy, warnings)


def _speech_samples(samples: Floats, settings: FrontendSettings) -> Bools:
    """Each frame stands for the 10 ms at its centre."""
    speech = analyze(samples, settings.rate_hz, settings)
    shift = frame_shift(settings.rate_hz)
    flags = np.repeat(detect_speech(speech.pitch, speech.energy), shift)
    start = min(len(samples), (frame_length(settings.rate_hz) - shift) // 2)
    return np.pad(flags, (start, len(samples) - start - len(flags)))


def _write_unclipped(path: Path, samples: Floats, rate_hz: int) -> None:
    peak = max(1.0, float(np.abs(samples).max(initial=0)))
    with atomic_output(path) as stream:
        stream.write(encode_wav(samples / peak, rate_hz))
