"""What the programs that turn audio into frames share: their options, and skipping bad audio."""

import logging
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from pylid.arrays import Samples
from pylid.cli.check_skipped import MAX_SKIPPED_PERCENT, refuse_too_many
from pylid.cli.common.options import Parser, boolean
from pylid.frontend.settings import FrontendSettings
from pylid.kaldi.specifiers import parse_read_specifier
from pylid.kaldi.tables import write_table
from pylid.kaldi.waves import read_utterances


def add_audio_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--segments", type=Path, metavar="FILE", help="lines 'utt recording start end [channel]'")
    add("--sample-frequency", type=int, default=FrontendSettings.rate_hz, help="resample to this")
    add("--write-skipped", type=Path, metavar="FILE", help="list them, and accept any number")
    add("--compress", type=boolean, default=False, help="write Kaldi's lossy compressed form")
    add("wav_rspecifier")


def add_f0_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--min-f0", type=float, default=FrontendSettings.min_f0_hz, help="lowest F0 in Hz")
    add("--max-f0", type=float, default=FrontendSettings.max_f0_hz, help="highest F0 in Hz")


def read_audio(args: Namespace) -> Iterator[tuple[str, Samples]]:
    """Each readable utterance. At the end it lists the others, or fails if they are too many."""
    skipped: dict[str, str] = {}
    done = 0

    def skip(key: str, reason: str) -> None:
        logging.warning("skipped %s: %s", key, reason)
        skipped[key] = reason

    for entry in read_utterances(args.wav_rspecifier, args.segments, args.sample_frequency, skip):
        yield entry
        done += 1
    if args.write_skipped:
        write_table(args.write_skipped, skipped)
    elif not parse_read_specifier(args.wav_rspecifier).permissive:
        remedy = "mend or remove them, or read with scp,p: to go on without them"
        refuse_too_many(skipped, done + len(skipped), MAX_SKIPPED_PERCENT, remedy)
    logging.info("done %d utterances, skipped %d", done, len(skipped))
