#!/usr/bin/env bash
# Language identification from prosody, after Ng et al. (stages 2 to 5) and Obuchi and Sato (6 to 8).
# docs/recipe.md describes the stages and their files.
# shellcheck disable=SC2034,SC2317,SC2329 # utils/recipe reads the options, and calls the functions.
set -euo pipefail

usage="Usage: $0 [options]
With no data named, it runs on a demo corpus that it downloads.
  --train SRC              a Kaldi data directory, a folder of language folders, or a CSV list
  --test \"SRC...\"          test sets, each named after its folder or file
  --dev SRC                calibration data (default: speakers held out of --train)
  --folds N                without --test, cross-validate by speaker (default: 5; 0 for never)
  --piece-seconds S        cut the long files of folders and lists (default: 30; 0 for never)
  --lre DIR                train on LRE 1996 and test on LRE 2003, from LDC2006S31
  --model DIR              score --test with a trained exp/model, and train nothing
  --work DIR               receives data/ and exp/ (default: the recipe's folder)
  --stage N, --stop-stage N
  --nj N                   jobs at a time (default: this machine's cores, at most 8)
  --cmd CMD                the job runner (default: from cmd.sh)
  --config FILE            lines name=value, for any of these options
  --systems \"NAME...\"|all  attributes, prosodic_hmm, phonetic_hmm, combined_hmm (the default),
                           contour_net, spectral_net
  --phones DATA            transcribed speech for the phonetic HMMs (default: self-taught units)
  --gpu true               train the networks on a GPU
  --net-config FILE        options of pylid train-net, such as --steps=20000
  --net-members N          networks in each ensemble (default: 4 on contours, 2 on mel bands)
  --net-copies N           perturbed copies of the training audio (default: 9; fewer from 50 hours)
  --attribute-set NAME|FILE  auto (default), a set in conf/attribute_sets, or a file like them
  --selected-terms N       the size of the set that auto selects (default: 5000)
  --experiments true       also run the papers' experiments, for attributes and for combined_hmm
  --svm-cost C             higher fits the training data more closely
  --outside NAME=DIR       fuse with another system's DIR/<set>.txt or DIR/<set>/posteriors
  --outside-weights W,W    fixed weights for ours and theirs, as 0.1,0.9 (default: learned on dev)
  --pdf true               also save the pictures as PDF
  --sample-frequency HZ    8000 (default) or 16000; all audio is resampled to it
  --min-f0 HZ, --max-f0 HZ the pitch range (default: 50 to 500)
  --max-skipped-percent P  the share of a set that may be unreadable (default: 5)
docs/hmm.md lists the options of the HMM systems."

train='' test='' dev='' phones='' model='' lre='' work='' cmd=''
stage=0 stop_stage=11 folds=5 piece_seconds=30
nj=$(getconf _NPROCESSORS_ONLN)
nj=$((nj < 8 ? nj : 8))
systems="attributes prosodic_hmm phonetic_hmm combined_hmm"
attribute_set=auto selected_terms='' svm_cost='' experiments=false
sample_frequency=8000 min_f0=50 max_f0=500 max_skipped_percent=5
gpu=false net_config='' net_members='' net_copies=''
outside='' outside_weights='' pdf=false
command_line=$(printf '%q ' "$0" "$@") arguments=("$@")
# shellcheck source=steps/hmm_options.sh
. "$(dirname -- "$0")/steps/hmm_options.sh"

# shellcheck source=utils/parse_options.sh
. "$(dirname -- "$0")/utils/parse_options.sh"
all_systems="attributes prosodic_hmm phonetic_hmm combined_hmm contour_net spectral_net"
# shellcheck source=utils/recipe/setup.sh
. "$(dirname -- "$0")/utils/recipe/setup.sh"

if [ -n "$model" ]; then
  score_with_model
  exit 0
fi

begin_stage 0 "data directories"
prepare_data
sets=("$data/train" "${held_out[@]}")

begin_stage 1 "pitch and energy"
pitch() { steps/make_pitch.sh "${jobs[@]}" "${pitch_options[@]}" "$1" "$exp/pitch/${1##*/}"; }
for_each_set pitch "${sets[@]}"

attributes() {
  begin_stage 2 "pseudosyllables"
  syllables() { steps/make_syllables.sh "${jobs[@]}" "$exp"/{pitch,syllables}/"${1##*/}"; }
  for_each_set syllables "${sets[@]}"

  begin_stage 3 "attributes and their tokens"
  measures() { steps/make_attributes.sh "${jobs[@]}" "$exp"/{pitch,syllables,measures}/"${1##*/}"; }
  tokens() { steps/make_tokens.sh "${jobs[@]}" "$exp/quantiser" "$exp"/{syllables,measures,tokens}/"${1##*/}"; }
  for_each_set measures "${sets[@]}"
  steps/train_quantiser.sh "${jobs[@]}" "$data/train" "$exp/measures/train" "$exp/quantiser"
  for_each_set tokens "${sets[@]}"

  begin_stage 4 "mutual-information analysis and selection"
  steps/analyze_attributes.sh "${jobs[@]}" --pdf "$pdf" "$data/train" "$exp"/{syllables,measures}/train "$exp/analysis"
  steps/select_attributes.sh "${jobs[@]}" --terms "$selected_terms" "$exp"/{measures/train,analysis,selection}

  begin_stage 5 "bag-of-sounds SVM"
  [ "$attribute_set" != auto ] || local attribute_set=$exp/selection/auto.txt
  steps/attribute_system.sh "${jobs[@]}" --svm-cost "$svm_cost" "$attribute_set" "$exp"/{tokens,attributes} "${sets[@]}"
}

prosodic_hmm() {
  begin_stage 6 "prosodic HMMs, lattices and trigrams"
  steps/hmm_system.sh "${jobs[@]}" "${hmm_options[@]}" "$prosodic_f0" "$exp" "$exp/prosodic_hmm" "${sets[@]}"
}

phonetic_hmm() {
  begin_stage 7 "phonetic HMMs, lattices and trigrams"
  if [ -n "$phones" ]; then
    steps/prepare_phones.sh "${jobs[@]}" --relative-to "$caller" "$phones" "$data/phones" "${sets[@]}"
    pitch "$data/phones"
  fi
  steps/hmm_system.sh "${jobs[@]}" "${hmm_options[@]}" --phones "${phones:+$data/phones}" mfcc "$exp" \
    "$exp/phonetic_hmm" "${sets[@]}"
}

# shellcheck disable=SC2046 # A list of names.
side_by_side $(among_systems attributes prosodic_hmm phonetic_hmm)

if wants combined_hmm; then
  begin_stage 8 "pairwise discriminants"
  steps/combine_hmms.sh "${jobs[@]}" --tied "$tied_discriminants" "$exp"/{prosodic,phonetic,combined}_hmm "${held_out[@]}"
fi

networks=$(among_systems contour_net spectral_net)
if [ -n "$networks" ]; then
  begin_stage 9 "networks"
  steps/net_systems.sh "${jobs[@]}" --gpu "$gpu" --net-config "$net_config" --members "$net_members" \
    --copies "$net_copies" "$networks" "$exp" "${sets[@]}"
fi

begin_stage 10 "calibration and fusion"
members_of() {
  case $1 in
    prosody) among_systems attributes prosodic_hmm contour_net ;;
    # Not combined_hmm, which would count its members twice.
    fusion) among_systems attributes prosodic_hmm phonetic_hmm contour_net spectral_net ;;
    *) echo "$1" ;;
  esac
}
fuse() { steps/fuse.sh "${jobs[@]}" --speech "$exp/pitch" --systems "$(members_of "$1")" "$exp" "$1" "${held_out[@]}"; }
read -r -a scored <<<"$systems $([ -z "$(members_of prosody)" ] || echo prosody) fusion"
for_each fuse "${scored[@]}"
steps/build_model.sh "${jobs[@]}" --systems "${scored[*]}" "$exp" "$exp/pitch/train" "$exp/model"
[ -z "$outside" ] || fuse_with_outside

begin_stage 11 "figures and report"
scores=$exp
if [ ${#tests[@]} -eq 0 ]; then
  experiments=false
  cross_validate "${scored[@]}"
fi
figures() { steps/evaluate.sh "${jobs[@]}" --systems "${scored[*]}" "$scores" "$exp/figures" "${tests[@]}"; }
report() {
  describe_run >"$exp/settings.txt"
  steps/make_report.sh "${jobs[@]}" --systems "${scored[*]}" --pdf "$pdf" --sets "$exp/pitch" --training "$data" \
    --analysis "$analysis" --settings "$exp/settings.txt" "$scores" "$exp/report" "${tests[@]}"
}
side_by_side figures report
publish "$exp/figures/results.tsv" "$exp/results.tsv"
publish "$exp/report/report.html" "$exp/report.html"

if $experiments && wants attributes; then
  steps/ng_experiments.sh "${jobs[@]}" --svm-cost "$svm_cost" ${PYLID_FOLDS:+--lre true} "$exp" "${sets[@]}"
fi
if $experiments && wants combined_hmm; then
  steps/obuchi_experiments.sh "${jobs[@]}" "${pitch_options[@]}" "${hmm_options[@]}" --phones "${phones:+$data/phones}" \
    "$exp" "$data"/{train,dev} "${tests[0]}"
fi
show_summary
