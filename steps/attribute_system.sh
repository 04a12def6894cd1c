#!/usr/bin/env bash
usage="Trains the SVMs of one attribute set, and writes their raw scores for the other data.
Usage: $0 [--nj N] [--cmd CMD] [--svm-cost C] <attribute-set> <tokens-root> <system-dir> <train-data> <data-dir>...
 e.g.: $0 conf/attribute_sets/opt-2.txt exp/tokens exp/attributes data/train data/dev data/test"
svm_cost=
# shellcheck source=utils/step.sh
. "$(dirname -- "$0")/../utils/step.sh"
expect_arguments 5 $# $#
attribute_set=$1 tokens=$2 system=$3 train=$4
shift 4
steps=$(dirname -- "$0") jobs=(--nj "$nj" --cmd "$cmd")

"$steps/train_attributes.sh" "${jobs[@]}" --svm-cost "$svm_cost" "$train" "$tokens/${train##*/}" \
  "$attribute_set" "$system/model"
score() { # <data-dir>
  local vectors=$system/vectors/${1##*/}
  from_folds "$vectors" || "$steps/score_attributes.sh" "${jobs[@]}" "$system/model" "$tokens/${1##*/}" "$vectors"
}
for_each_set score "$@"
"$steps/collect_scores.sh" "${jobs[@]}" "$system" "$@"
