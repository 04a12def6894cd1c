#!/usr/bin/env bash
usage="Trains one HMM system, decodes, and writes raw scores for the other data. Needs <exp-dir>/pitch.
Usage: $0 [--nj N] [--cmd CMD] [--phones DATA] [<option in docs/hmm.md>...]
    <tracker|cepstral|mfcc> <exp-dir> <system-dir> <train-data> <dev-data> <test-data>...
 e.g.: $0 --prosodic-units 30 tracker exp exp/prosodic_hmm data/train data/dev data/test"
phones=
# shellcheck source=steps/hmm_options.sh
. "$(dirname -- "$0")/hmm_options.sh"
# shellcheck source=utils/step.sh
. "$(dirname -- "$0")/../utils/step.sh"
expect_arguments 5 $# $#
source=$1 exp=$2 system=$3 train=$4 dev=$5
shift 4
steps=$(dirname -- "$0") jobs=(--nj "$nj" --cmd "$cmd")
domain=phonetic spectral=$exp/$source
[ "$source" = mfcc ] || domain=prosodic phones=''
[ "$source" != tracker ] || spectral=''
options=("--source=$source")
for name in normalisation slopes units states gaussians; do
  option=${domain}_$name
  [ -z "${!option}" ] || options+=("--$name=${!option}")
done

held_out=("$@")

features() { # <data-dir>
  "$steps/make_spectral.sh" "${jobs[@]}" --mfcc-config "$mfcc_config" "$source" "$1" {"$exp/pitch","$spectral"}/"${1##*/}"
}

# Sets $decoded to a set's pitch, spectral features and decoding.
find_folders() { # <data-dir>
  decoded=("$exp/pitch/${1##*/}" "${spectral:+$spectral/${1##*/}}" "$system/decode/${1##*/}")
}

train_system() {
  find_folders "$train"
  "$steps/decode_hmms.sh" "${jobs[@]}" --sample "$train/utt2lang" "$system/tokenisers" "${decoded[@]}"
  "$steps/train_hmm_system.sh" "${jobs[@]}" --pprlm "$pprlm" --state-svm "$state_svm" "$train" \
    "$system/tokenisers" "${decoded[@]}" "$system/model"
}

decode() { # <data-dir>
  local beam=$lattice_beam
  [ "$1" != "$dev" ] || beam=0
  find_folders "$1"
  is_from_folds "$1" || "$steps/decode_hmms.sh" "${jobs[@]}" --lattice-beam "$beam" "$system/tokenisers" "${decoded[@]}"
}
decode_held_out() { for_each_set decode "${held_out[@]}"; }

score() { # <data-dir>
  local vectors=$system/vectors/${1##*/}
  find_folders "$1"
  from_folds "$vectors" || "$steps/score_hmms.sh" "${jobs[@]}" "$system/model" "${decoded[@]}" "$vectors"
}

[ -z "$spectral" ] || for_each_set features "$train" ${phones:+"$phones"} "${held_out[@]}"
"$steps/train_hmms.sh" "${jobs[@]}" --phones "$phones" --spectral "$spectral" "$train" "$exp/pitch" \
  "$system/tokenisers" "${options[@]}"
side_by_side train_system decode_held_out
for_each_set score "${held_out[@]}"
"$steps/collect_scores.sh" "${jobs[@]}" "$system" "${held_out[@]}"
