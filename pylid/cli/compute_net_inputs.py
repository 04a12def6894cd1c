"""Computes what the networks hear, from audio as it is or from a perturbed copy.

  contours  rows of (log F0, correlation, voiced, energy in dB), with long pauses cut short
  mel       the log power of 32 mel bands, in the speech frames

A perturbed copy has another speed, filter, room and noise, drawn by its number and the utterance.

Example: pylid compute-net-inputs --copy=1 --write-contours=ark,scp:c.ark,c.scp scp:wav.scp
"""

from argparse import Namespace
from contextlib import ExitStack

import numpy as np

from pylid.analysis import analyze
from pylid.arrays import Floats
from pylid.cli.common.audio_job import add_audio_arguments, add_f0_arguments, read_audio
from pylid.cli.common.options import Parser, whole_number
from pylid.errors import PylidError
from pylid.frontend.framing import parts_of
from pylid.frontend.perturbation import perturb
from pylid.frontend.settings import FrontendSettings
from pylid.kaldi.archives import write_archive
from pylid.neural.inputs import EXTRACTORS
from pylid.sampling import lot


def add_arguments(parser: Parser) -> None:
    add_audio_arguments(parser)
    add_f0_arguments(parser)
    parser.add_argument("--copy", type=whole_number, default=0, help="0 is the audio as it is")
    for name in EXTRACTORS:
        parser.add_argument(f"--write-{name}", metavar="WSPECIFIER")


def run(args: Namespace) -> None:
    settings = FrontendSettings(args.sample_frequency, args.min_f0, args.max_f0)
    with ExitStack() as outputs:
        writers = {
            name: outputs.enter_context(write_archive(wspecifier, compress=args.compress))
            for name in EXTRACTORS
            if (wspecifier := vars(args)[f"write_{name}"])
        }
        if not writers:
            raise PylidError("give --write-contours, --write-mel or both")
        for key, samples in read_audio(args):
            rng = np.random.default_rng([args.copy, lot(key)])
            frames: dict[str, list[Floats]] = {name: [] for name in writers}
            for part in parts_of(samples, settings.rate_hz):
                heard = perturb(part, settings.rate_hz, rng) if args.copy else part
                speech = analyze(heard, settings.rate_hz, settings)
                for name in writers:
                    frames[name].append(EXTRACTORS[name](speech))
            for name, write in writers.items():
                write(key, np.concatenate(frames[name]))
