"""Fails if too many utterances of a data directory were skipped; otherwise writes a warning.

Example: pylid check-skipped data/test exp/pitch/test/skipped.txt exp/pitch/test/warnings.txt
"""

from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path

from pylid.cli.common.options import Parser
from pylid.errors import PylidError
from pylid.files import write_lines
from pylid.kaldi.data_dir import read_audio_tables
from pylid.kaldi.tables import read_table

MAX_SKIPPED_PERCENT = 5.0


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "--max-skipped-percent", type=float, default=MAX_SKIPPED_PERCENT, help="the limit"
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("skipped", type=Path, help="lines 'utterance reason'")
    parser.add_argument("warnings", type=Path)


def run(args: Namespace) -> None:
    total = len(read_audio_tables(args.data)[1])
    skipped = read_table(args.skipped, str)
    remedy = f"mend or remove those in {args.skipped}, or raise --max-skipped-percent"
    refuse_too_many(skipped, total, args.max_skipped_percent, remedy)
    name = args.data.name
    warning = (
        f"{name}: skipped {len(skipped)} of {total} utterances; skipped.txt and the report say why"
    )
    write_lines(args.warnings, [warning] if skipped else [])


def refuse_too_many(
    skipped: Mapping[str, str], total: int, max_percent: float, remedy: str
) -> None:
    if 100 * len(skipped) > max_percent * total:
        key = min(skipped)
        raise PylidError(
            f"{len(skipped)} of {total} utterances cannot be read, which is over {max_percent:g}%, "
            f"among them {key} ({skipped[key]}); {remedy}"
        )
