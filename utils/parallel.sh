# shellcheck shell=bash
# Independent steps, run side by side so that no core waits for a step of one job. The recipe asks
# for that by setting PYLID_SLOTS, and utils/run.sh then keeps to so many jobs in all. Otherwise
# they run in turn. A function that is given to these must set no variable for its caller.
# Waiting steps start in the order of their PYLID_PLACE, a binary fraction: list the longest first.

for_each() { # <function> <item>...
  local _function=$1 _item
  shift
  if [[ ${PYLID_SLOTS:-1} -gt 1 && $# -gt 1 ]]; then
    # Unlike a background job, a pipeline hears Ctrl-C. It also keeps the messages in order, and
    # ends the later steps at their next message if the first has failed.
    PYLID_PLACE=${PYLID_PLACE:-}1 for_each "$_function" "${@:2}" 2>&1 | {
      PYLID_PLACE=${PYLID_PLACE:-}0 "$_function" "$1" </dev/null
      cat >&2
    }
  else
    for _item in "$@"; do
      "$_function" "$_item"
    done
  fi
}

side_by_side() { # <function>...
  for_each _call "$@"
}

_call() { "$1"; }

# Calls the function for each data directory, with its --nj and --cmd in $jobs.
for_each_set() { # <function> <data-dir>...
  local _step=$1 _data _utterances=0
  shift
  for _data in "$@"; do
    [[ -z ${PYLID_SLOTS:-} || ${_data##*/} == train ]] || _utterances=$((_utterances + $(wc -l <"$_data/utt2spk")))
  done
  for_each _with_share_of_jobs "$@"
}

# Each job costs a start-up, so the held-out sets share --nj among them.
# shellcheck disable=SC2034,SC2154 # The caller has $nj and $cmd, and its function reads $jobs.
_with_share_of_jobs() { # <data-dir>
  local share=$nj
  [[ $_utterances -eq 0 || ${1##*/} == train ]] || share=$(((nj * $(wc -l <"$1/utt2spk") - 1) / _utterances + 1))
  local jobs=(--nj "$share" --cmd "$cmd")
  "$_step" "$1"
}
