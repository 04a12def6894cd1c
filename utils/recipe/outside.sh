# shellcheck shell=bash
# --outside, for run.sh: another system's scores, alone and fused with ours.
# shellcheck disable=SC2154 # run.sh and setup.sh set the options.

# Adds the new systems' names to $scored.
fuse_with_outside() {
  local own members
  [ ${#tests[@]} -gt 0 ] || die "--outside needs --test"
  local import=(steps/import_scores.sh "${jobs[@]}" "$exp/model/languages.txt" "$outside_dir" "$exp/$outside_name")
  if [ -z "$outside_weights" ]; then
    "${import[@]}" "${held_out[@]}"
    _fuse_outside "$outside_name" "$outside_name" ''
  else
    "${import[@]}" "${tests[@]}"
    _fuse_outside "$outside_name" "$outside_name" 1
  fi
  for own in prosody fusion; do
    members=$(members_of $own)
    [[ -n $members && ($own == prosody || $members != "$(members_of prosody)") ]] || continue
    # Fixed weights apply to our fused scores, and learned ones to each member's.
    [ -z "$outside_weights" ] || members="$own "
    _fuse_outside "$outside_name+$own" "$members$outside_name" "$outside_weights"
  done
}

_fuse_outside() { # <name> <member systems> <weights>
  steps/fuse.sh "${jobs[@]}" --speech "$exp/pitch" --systems "$2" --weights "$3" "$exp" "$1" "${held_out[@]}"
  scored+=("$1")
}
