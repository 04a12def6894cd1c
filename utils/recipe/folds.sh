# shellcheck shell=bash
# Folds, for run.sh. A fold is a whole run of the recipe on part of the data, in exp/folds, so that
# bins, selection and calibration never meet the speakers that it is tested on.
# shellcheck disable=SC2154,SC2034 # run.sh and setup.sh set the options.

run_fold() { # <name> [option of run.sh]...
  echo "$(date +%T) Fold $1; the log is in $exp/folds/$1.log" >&2
  mkdir -p "$exp/folds"
  if ! (cd "$caller" && PYLID_FOLDS='' PYLID_PASSED_STAGE='' "$recipe/run.sh" ${arguments[@]+"${arguments[@]}"} \
    --lre '' --outside '' --folds 0 --stage 0 --work "$exp/folds/$1" "${@:2}") >"$exp/folds/$1.log" 2>&1; then
    tail -n 3 "$exp/folds/$1.log" >&2
    die "fold $1 failed; the log is in $exp/folds/$1.log"
  fi
}

# Sets $tests, and $scores to a folder that holds every system's pooled scores. Ends the run if there
# are to be no folds.
cross_validate() { # <system>...
  local fold system runs=()
  [ "$folds" -eq 0 ] || steps/make_folds.sh "${jobs[@]}" --folds "$folds" "$data/local/corpus" "$data/local/folds"
  if [[ $folds -eq 0 || ! -d $data/local/folds/1 ]]; then
    echo "The model is in $exp/model. With no --test and no folds, there are no figures."
    exit 0
  fi
  for fold in "$data/local/folds"/*/train; do
    fold=${fold%/train}
    run_fold "${fold##*/}" --train "$fold/train" --test "$fold/cross_validation" --stop-stage 10
    runs+=("$exp/folds/${fold##*/}/exp")
  done
  steps/import_data.sh "${jobs[@]}" "$data/local/corpus" "$data/cross_validation"
  scores=$exp/cross_validation tests=("$data/cross_validation")
  for system in "$@"; do
    steps/pool_folds.sh "$scores/$system/scores" "${runs[@]/%//$system/scores}"
    publish "$scores/$system/scores/cross_validation.txt" "$exp/$system/scores/cross_validation.txt"
  done
}

# The 1996 keys name no speakers. So each of its two sets is scored by systems trained on the other,
# and those scores calibrate the systems that train on both; see from_folds in utils/step.sh.
cross_lre96() {
  local last=$((stop_stage < 9 ? stop_stage : 9)) sets=$data/local/lre
  run_fold lid96d1 --train "$sets/lid96d1" --dev "$sets/lid96e1" --stop-stage "$last"
  run_fold lid96e1 --train "$sets/lid96e1" --dev "$sets/lid96d1" --stop-stage "$last"
}
