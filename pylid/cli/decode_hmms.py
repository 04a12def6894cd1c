"""Decodes the speech frames of each utterance with every language's HMMs.

The states are a matrix of tokenisers × speech frames, empty without usable speech, and the
likelihoods a vector of means a frame. Each --write option makes an archive for each tokeniser,
whose number replaces TOKENISER.

Example: pylid decode-hmms --write-lattices=ark,t:lat.TOKENISER.txt exp/prosodic_hmm/tokenisers \\
    scp:pitch.scp scp:energy.scp ark:states.ark ark,t:-
"""

import resource
from argparse import Namespace
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np

from pylid.cli.common.hmm_inputs import add_frame_arguments, read_features
from pylid.cli.common.options import Parser, positive_float
from pylid.errors import PylidError
from pylid.frontend.framing import FRAME_SHIFT_S
from pylid.hmm.tokenisers import Tokenisers
from pylid.kaldi.archives import write_archive
from pylid.kaldi.lattices import write_lattices

PLACEHOLDER = "TOKENISER"


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--write-tokens", metavar="WSPECIFIER", help="the best path, as an int vector")
    add("--write-times", metavar="WSPECIFIER", help="each token's start and end in seconds")
    add(
        "--write-lattices", metavar="WSPECIFIER", help="as text; none for an utterance of no speech"
    )
    add("--lattice-beam", type=positive_float, default=2.0, help="in log likelihood")
    add("tokenisers", type=Path)
    add_frame_arguments(parser)
    add("states_wspecifier")
    add("likelihoods_wspecifier")


def run(args: Namespace) -> None:
    tokenisers = Tokenisers.load(args.tokenisers)
    count = len(tokenisers.languages)
    # Each tokeniser has up to five files open, and the usual soft limit is 1024 or less.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 5 * count + 50), hard))
    beam = args.lattice_beam if args.write_lattices else None
    with ExitStack() as outputs:
        enter = outputs.enter_context
        write_states = enter(write_archive(args.states_wspecifier))
        write_likelihoods = enter(write_archive(args.likelihoods_wspecifier))
        tokens = [enter(write_archive(name)) for name in _numbered(args.write_tokens, count)]
        times = [enter(write_archive(name)) for name in _numbered(args.write_times, count)]
        lattices = [enter(write_lattices(name)) for name in _numbered(args.write_lattices, count)]
        for key, features, _ in read_features(args, tokenisers.settings):
            decodings = tokenisers.decode(features, beam)
            states = np.array([own.states for own in decodings], np.int32).reshape(count, -1)
            write_states(key, states.astype(np.float32))
            write_likelihoods(key, np.array([own.log_likelihood for own in decodings]))
            for index, tokeniser in enumerate(tokenisers):
                path, frames = tokeniser.timed_tokens(states[index], features)
                if tokens:
                    tokens[index](key, path)
                if times:
                    times[index](key, (FRAME_SHIFT_S * frames).astype(np.float32))
                if decodings and (lattice := decodings[index].lattice):
                    lattices[index](key, lattice)


def _numbered(wspecifier: str | None, count: int) -> list[str]:
    if not wspecifier:
        return []
    if PLACEHOLDER not in wspecifier:
        raise PylidError(f"'{wspecifier}' must hold {PLACEHOLDER}, as in ark,t:{PLACEHOLDER}.txt")
    return [wspecifier.replace(PLACEHOLDER, str(number + 1)) for number in range(count)]
