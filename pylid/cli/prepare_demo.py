"""Makes the demo's data directories from its Debian packages, each unpacked under its name.

Example: pylid prepare-demo unpacked data/local/demo
"""

from argparse import Namespace
from pathlib import Path

from pylid.cli.common.options import Parser
from pylid.corpora.demo import prepare_demo


def add_arguments(parser: Parser) -> None:
    parser.add_argument("packages", type=Path, help="the folder of unpacked packages")
    parser.add_argument("output", type=Path, help="receives wav/, train and the two test sets")


def run(args: Namespace) -> None:
    prepare_demo(args.packages, args.output)
