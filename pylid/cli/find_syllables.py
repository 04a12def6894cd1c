"""Finds pseudosyllables, and writes three int vectors an utterance.

  alignment  for each frame, the number of its syllable from 1, or 0 outside syllables
  nuclei     for each syllable, the frame of its nucleus, from 0
  phrases    for each syllable, the number of its phrase, from 0

Example: pylid find-syllables scp:pitch.scp scp:energy.scp \\
    ark:ali.ark ark:nuclei.ark ark:phrases.ark
"""

from argparse import Namespace

from pylid.attributes.alignments import adopt_alignment, to_alignment
from pylid.attributes.syllables import find_syllables
from pylid.cli.common.inputs import checked_contours
from pylid.cli.common.options import Parser
from pylid.errors import naming
from pylid.kaldi.archives import as_int_vector, read_together, write_archive


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--alignments", metavar="RSPECIFIER", help="take these, made elsewhere")
    for name in ("pitch", "energy"):
        parser.add_argument(f"{name}_rspecifier")
    for name in ("alignment", "nuclei", "phrases"):
        parser.add_argument(f"{name}_wspecifier")


def run(args: Namespace) -> None:
    with (
        write_archive(args.alignment_wspecifier) as write_alignment,
        write_archive(args.nuclei_wspecifier) as write_nuclei,
        write_archive(args.phrases_wspecifier) as write_phrases,
    ):
        others = [args.energy_rspecifier, *([args.alignments] if args.alignments else [])]
        for key, (pitch, energy, *given) in read_together(args.pitch_rspecifier, *others):
            with naming(key):
                pitch, energy = checked_contours(pitch, energy)
                if given:
                    syllables = adopt_alignment(
                        as_int_vector(given[0], "the alignment"), energy[:, 1]
                    )
                else:
                    syllables = find_syllables(pitch, energy)
            write_alignment(key, to_alignment(syllables, len(pitch)))
            write_nuclei(key, syllables.nuclei)
            write_phrases(key, syllables.phrases)
