"""Writes one channel of any audio file (- for standard input) as 16-bit WAV, for Kaldi's binaries.

Example: pylid decode-audio --channel=1 call.sph | compute-mfcc-feats ...
"""

import sys
from argparse import Namespace
from pathlib import Path

from pylid.cli.common.options import Parser, whole_number
from pylid.errors import naming
from pylid.frontend.audio import encode_wav, open_audio, read_pipe, read_span


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--channel", type=whole_number, default=0, help="counting from 0")
    parser.add_argument("audio")


def run(args: Namespace) -> None:
    source = read_pipe(sys.stdin.buffer) if args.audio == "-" else Path(args.audio)
    with naming(args.audio), open_audio(source) as audio:
        samples = read_span(audio, audio.samplerate, channel=args.channel)
        sys.stdout.buffer.write(encode_wav(samples, audio.samplerate))
