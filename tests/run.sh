#!/usr/bin/env bash
# Lints, type-checks and tests everything. Arguments go to pytest.
set -euo pipefail
cd -- "$(dirname -- "$0")/.."
programs=$(utils/setup_env.sh test)
PATH=$programs:$PATH
# shellcheck source=path.sh
. ./path.sh

ruff check .
ruff format --check .
shellcheck --external-sources .ci/run ./*.sh {benchmarks,local,steps,tests,utils,utils/recipe}/*.sh egs/*/run.sh
mypy &
types=$!
# One worker more than there are cores, since some tests mostly wait. xdist's own order would
# leave the files with few tests, which are the slowest, to the end.
python -m pytest --numprocesses=$(($(getconf _NPROCESSORS_ONLN) + 1)) --dist=loadfile --no-loadscope-reorder "$@"
wait $types
