"""Makes a runnable recipe in a new or empty folder, using this installation of pylid.

With --plugin, the folder is an existing Kaldi recipe, and our steps become its prosody/.

Example: pylid init my-recipe && my-recipe/run.sh
"""

import logging
import shlex
import shutil
import sys
from argparse import Namespace
from pathlib import Path

import pylid
from pylid.cli.common.options import Parser, boolean
from pylid.errors import PylidError
from pylid.files import check_new_folder, new_folder, write_lines

_PACKAGE = Path(pylid.__file__).resolve().parent
# A wheel holds the scripts inside the package, and a checkout beside it.
_ROOT = _PACKAGE / "recipe" if (_PACKAGE / "recipe").is_dir() else _PACKAGE.parent


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--plugin", type=boolean, default=False, help="make only FOLDER/prosody")
    parser.add_argument("folder", type=Path)


def run(args: Namespace) -> None:
    if args.plugin and not args.folder.is_dir():
        raise PylidError(f"there is no folder {args.folder}; name a recipe, such as egs/lre07/v1")
    target: Path = (args.folder / "prosody" if args.plugin else args.folder).absolute()
    check_new_folder(target)
    with new_folder(target) as folder:
        shutil.copytree(_ROOT / "egs/lre96_03/conf", folder / "conf", copy_function=shutil.copyfile)
        write_lines(folder / "path.sh", _environment(target))
        (_add_plugin if args.plugin else _add_recipe)(folder)
    logging.info("made %s", target / ("" if args.plugin else "run.sh"))


def _environment(folder: Path) -> list[str]:
    programs, package, cache, rest = (
        shlex.quote(str(path))
        for path in (Path(sys.argv[0]).absolute().parent, _PACKAGE, folder / ".numba", _ROOT)
    )
    return [
        f'export PATH={programs}:"$PATH"',
        "# Compiled code is kept with the installation, or here if that is read-only.",
        f"[ -w {package} ] || export NUMBA_CACHE_DIR={cache}",
        f". {rest}/path.sh",
    ]


def _add_recipe(folder: Path) -> None:
    shutil.copyfile(_ROOT / "cmd.sh", folder / "cmd.sh")
    shutil.copyfile(_ROOT / "egs/lre96_03/run.sh", folder / "run.sh")
    (folder / "run.sh").chmod(0o755)
    for name in ("steps", "utils", "local"):
        (folder / name).symlink_to(_ROOT / name)


def _add_plugin(folder: Path) -> None:
    """A launcher for each step and for pylid itself. The host's steps/ and utils/ are not ours."""
    steps = [path for path in _ROOT.glob("steps/*.sh") if path.read_bytes().startswith(b"#!")]
    commands = {path.name: shlex.quote(str(path)) for path in steps} | {"pylid": "pylid"}
    for name, command in commands.items():
        lines = ["[ ! -f path.sh ] || . ./path.sh", '. "$(dirname -- "$0")/path.sh"']
        write_lines(folder / name, ["#!/usr/bin/env bash", *lines, f'exec {command} "$@"'])
        (folder / name).chmod(0o755)
