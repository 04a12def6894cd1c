# shellcheck shell=bash
# Stage 0, for run.sh: from what the user named to data/train, data/dev and the test sets.
# shellcheck disable=SC2154,SC2034 # run.sh and setup.sh set the options, and run.sh uses the lists.

# Sets $tests, and $held_out to dev and the tests.
prepare_data() {
  local name
  # Starting later with no data named goes on with the data that is there.
  [[ -z $train$lre && $stage -gt 0 && -f $data/local/test_sets ]] || _import_all
  tests=()
  while IFS= read -r name; do
    tests+=("$data/$name")
  done <"$data/local/test_sets"
  held_out=("$data/dev" ${tests[@]+"${tests[@]}"})
  if [ -s "$data/local/lre_folder" ]; then
    [ "$stop_stage" -lt 5 ] || cross_lre96
    export PYLID_FOLDS=$exp/folds
  fi
}

_import_all() {
  local source
  if [ -n "$lre" ]; then
    local/prepare_corpus.sh "${jobs[@]}" lre03 "$lre" "$data/local/lre"
    train=$data/local/lre/lre96
    test_sources=("$data/local/lre/lre03_"*)
  elif [ -z "$train" ]; then
    local/prepare_demo.sh "${jobs[@]}" "$data/local/demo"
    train=$data/local/demo/train
    test_sources=("$data/local/demo/"{same_voices,other_voices})
  fi
  import_data "$train" "$data/local/corpus"
  [ -z "$dev" ] || import_data "$dev" "$data/local/dev"
  for_each _hold_out train dev
  for_each _import_test ${test_sources[@]+"${test_sources[@]}"}
  for source in ${test_sources[@]+"${test_sources[@]}"}; do
    set_name "$source"
  done >"$data/local/.test_sets"
  printf %s "$lre" >"$data/local/lre_folder"
  mv "$data/local/.test_sets" "$data/local/test_sets"
}

import_data() { # [option]... <source> <data-dir>
  steps/import_data.sh "${jobs[@]}" --relative-to "$caller" --piece-seconds "$piece_seconds" "$@"
}

_import_test() { # <source>
  import_data --training "$data/local/corpus" "$1" "$data/$(set_name "$1")"
}

_hold_out() { # <train|dev>
  steps/hold_out.sh "${jobs[@]}" --dev "${dev:+$data/local/dev}" ${lre:+--crossed true} \
    "$1" "$data/local/corpus" "$data/$1"
}
