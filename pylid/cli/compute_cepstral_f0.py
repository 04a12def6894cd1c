"""Computes Obuchi and Sato's F0: a row every 10 ms of (height of the cepstral peak, F0 in Hz).

Example: pylid compute-cepstral-f0 --sample-frequency=16000 scp:wav.scp ark,t:-
"""

from argparse import Namespace

from pylid.cli.common.audio_job import add_audio_arguments, read_audio
from pylid.cli.common.options import Parser
from pylid.frontend.cepstral_pitch import cepstral_pitch
from pylid.frontend.framing import frame_shift, in_blocks
from pylid.frontend.settings import FrontendSettings
from pylid.kaldi.archives import write_archive


def add_arguments(parser: Parser) -> None:
    add_audio_arguments(parser)
    parser.add_argument("f0_wspecifier")


def run(args: Namespace) -> None:
    rate_hz = FrontendSettings(args.sample_frequency).rate_hz
    with write_archive(args.f0_wspecifier, compress=args.compress) as write:
        for key, samples in read_audio(args):
            write(
                key, in_blocks(lambda x: cepstral_pitch(x, rate_hz), samples, frame_shift(rate_hz))
            )
