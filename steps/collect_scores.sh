#!/usr/bin/env bash
usage="Writes a system's vectors/<set> as raw/<set>.txt, for each data directory.
Usage: $0 [--cmd CMD] <system-dir> <data-dir>...
 e.g.: $0 exp/attributes data/dev data/test"
# shellcheck source=utils/step.sh
. "$(dirname -- "$0")/../utils/step.sh"
expect_arguments 2 $# $#
system=$1
shift
inputs=()
for data in "$@"; do
  inputs+=("$data" "$system/vectors/${data##*/}")
done

begin_step "$system/raw" "${inputs[@]/#/--input=}"
collect() { # <data-dir>
  local vectors=$system/vectors/${1##*/}
  run_jobs 2G "${1##*/}" pylid collect-scores "$vectors/languages.txt" "scp:$vectors/scores.scp" "$1" "$staging/${1##*/}.txt"
}
for_each collect "$@"
finish_step
