"""Checks features that were made elsewhere against our pitch: the keys, the frames and the width.

It writes the options that tell train-hmms that width.

Example: pylid check-features scp:exp/pitch/train/pitch.scp scp:data/train/feats.scp feats.conf
"""

from argparse import Namespace
from pathlib import Path

from pylid.cli.common.options import Parser
from pylid.errors import PylidError, naming
from pylid.files import write_lines
from pylid.frontend.framing import check_frame_count
from pylid.kaldi.archives import as_matrix, read_together


def add_arguments(parser: Parser) -> None:
    parser.add_argument("pitch_rspecifier")
    parser.add_argument("feats_rspecifier")
    parser.add_argument("config", type=Path)


def run(args: Namespace) -> None:
    columns = 0
    for key, (pitch, feats) in read_together(args.pitch_rspecifier, args.feats_rspecifier):
        with naming(f"{args.feats_rspecifier}: {key}"):
            check_frame_count(len(feats), len(pitch))
            if feats.size:
                columns = columns or feats.shape[-1]
                as_matrix(feats, columns, "the matrix")
    if not columns:
        raise PylidError(f"{args.feats_rspecifier} holds no frames; make the features again")
    write_lines(args.config, [f"--num-ceps={columns}", f"--num-mel-bins={max(columns, 3)}"])
