# shellcheck shell=bash
# What every step shares. A step sets its defaults and $usage, sources this, and then calls:
#   expect_arguments, begin_step, run_jobs (writing below $staging), finish_step
set -euo pipefail

_utils=$(dirname -- "${BASH_SOURCE[0]}")
# shellcheck source=path.sh
. "$_utils/../path.sh"
# shellcheck source=utils/parallel.sh
. "$_utils/parallel.sh"
nj=1
job_options=()
cmd=$_utils/run.sh
# shellcheck source=utils/parse_options.sh
. "$_utils/parse_options.sh"

expect_arguments() { # <fewest> <most> <given>
  [[ $3 -ge $1 && $3 -le $2 ]] || die "wrong number of arguments"$'\n'"${usage:-}"
}

# Locks the output and makes an empty $staging folder for it. Ends the script if the output is up
# to date. For a stage that the recipe starts after, it only checks that.
begin_step() { # <output folder> [--input=PATH | --setting=TEXT]...
  _output=${1%/}
  shift
  if [ -n "${PYLID_PASSED_STAGE:-}" ]; then
    exec pylid step --stage="$PYLID_PASSED_STAGE" "$@" check "$_output"
  fi
  mkdir -p -- "$(dirname -- "$_output")"
  exec 9>>"$(dirname -- "$_output")/.$(basename -- "$_output").lock"
  staging=$(pylid step --lock=9 "$@" begin "$_output")
  if [ -z "$staging" ]; then
    echo "$0: $_output is up to date" >&2
    exit 0
  fi
}

finish_step() {
  rm -rf "$staging/split"
  pylid step finish "$_output"
  [ ! -f "$_output/warnings.txt" ] || sed 's/^/warning: /' "$_output/warnings.txt" >&2
  echo "$0: made $_output" >&2
}

# Divides the utterances below $staging/split, and lowers $nj if there are too few.
split_jobs() { # [option]... <data directory or scp file>
  nj=$(pylid split-jobs --nj="$nj" "$@" "$staging/split")
}

# Runners paste their words into a bash line, and add quotes to any that holds whitespace. In the
# form $'...', with its whitespace escaped, a word arrives as it is.
_as_one_word() {
  if [[ $1 =~ ^[A-Za-z0-9_./:,=+-]+$ ]]; then
    printf %s "$1"
  else
    printf "\$'%s'" "$(printf %s "$1" | sed "s/[\\\\']/\\\\&/g; s/ /\\\\040/g; s/"$'\t'"/\\\\t/g")"
  fi
}

# Runs a command under $cmd: as $nj jobs if the log's name holds JOB, and otherwise once.
run_jobs() { # <memory> <log name> <word>...
  local options=(--mem "$1" ${job_options[@]+"${job_options[@]}"}) log=$staging/log/$2.log words=() word
  [[ $2 != *JOB* ]] || options+=("JOB=1:$nj")
  shift 2
  # A grid's login shell may reset PATH, and the job must use this very installation.
  [ "$1" != pylid ] || set -- "$(command -v pylid)" "${@:2}"
  for word in "$@"; do
    words+=("$(_as_one_word "$word")")
  done
  if [ -x "$cmd" ]; then
    "$cmd" "${options[@]}" "$log" "${words[@]}"
  else
    $cmd "${options[@]}" "$log" "${words[@]}"
  fi
}

# Under --lre the systems train on the dev data too, so its vectors come from the folds in
# $PYLID_FOLDS, each of which has the layout of exp/.
is_from_folds() { # <folder of a set>
  [[ -n ${PYLID_FOLDS:-} && ${1##*/} == dev ]]
}

# Succeeds if it has made the vectors in that way.
from_folds() { # <vectors folder>
  is_from_folds "$1" || return 1
  "$_utils/../steps/pool_folds.sh" "$1" "$PYLID_FOLDS"/lid96{d1,e1}/exp/"${1#"${PYLID_FOLDS%/*}/"}" || exit 1
}

# Calls a function with the exp/, the training data and the dev data of each such fold.
in_folds() { # <function>
  local fold
  for fold in ${PYLID_FOLDS:+"$PYLID_FOLDS/lid96d1" "$PYLID_FOLDS/lid96e1"}; do
    PYLID_FOLDS='' "$1" "$fold/"{exp,data/train,data/dev}
  done
}

job_archive() { # <name>
  echo "ark,scp:$staging/$1.JOB.ark,$staging/$1.JOB.scp"
}

# Joins the jobs' tables, such as pitch.1.scp and pitch.2.scp, into one sorted pitch.scp.
merge_jobs() { # <table>...
  local table
  for table in "$@"; do
    cat "$staging/${table%.*}".[0-9]*".${table##*.}" | LC_ALL=C sort -k1,1 >"$staging/$table"
    rm "$staging/${table%.*}".[0-9]*".${table##*.}"
  done
}
