"""How the programs of stage 0 write a data directory."""

import logging
import math
from pathlib import Path

from pylid.cli.common.options import Parser
from pylid.corpora.conformance import conform
from pylid.files import write_lines
from pylid.kaldi.data_dir import DataDir, group_by_value, write_data_dir


def add_piece_argument(parser: Parser, default_s: float | None) -> None:
    def seconds(text: str) -> float:
        if float(text) != 0 and not 1 <= float(text) < math.inf:
            raise ValueError
        return float(text)

    meaning = "cut long files at pauses into pieces of this length: 1 or more, or 0 for never"
    parser.add_argument("--piece-seconds", type=seconds, default=default_s, help=meaning)


def write_prepared(output: Path, data: DataDir, warnings: list[str]) -> None:
    write_data_dir(output, conform(data))
    write_lines(output / "warnings.txt", warnings)
    for warning in warnings:
        logging.warning("warning: %s", warning)
    for language, keys in group_by_value(data.languages).items():
        speakers = len({data.speakers[key] for key in keys})
        logging.info("%s: %d utterances, %d speakers", language, len(keys), speakers)
