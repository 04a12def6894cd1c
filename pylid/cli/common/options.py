"""Options as Kaldi's binaries take them: --name=value, and more of those in --config=FILE."""

import argparse
import math
import re
from pathlib import Path
from typing import NoReturn

from pylid.errors import PylidError
from pylid.files import uncommented_lines


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def _get_help_string(self, action: argparse.Action) -> str | None:
        has_default = action.default not in (None, [], argparse.SUPPRESS)
        return f"{action.help} (default: %(default)s)" if has_default else action.help


class Parser(argparse.ArgumentParser):
    def __init__(self, program: str, description: str | None) -> None:
        super().__init__(program, None, description, formatter_class=_Formatter, allow_abbrev=False)
        self.add_argument(
            "--config", metavar="FILE", help="one --name=value a line; the command line wins"
        )
        # A program that passes its words on, as run-jobs does, parses them itself.
        self.passes_words_on = False

    def parse(self, words: list[str]) -> argparse.Namespace:
        if self.passes_words_on and words[:1] not in (["-h"], ["--help"]):
            return argparse.Namespace(words=words)
        words = [self._spell_out(word) for word in words]
        finder = argparse.ArgumentParser(self.prog, add_help=False, allow_abbrev=False)
        finder.add_argument("--config", type=Path, action="append", default=[])
        files = finder.parse_known_args(words)[0].config
        return self.parse_intermixed_args(
            [*(word for file in files for word in self._read(file)), *words]
        )

    def error(self, message: str) -> NoReturn:
        raise PylidError(f"{message}; see {self.prog} --help")

    def _read(self, config: Path) -> list[str]:
        words = []
        for number, line in uncommented_lines(config):
            name, equals, value = line.partition("=")
            word = self._spell_out(name.strip() + equals + value.strip())
            if "=" not in word or word.partition("=")[0] not in self._option_string_actions:
                raise PylidError(
                    f"{config}:{number}: '{line}' is not --name=value for an option of "
                    f"{self.prog}; see its --help"
                )
            words.append(word)
        return words

    def _spell_out(self, word: str) -> str:
        """Kaldi takes _ for - in an option's name, and a bare --flag for --flag=true."""
        if not word.startswith("--"):
            return word
        name, equals, value = word.partition("=")
        name = name.replace("_", "-")
        action = self._option_string_actions.get(name)
        return (
            f"{name}=true"
            if action and action.type is boolean and not equals
            else name + equals + value
        )


def boolean(text: str) -> bool:
    if text not in ("true", "false"):
        raise argparse.ArgumentTypeError(f"'{text}' is neither true nor false")
    return text == "true"


def positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1")
    return int(text)


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 0")
    return int(text)


def positive_float(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number above 0")
    return float(text)


def add_systems(parser: Parser) -> None:
    parser.add_argument(
        "--system", action="append", required=True, metavar="NAME=FOLDER", help="may be repeated"
    )


def systems_of(args: argparse.Namespace) -> dict[str, Path]:
    folders: dict[str, Path] = {}
    for word in args.system:
        name, _, folder = word.partition("=")
        if not folder or not re.fullmatch(r"\w[\w.+-]*", name) or name in folders:
            raise PylidError(
                f"--system={word} must be NAME=FOLDER, with a one-word name of its own, "
                "as in ours=exp/ours/scores"
            )
        folders[name] = Path(folder)
    return folders
