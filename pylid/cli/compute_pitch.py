"""Tracks pitch: a row every 10 ms of (correlation, F0 in Hz, voiced 0/1).

F0 is carried through unvoiced frames, so the first two columns stand in for Kaldi's pitch.
Audio that cannot be read is skipped and named; the program fails if that is over 5% of it.

Example: pylid compute-pitch --segments=segments scp:wav.scp ark,scp:pitch.ark,pitch.scp
"""

from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from pylid.arrays import Floats
from pylid.cli.common.audio_job import add_audio_arguments, add_f0_arguments, read_audio
from pylid.cli.common.options import Parser
from pylid.errors import PylidError, naming
from pylid.frontend.energy import compute_energy
from pylid.frontend.framing import count_frames
from pylid.frontend.pitch import adopt_pitch, track_pitch
from pylid.frontend.settings import FrontendSettings
from pylid.frontend.speech import count_speech_s, detect_speech, silence_rejected
from pylid.kaldi.archives import open_lookup, write_archive
from pylid.kaldi.tables import write_table


def add_arguments(parser: Parser) -> None:
    add_audio_arguments(parser)
    add = parser.add_argument
    add_f0_arguments(parser)
    add("--write-energy", metavar="WSPECIFIER", help="also write (overall, sonorant band) in dB")
    add("--write-speech", type=Path, metavar="FILE", help="lines 'utterance seconds-of-speech'")
    add("--vad", metavar="RSPECIFIER", help="Kaldi's; the frames that it rejects become silence")
    add("--pitch", metavar="RSPECIFIER", help="take this pitch, ours or Kaldi's, and track none")
    add("pitch_wspecifier")


def run(args: Namespace) -> None:
    rate_hz = FrontendSettings(args.sample_frequency, args.min_f0, args.max_f0).rate_hz
    speech_s: dict[str, float] = {}
    find_vad, find_pitch = (given and open_lookup(given) for given in (args.vad, args.pitch))
    with ExitStack() as outputs:
        write_pitch, write_energy = (
            wspecifier and outputs.enter_context(write_archive(wspecifier, compress=args.compress))
            for wspecifier in (args.pitch_wspecifier, args.write_energy)
        )
        for key, samples in read_audio(args):
            if find_pitch:
                with naming(f"{args.pitch}: {key}"):
                    pitch = adopt_pitch(
                        _given(find_pitch(key), 2), count_frames(len(samples), rate_hz)
                    )
            else:
                pitch = track_pitch(samples, rate_hz, min_f0_hz=args.min_f0, max_f0_hz=args.max_f0)
            if write_energy or args.write_speech or find_vad:
                energy = compute_energy(samples, rate_hz)
            if find_vad and len(pitch):
                with naming(f"{args.vad}: {key}"):
                    silence_rejected(pitch, energy, _given(find_vad(key), 1))
            write_pitch(key, pitch)
            if write_energy:
                write_energy(key, energy)
            if args.write_speech:
                speech_s[key] = count_speech_s(detect_speech(pitch, energy))
        if args.write_speech:
            write_table(args.write_speech, speech_s)


def _given(array: Floats | None, dimensions: int) -> Floats:
    if array is None or (array.size and array.ndim != dimensions):
        kind = "vector" if dimensions == 1 else "matrix"
        raise PylidError(f"there is no {kind} for this utterance; make the archive from this data")
    return array
