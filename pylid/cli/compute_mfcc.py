"""Computes MFCCs that agree with Kaldi's compute-mfcc-feats --dither=0, and takes its options.

Audio of any rate is resampled to --sample-frequency, which is 8000 unless given.

Example: pylid compute-mfcc --config=conf/mfcc.conf --segments=segments scp:wav.scp ark:mfcc.ark
"""

import logging
from argparse import Namespace
from dataclasses import fields

from pylid.cli.common.audio_job import add_audio_arguments, read_audio
from pylid.cli.common.options import Parser, boolean
from pylid.frontend.mfcc import MfccSettings, compute_mfcc
from pylid.kaldi.archives import write_archive


def add_arguments(parser: Parser) -> None:
    add_audio_arguments(parser)
    add_mfcc_arguments(parser)
    parser.add_argument("mfcc_wspecifier")


def add_mfcc_arguments(parser: Parser) -> None:
    """All of MfccSettings but the rate."""
    for field in fields(MfccSettings):
        if field.name != "sample_frequency":
            kind = boolean if isinstance(field.default, bool) else type(field.default)
            option = f"--{field.name.replace('_', '-')}"
            parser.add_argument(option, type=kind, default=field.default, help="as in Kaldi")
    parser.add_argument("--dither", type=float, default=0.0, help="accepted, and never applied")
    for option in ("--allow-downsample", "--allow-upsample"):
        parser.add_argument(option, type=boolean, help="accepted; audio is always resampled")


def mfcc_settings(args: Namespace) -> MfccSettings:
    return MfccSettings(**{field.name: getattr(args, field.name) for field in fields(MfccSettings)})


def run(args: Namespace) -> None:
    settings = mfcc_settings(args)
    if args.dither:
        logging.warning("--dither is ignored, so that the same audio gives the same features")
    with write_archive(args.mfcc_wspecifier, compress=args.compress) as write:
        for key, samples in read_audio(args):
            write(key, compute_mfcc(samples, settings))
