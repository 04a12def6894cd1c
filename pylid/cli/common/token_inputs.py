"""Reading anybody's token sequences, from int vectors or from text lattices."""

from argparse import Namespace
from collections.abc import Iterator

from pylid.arrays import Ints
from pylid.cli.common.options import Parser, boolean, positive_float
from pylid.errors import PylidError
from pylid.kaldi.archives import as_int_vector, read_archive
from pylid.kaldi.lattices import read_best_paths


def add_token_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--lattices", type=boolean, default=False, help="read text lattices, and take best paths")
    add("--acoustic-scale", type=positive_float, default=1.0, help="as in lattice-best-path")
    add("tokens_rspecifier")


def read_sequences(args: Namespace, num_tokens: int) -> Iterator[tuple[str, Ints]]:
    source = args.tokens_rspecifier
    entries = (
        read_best_paths(source, args.acoustic_scale) if args.lattices else read_archive(source)
    )
    for key, array in entries:
        tokens = as_int_vector(array, f"{source}: {key}")
        if ((tokens < 0) | (tokens > num_tokens)).any():
            raise PylidError(
                f"{source}: {key} has a token outside 0 to {num_tokens}; "
                "give the output of the tokeniser that the symbol table belongs to"
            )
        yield key, tokens[tokens > 0]
