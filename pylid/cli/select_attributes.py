"""Writes an attribute set: the best lines of an analysis's ranking that fit a number of terms.

Example: pylid select-attributes --terms=1953 names.txt exp/analysis/ranking.txt my-set.txt
"""

import logging
from argparse import Namespace
from pathlib import Path

from pylid.attributes.names import read_names
from pylid.attributes.sets import DEFAULT_TERMS, read_attribute_set, take_terms, write_attribute_set
from pylid.cli.common.options import Parser, positive_int
from pylid.errors import PylidError


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--terms", type=positive_int, default=DEFAULT_TERMS, help="at most so many")
    parser.add_argument("names", type=Path)
    parser.add_argument("ranking", type=Path)
    parser.add_argument("attribute_set", type=Path)


def run(args: Namespace) -> None:
    ranked = read_attribute_set(args.ranking, list(read_names(args.names)))
    chosen = take_terms(ranked, args.terms)
    if not chosen:
        raise PylidError(
            f"the best line alone has {ranked[0].size} terms; ask for that many or more"
        )
    write_attribute_set(args.attribute_set, chosen)
    logging.info("chose %d lines, with %d terms", len(chosen), sum(entry.size for entry in chosen))
