"""Gathers trained systems and their fusions into one folder that can be copied anywhere.

Each --system names its folder in exp/, with scores/fusion.json and, unless it is fused, model/.

Example: pylid build-model --config=exp/pitch/train/pitch.conf --system=attributes=exp/attributes \\
    --system=fusion=exp/fusion exp/model
"""

import shutil
from argparse import Namespace
from pathlib import Path

from pylid.backend.fusion import Fusion
from pylid.cli.common.options import Parser, add_systems, systems_of
from pylid.errors import PylidError
from pylid.files import OUTSIDE
from pylid.frontend.settings import FrontendSettings
from pylid.model_files import OUTSIDE_NOTE, save_languages, save_settings


def add_arguments(parser: Parser) -> None:
    add_systems(parser)
    parser.add_argument("--sample-frequency", type=int, required=True, help="as in stage 1")
    parser.add_argument("--min-f0", type=float, required=True, help="as in stage 1")
    parser.add_argument("--max-f0", type=float, required=True, help="as in stage 1")
    parser.add_argument("model", type=Path, help="a new folder")


def run(args: Namespace) -> None:
    folders = systems_of(args)
    fusions = {name: Fusion.load(folder / "scores/fusion.json") for name, folder in folders.items()}
    members = sorted({member for fusion in fusions.values() for member in fusion.systems})
    if missing := [member for member in members if member not in folders]:
        raise PylidError(f"a fusion draws on {missing[0]}; name that with --system too")
    for member in members:
        # Logs and stamps hold this machine's paths, and only the steps read frames.conf.
        ignored = shutil.ignore_patterns("log", ".*", "frames.conf")
        shutil.copytree(folders[member] / "model", args.model / member, ignore=ignored)
        if (note := folders[member] / "model" / OUTSIDE).exists():
            shutil.copyfile(note, args.model / member / OUTSIDE_NOTE)
    for name, fusion in fusions.items():
        fusion.save(args.model / "fusions" / f"{name}.json")
    save_settings(args.model, FrontendSettings(args.sample_frequency, args.min_f0, args.max_f0))
    save_languages(args.model, next(iter(fusions.values())).languages)
