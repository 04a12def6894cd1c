# shellcheck shell=bash
# For run.sh: which stages and systems run, and what is shown of them.
# shellcheck disable=SC2154 # run.sh and setup.sh set the options.

# Announces a stage, and ends the run after --stop-stage. The steps of a stage before --stage only
# check that their outputs still fit their inputs and settings.
begin_stage() { # <number> <title>
  [ "$1" -le "$stop_stage" ] || exit 0
  if [ "$1" -lt "$stage" ]; then
    export PYLID_PASSED_STAGE=$1
  else
    unset PYLID_PASSED_STAGE
    echo "$(date +%T) Stage $1: $2" >&2
  fi
}

wants() { [[ " $systems " == *" $1 "* ]]; }

# Puts a copy of a step's file where users look for it, whole or not at all.
publish() { # <file> <destination>
  local folder=${2%/*}
  # An empty stamp marks a new folder as ours, so that a step may replace it later.
  [ -d "$folder" ] || { mkdir -p "$folder" && touch "$folder/.stamp"; }
  cp "$1" "$folder/.partial" && mv "$folder/.partial" "$2"
}

# Those of the named systems that this run has.
among_systems() {
  local system
  for system in "$@"; do
    ! wants "$system" || printf '%s ' "$system"
  done
}

describe_run() {
  local option
  echo "$command_line"
  for option in $(grep -oE -- '--[a-z0-9-]+' <<<"$usage" | cut -c3- | tr - _ | sort -u); do
    [ -z "${!option:-}" ] || echo "$option=${!option}"
  done
}

show_warnings() { # <folder>...
  local folder
  for folder in "$@"; do
    [ ! -f "$folder/warnings.txt" ] || sed 's/^/warning: /' "$folder/warnings.txt"
  done
}

show_summary() {
  local set
  echo
  cat "$exp/figures/summary.txt"
  echo
  for set in "${sets[@]}"; do
    show_warnings "$set" "$exp/pitch/${set##*/}"
  done
  show_warnings "$analysis" ${phones:+"$data/phones" "$exp/phonetic_hmm/tokenisers"}
  echo "The figures are in $exp/results.tsv and $exp/report.html, and the model in $exp/model"
  [ -n "$networks" ] || echo "--systems all adds two networks, which install torch, train for longer and err far less."
}
