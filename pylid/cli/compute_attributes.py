"""Computes the 93 attributes of Ng et al., as a matrix of syllables × 93 for each utterance.

Example: pylid compute-attributes --write-names=names.txt scp:pitch.scp scp:energy.scp \\
    scp:ali.scp scp:nuclei.scp scp:phrases.scp ark,scp:attributes.ark,attributes.scp
"""

from argparse import Namespace
from pathlib import Path

from pylid.attributes.alignments import from_alignment
from pylid.attributes.measures import compute_attributes
from pylid.attributes.names import ATTRIBUTE_UNITS
from pylid.cli.common.inputs import checked_contours
from pylid.cli.common.options import Parser
from pylid.errors import PylidError, naming
from pylid.files import write_lines
from pylid.kaldi.archives import as_int_vector, read_together, write_archive

_INPUTS = ("pitch", "energy", "alignment", "nuclei", "phrases")


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "--write-names", type=Path, metavar="FILE", help="a line 'name unit' for each column"
    )
    for name in _INPUTS:
        parser.add_argument(f"{name}_rspecifier")
    parser.add_argument("attributes_wspecifier")


def run(args: Namespace) -> None:
    rspecifiers = [getattr(args, f"{name}_rspecifier") for name in _INPUTS]
    with write_archive(args.attributes_wspecifier) as write:
        for key, (pitch, energy, *vectors) in read_together(*rspecifiers):
            with naming(key):
                pitch, energy = checked_contours(pitch, energy)
                alignment, nuclei, phrases = map(as_int_vector, vectors, _INPUTS[2:], strict=True)
                if len(alignment) != len(pitch):
                    raise PylidError(
                        f"the alignment has {len(alignment)} frames and the pitch {len(pitch)}; "
                        "make it from this pitch"
                    )
                syllables = from_alignment(alignment, nuclei, phrases)
            write(key, compute_attributes(pitch, energy, syllables))
    if args.write_names:
        write_lines(args.write_names, map(" ".join, ATTRIBUTE_UNITS.items()))
