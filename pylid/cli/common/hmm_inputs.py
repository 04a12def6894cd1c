"""Reading and checking the archives that the HMM programs take."""

from argparse import Namespace
from collections.abc import Iterator

import numpy as np

from pylid.cli.common.inputs import checked_contours
from pylid.cli.common.options import Parser
from pylid.errors import PylidError, naming
from pylid.hmm.features import Features, FeatureSettings
from pylid.hmm.system import Decoded
from pylid.hmm.tokenisers import Decoding, Tokenisers
from pylid.kaldi.archives import Wanted, as_matrix, every_key, read_together
from pylid.kaldi.objects import Object


def add_frame_arguments(parser: Parser) -> None:
    parser.add_argument(
        "--spectral",
        metavar="RSPECIFIER",
        help="the MFCCs or the cepstral F0, if that is the source",
    )
    parser.add_argument("pitch_rspecifier")
    parser.add_argument("energy_rspecifier")


def add_path_arguments(parser: Parser) -> None:
    add_frame_arguments(parser)
    parser.add_argument("states_rspecifier", help="from decode-hmms")
    parser.add_argument("likelihoods_rspecifier", help="from decode-hmms")


def read_features(
    args: Namespace, settings: FeatureSettings, *others: str, wanted: Wanted = every_key
) -> Iterator[tuple[str, Features, list[Object]]]:
    """Each utterance's features, with its entries in the other archives."""
    if bool(args.spectral) != bool(settings.spectral_columns):
        need = "takes no" if args.spectral else "needs"
        raise PylidError(f"the source '{settings.source}' {need} --spectral")
    rspecifiers = [args.energy_rspecifier, *others, *([args.spectral] if args.spectral else [])]
    for key, (pitch, energy, *rest) in read_together(
        args.pitch_rspecifier, *rspecifiers, wanted=wanted
    ):
        with naming(key):
            spectral = None
            if args.spectral:
                spectral = as_matrix(rest.pop(), settings.spectral_columns, "the --spectral matrix")
            features = settings.features(*checked_contours(pitch, energy), spectral)
        yield key, features, rest


def read_decoded(args: Namespace, tokenisers: Tokenisers) -> Iterator[tuple[str, Decoded]]:
    sizes = np.array([tokeniser.hmms.stay.size for tokeniser in tokenisers])
    others = args.states_rspecifier, args.likelihoods_rspecifier
    for key, features, (table, likelihoods) in read_features(args, tokenisers.settings, *others):
        decodings = []
        if table.size > 0:
            shapes = (len(sizes), len(features.values)), (len(sizes),)
            if (table.shape, likelihoods.shape) != shapes or (
                table.min() < 0 or (table.max(axis=1) >= sizes).any()
            ):
                raise PylidError(f"{key} was decoded with other HMMs or features; decode it again")
            decodings = list(
                map(Decoding, likelihoods.tolist(), table.astype(np.int32), strict=True)
            )
        yield key, Decoded(features.values, decodings)
