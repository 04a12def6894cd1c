#!/usr/bin/env bash
usage="Trains networks, and writes their raw scores for the other data. Needs <exp-dir>/pitch.
Usage: $0 [--nj N] [--cmd CMD] [--gpu true] [--copies N] [--members N] [--net-config FILE]
    \"contour_net spectral_net\" <exp-dir> <train-data> <data-dir>...
 e.g.: $0 contour_net exp data/train data/dev data/test"
gpu=false copies='' members='' net_config=''
# shellcheck source=utils/step.sh
. "$(dirname -- "$0")/../utils/step.sh"
expect_arguments 4 $# $#
systems=$1 exp=$2 train=$3
shift 3
steps=$(dirname -- "$0") jobs=(--nj "$nj" --cmd "$cmd") inputs=$exp/net_inputs

# The longest training draws 530 hours of crops, so a large corpus has no use for many copies.
[ -n "$copies" ] || copies=$(awk '{s += $2} END {print (s > 250 * 3600 ? 1 : s > 50 * 3600 ? 3 : 9)}' \
  "$exp/pitch/${train##*/}/speech.txt")

make_inputs() { # <data-dir>
  local own=0
  [ "$1" != "$train" ] || own=$copies
  "$steps/make_net_inputs.sh" "${jobs[@]}" --copies "$own" "$1" {"$exp/pitch","$inputs"}/"${1##*/}"
}

score() { # <data-dir>
  local vectors=$exp/$system/vectors/${1##*/}
  from_folds "$vectors" || "$steps/score_net.sh" "${jobs[@]}" "$input" "$exp/$system/model" "$inputs/${1##*/}" "$vectors"
}

for_each_set make_inputs "$train" "$@"
for system in $systems; do
  case $system in
    contour_net) input=contours ;;
    spectral_net) input=mel ;;
    *) die "the networks are contour_net and spectral_net, not '$system'" ;;
  esac
  "$steps/train_net.sh" "${jobs[@]}" --gpu "$gpu" --members "$members" --net-config "$net_config" $input \
    "$train" "$inputs/${train##*/}" "$exp/$system/model"
  for_each_set score "$@"
  "$steps/collect_scores.sh" "${jobs[@]}" "$exp/$system" "$@"
done
