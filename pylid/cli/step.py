"""The Python half of utils/step.sh, which gives each step its stamp, lock and atomic output.

  lock    lock OUTPUT through a file that the calling shell has open
  begin   print a new staging folder, or nothing if OUTPUT is up to date
  finish  put the staging folder in OUTPUT's place
  check   fail, naming --stage, unless OUTPUT was made from these inputs and settings

Example: pylid step --input=data/train/wav.scp --setting=--max-f0=500 begin exp/pitch/train
"""

from argparse import Namespace
from pathlib import Path

from pylid.cli.common.options import Parser
from pylid.errors import PylidError
from pylid.jobs.step import Step, lock


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--input", type=Path, action="append", default=[], help="file or folder")
    parser.add_argument("--setting", action="append", default=[], help="any text")
    parser.add_argument("--lock", type=int, metavar="DESCRIPTOR", help="the open file to lock")
    parser.add_argument("--stage", help="the stage that makes OUTPUT")
    parser.add_argument("action", choices=["lock", "begin", "finish", "check"])
    parser.add_argument("output", type=Path)


def run(args: Namespace) -> None:
    step = Step(args.output)
    if args.lock is not None:
        lock(args.lock, args.output)
    if args.action == "begin" and step.begin(args.input, args.setting):
        print(step.staging)
    elif args.action == "finish":
        step.finish()
    elif args.action == "check" and (reason := step.why_stale(args.input, args.setting)):
        raise PylidError(f"{args.output} {reason}; run again from --stage {args.stage}")
