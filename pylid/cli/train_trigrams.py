"""Trains a trigram per language, by deleted interpolation, on any one tokeniser's output.

Example: pylid train-trigrams --lattices phones.txt 'ark:lattice-copy ark:lat.1 ark,t:- |' \\
    data/train/utt2lang exp/trigrams
"""

from argparse import Namespace
from pathlib import Path

from pylid.cli.common.options import Parser
from pylid.cli.common.token_inputs import add_token_arguments, read_sequences
from pylid.errors import PylidError
from pylid.hmm.trigrams import MAX_SYMBOLS, Trigrams
from pylid.kaldi.data_dir import group_by_value, read_languages
from pylid.kaldi.tables import read_symbols, write_symbols
from pylid.model_files import save_languages


def add_arguments(parser: Parser) -> None:
    parser.add_argument("symbols", type=Path, help="lines 'name number', with epsilon as 0")
    add_token_arguments(parser)
    parser.add_argument("utt2lang", type=Path, help="the utterances to train on")
    parser.add_argument("model", type=Path)


def run(args: Namespace) -> None:
    names = read_symbols(args.symbols)
    if not 2 <= len(names) <= MAX_SYMBOLS:
        raise PylidError(f"{args.symbols} must have from 2 to {MAX_SYMBOLS} symbols")
    by_language = group_by_value(read_languages(args.utt2lang))
    if not by_language:
        raise PylidError(f"{args.utt2lang} is empty; write lines 'utterance language'")
    found = {key: tokens for key, tokens in read_sequences(args, len(names) - 1) if len(tokens)}
    sequences = []
    for language, keys in by_language.items():
        sequences.append([found[key] for key in keys if key in found])
        if not sequences[-1]:
            raise PylidError(
                f"no tokens for {language}; decode it, or drop it from {args.utt2lang}"
            )
    Trigrams.train(len(names) - 1, sequences).save(args.model)
    write_symbols(args.model / "tokens.txt", names)
    save_languages(args.model, list(by_language))
