"""Trains one network on crops, which it reads from the archives as it goes.

Each SCP is a copy of the same utterances from compute-net-inputs, the unperturbed one first.

Example: pylid train-net --input=contours data/train exp/net contours.0.scp contours.1.scp
"""

import logging
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from pylid.cli.common.inputs import speakers_of
from pylid.cli.common.options import Parser, boolean, positive_float, positive_int, whole_number
from pylid.errors import PylidError
from pylid.kaldi.data_dir import read_languages
from pylid.kaldi.row_reader import index_matrices
from pylid.neural import require_torch
from pylid.neural.crops import BATCH_SIZE, CROP_FRAMES, Crops, Example
from pylid.neural.inputs import COLUMNS, MIN_FRAMES
from pylid.neural.settings import VIEWS, Shape
from pylid.sampling import lot

CHANNELS = 96
# So many passes over the speech, within these numbers of steps.
PASSES = 36
MIN_STEPS, MAX_STEPS = 60, 20_000


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--input", choices=COLUMNS, required=True, help="what the archives hold")
    add("--steps", type=positive_int, help="batches of 96 s (default: by the amount of speech)")
    add("--channels", type=positive_int, default=CHANNELS, help="the width of the network")
    add("--view", choices=VIEWS, default="all", help="a control: hear only part of the contours")
    add("--seed", type=whole_number, default=1, help="of the weights and the crops")
    add("--gpu", type=boolean, default=False, help="train on a CUDA device")
    add("--checkpoints", type=Path, metavar="FOLDER", help="save there, and resume from there")
    add("--checkpoint-seconds", type=positive_float, default=30.0, help="how often to save")
    add("data", type=Path, help="with utt2lang and utt2spk")
    add("model", type=Path)
    add("scripts", type=Path, nargs="+", metavar="SCP")


def run(args: Namespace) -> None:
    shape = Shape(args.input, args.channels, args.view)
    languages, examples = _read_examples(args.data, args.scripts, COLUMNS[args.input])
    crops = Crops(examples, warp_bands=args.input == "mel")
    steps = PASSES * crops.num_frames // (BATCH_SIZE * CROP_FRAMES)
    steps = args.steps or min(max(steps, MIN_STEPS), MAX_STEPS)
    logging.info("%d utterances, %d frames, %d steps", len(examples), crops.num_frames, steps)
    checkpoint = None
    if args.checkpoints:
        times = [script.stat().st_mtime_ns for script in args.scripts]
        contents = sum(lot(repr(example)) for example in examples)
        identity = lot(repr((shape, steps, args.seed, times, contents)))
        checkpoint = args.checkpoints / f"{identity:x}.npy"

    require_torch()
    from pylid.neural.system import save_network
    from pylid.neural.training import Schedule, train

    schedule = Schedule(steps, args.seed, args.gpu, checkpoint, args.checkpoint_seconds)
    save_network(args.model, train(shape, crops, schedule), languages)


def _read_examples(
    data: Path, scripts: Sequence[Path], columns: int
) -> tuple[list[str], list[Example]]:
    truth = read_languages(data / "utt2lang")
    languages, keys = sorted(set(truth.values())), sorted(truth)
    indices = [index_matrices(script, columns) for script in scripts]
    examples = []
    for key, speaker in zip(keys, speakers_of(keys, data), strict=True):
        copies = [own[key] for own in indices if key in own and own[key].rows >= MIN_FRAMES]
        if copies and copies[0] == indices[0].get(key):
            examples.append(Example(copies, languages.index(truth[key]), speaker))
    heard = {languages[example.label] for example in examples}
    if len(heard) < max(2, len(languages)):
        raise PylidError(
            f"{scripts[0]} has speech only in {', '.join(sorted(heard)) or 'no language'}; "
            f"training needs some in every language of {data / 'utt2lang'}, and two or more"
        )
    return languages, examples
