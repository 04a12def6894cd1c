"""Runs jobs by the contract of Kaldi's run.pl, queue.pl and slurm.pl. See docs/grids.md.

  pylid run-jobs [--engine local|sge|slurm] [options] [JOB=1:N] LOG COMMAND...

utils/run.sh, utils/queue.sh and utils/slurm.sh call this. On this machine, the only option that
matters is --max-jobs-run N.

Example: pylid run-jobs JOB=1:4 log/hello.JOB.log echo hello from JOB
"""

from argparse import Namespace

from pylid.cli.common.options import Parser
from pylid.errors import PylidError
from pylid.jobs.local import run_locally
from pylid.jobs.request import parse_request


def add_arguments(parser: Parser) -> None:
    parser.passes_words_on = True


def run(args: Namespace) -> None:
    match args.words:
        case ["--engine", name, *words]:
            request = parse_request(words)
        case words:
            name, request = "local", parse_request(words)
    if name == "local":
        run_locally(request)
        return
    # Imported here, since a local run starts this program for every step.
    from pylid.jobs.engines import GridEngine, Slurm
    from pylid.jobs.grid import run_on_grid

    engines = {"sge": GridEngine(), "slurm": Slurm(dict(request.options).get("--max-jobs-run"))}
    if name not in engines:
        raise PylidError(f"--engine is local, sge or slurm, not '{name}'")
    run_on_grid(request, engines[name])
