# shellcheck shell=bash
# The recipe under --model, for run.sh. It works in a folder of its own below exp/scored, then
# copies the results to their usual places, unless a training run has its own there.
# shellcheck disable=SC2154 # run.sh and setup.sh set the options.

score_with_model() {
  local names out source imported system name folder tests=() labelled=() scored=''
  names=$(printf '+%s' "${test_names[@]}")
  out=$exp/scored/${names:1:100}

  begin_stage 10 "scores from $model"
  for source in "${test_sources[@]}"; do
    imported=$out/data/$(set_name "$source")
    import_data --needs-languages false "$source" "$imported"
    tests+=("$imported")
    [ ! -f "$imported/utt2lang" ] || labelled+=("$imported")
  done
  steps/score_audio.sh "${jobs[@]}" --max-skipped-percent "$max_skipped_percent" "$model" "$out/systems" "${tests[@]}"
  for system in "$model"/fusions/*.json; do
    system=$(basename "$system" .json)
    [ "$system" = fusion ] || scored+="$system "
    for name in "${test_names[@]}"; do
      grep -qsFx -- "$name" "$data/local/test_sets" && continue
      for folder in "$system"/{raw,scores,scores/open_set}; do
        publish "$out/systems/$folder/$name.txt" "$exp/$folder/$name.txt"
      done
    done
  done
  show_warnings "$out/systems/sets"/*
  echo "The scores are in $out/systems/<system>/scores"
  [ ${#labelled[@]} -gt 0 ] || return 0

  begin_stage 11 "figures and report"
  side_by_side _figures_of_model _report_of_model
  if [ ! -d "$data/train" ]; then
    publish "$out/figures/results.tsv" "$exp/results.tsv"
    publish "$out/report/report.html" "$exp/report.html"
  fi
  echo
  cat "$out/figures/summary.txt"
  echo "The figures are in $out/figures/results.tsv and $out/report/report.html"
}

_figures_of_model() {
  steps/evaluate.sh "${jobs[@]}" --systems "$scored fusion" "$out/systems" "$out/figures" "${labelled[@]}"
}

_report_of_model() {
  describe_run >"$out/settings.txt"
  steps/make_report.sh "${jobs[@]}" --systems "$scored fusion" --pdf "$pdf" --sets "$out/systems/sets" \
    --settings "$out/settings.txt" "$out/systems" "$out/report" "${labelled[@]}"
}
