# shellcheck shell=bash
# The housekeeping of run.sh, which sources this after its options. It checks them, makes their
# paths absolute, enters the recipe's folder, sets up the environment and locks the work folder.
# shellcheck disable=SC2154,SC2034 # run.sh sets the options, and uses what is set here.

# shellcheck source=utils/parallel.sh
. "$(dirname -- "$0")/utils/parallel.sh"
# shellcheck source=utils/recipe/stages.sh
. "$(dirname -- "$0")/utils/recipe/stages.sh"
# shellcheck source=utils/recipe/data.sh
. "$(dirname -- "$0")/utils/recipe/data.sh"
# shellcheck source=utils/recipe/folds.sh
. "$(dirname -- "$0")/utils/recipe/folds.sh"
# shellcheck source=utils/recipe/outside.sh
. "$(dirname -- "$0")/utils/recipe/outside.sh"
# shellcheck source=utils/recipe/score_with_model.sh
. "$(dirname -- "$0")/utils/recipe/score_with_model.sh"

caller=$PWD
own_folders="analysis cepstral cross_validation experiments figures folds fusion measures mfcc model net_inputs obuchi pitch prosody quantiser report scored selection syllables tokens"

absolute() {
  case $1 in
    /*) echo "$1" ;;
    *) echo "$caller/$1" ;;
  esac
}

existing_folder() { # <option> <path>
  [ -d "$2" ] || die "$1: there is no folder $2; check the path, which starts from where you are"
  (cd -- "$(absolute "$2")" && pwd)
}

existing_source() { # <option> <path>
  [ -e "$2" ] || die "$1: there is no $2; give a Kaldi data directory, a folder of language folders or a CSV list"
  if [ -f "$2" ]; then absolute "$2"; else existing_folder "$@"; fi
}

set_name() { # <source>
  local name=${1##*/}
  if [ -f "$1" ]; then echo "${name%.*}"; else echo "$name"; fi
}

existing_file() { # <option> <path>
  [ -f "$2" ] || die "$1: there is no file $2"
  absolute "$2"
}

[ $# -eq 0 ] || die "unexpected argument '$1'; quote a list, as in --test \"a b\""
for option in stage stop_stage nj folds; do
  [[ ${!option} =~ ^[0-9]+$ ]] || die "--${option/_/-} takes a whole number, not '${!option}'"
done
[ "$folds" -ne 1 ] || die "--folds must be 2 or more, or 0 for no cross-validation"
[ "$nj" -ge 1 ] || die "--nj must be 1 or more"
[ "$stage" -le "$stop_stage" ] || die "--stage $stage comes after the last stage to run, $stop_stage"

[ "$systems" != all ] || systems=$all_systems
[ -n "${systems// /}" ] || die "--systems is empty; choose among: $all_systems"
for system in $systems; do
  [[ " $all_systems " == *" $system "* ]] || die "there is no system '$system'; choose among: $all_systems"
done

if wants combined_hmm; then
  wants prosodic_hmm || systems+=" prosodic_hmm"
  wants phonetic_hmm || systems+=" phonetic_hmm"
fi
# shellcheck disable=SC2086 # A list of names.
systems=$(among_systems $all_systems) # Each once, or two steps would make one folder.

! $experiments || wants attributes || wants combined_hmm ||
  die "--experiments needs the system attributes or combined_hmm"
[[ $prosodic_f0 =~ ^(tracker|cepstral)$ ]] || die "--prosodic-f0 is tracker or cepstral, not '$prosodic_f0'"
[ -z "$phones" ] || phones=$(existing_folder --phones "$phones")
[[ $noise =~ ^(white|pink)$ ]] || noise=$(existing_folder --noise "$noise")
[ -z "$mfcc_config" ] || mfcc_config=$(existing_file --mfcc-config "$mfcc_config")
[ -z "$net_config" ] || net_config=$(existing_file --net-config "$net_config")

if [ -n "$lre" ]; then
  [[ -z $train$dev$test$model ]] || die "--lre brings its own data, and takes no --train, --dev, --test or --model"
  lre=$(existing_folder --lre "$lre")
elif [ -n "$model" ]; then
  [[ -n $test && -z $train$dev$phones$outside && $stage -eq 0 ]] ||
    die "--model needs --test, and takes no --train, --dev, --phones, --outside or --stage"
  [ -f "$model/fusions/fusion.json" ] || die "--model: $model is not a model; give a whole copy of exp/model"
  model=$(existing_folder --model "$model")
else
  [[ -n $train || -z $test$dev ]] || die "--test and --dev need --train, or --test needs --model"
fi
if [ -n "$outside" ]; then
  outside_name=${outside%%=*} outside_dir=$(absolute "${outside#*=}")
  [[ $outside_name =~ ^[A-Za-z][A-Za-z0-9_-]*$ && $outside == *=* && -d $outside_dir ]] ||
    die "--outside takes NAME=FOLDER, with a one-word name and a folder that exists"
  [[ " $all_systems $own_folders " != *" $outside_name "* ]] || die "--outside: the name $outside_name is taken"
fi
[ -z "$train" ] || train=$(existing_source --train "$train")
[ -z "$dev" ] || dev=$(existing_source --dev "$dev")
test_sources=()
if [ -e "$test" ]; then # One source, perhaps with spaces in its name.
  test_sources=("$(existing_source --test "$test")")
else
  read -r -d '' -a words <<<"$test" || true
  for word in ${words[@]+"${words[@]}"}; do
    test_sources+=("$(existing_source --test "$word")")
  done
fi
names=/train/dev/phones/local/ test_names=()
for source in ${test_sources[@]+"${test_sources[@]}"}; do
  name=$(set_name "$source")
  [[ $names != *"/$name/"* && ${name:-.} != .* ]] ||
    die "--test: the name '$name' is taken or hidden; give $source another name, or link to it"
  names+=$name/ test_names+=("$name")
done

recipe=$(cd -- "$(dirname -- "$0")" >/dev/null && pwd)
named_set=$recipe/conf/attribute_sets/$(echo "$attribute_set" | tr '[:upper:]' '[:lower:]').txt
if [ -f "$named_set" ]; then
  attribute_set=$named_set
elif [ "$attribute_set" != auto ]; then
  [ -f "$attribute_set" ] ||
    die "--attribute-set: '$attribute_set' is not auto, a file, or a name in $recipe/conf/attribute_sets"
  attribute_set=$(absolute "$attribute_set")
fi

work=$(absolute "${work:-$recipe}")
for path in "$work" "$recipe" "$lre" "$train" "$dev" "$phones" "$model" "$outside" "$caller" "$attribute_set" ${test_sources[@]+"${test_sources[@]}"}; do
  [[ $path != *JOB* ]] || die "job runners would put a number for the JOB in $path; use a link with another name"
done
for source in "$lre" "$train" "$dev" "$phones" "$model" ${test_sources[@]+"${test_sources[@]}"}; do
  ancestor=$work
  while [ -n "$ancestor" ]; do
    ! [ "$ancestor" -ef "$source" ] || die "the recipe would write inside $source; choose another --work folder"
    ancestor=${ancestor%/*}
  done
done
mkdir -p "$work/exp"
work=$(cd -P -- "$work" && pwd)
data=$work/data exp=$work/exp

cd "$recipe" || exit 1
# shellcheck source=path.sh
. ./path.sh
extra=
[[ -z $(among_systems contour_net spectral_net) ]] || extra=neural
[[ -z $model || ! (-d $model/contour_net || -d $model/spectral_net) ]] || extra=neural
utils/setup_env.sh $extra >/dev/null
# shellcheck source=cmd.sh
. ./cmd.sh
cmd=${cmd:-$train_cmd}
command -v "${cmd%% *}" >/dev/null || [ -x "$cmd" ] ||
  die "there is no job runner '${cmd%% *}' in $recipe or on PATH; see cmd.sh"

exec 8>>"$exp/.lock"
pylid step --lock=8 lock "$work"

unset PYLID_SLOTS
if [ "${cmd%% *}" -ef utils/run.sh ]; then
  export PYLID_SLOTS=$nj PYLID_SLOTS_FILE=$exp/.slots
fi
jobs=(--nj "$nj" --cmd "$cmd")
pitch_options=(--sample-frequency "$sample_frequency" --min-f0 "$min_f0" --max-f0 "$max_f0"
  --max-skipped-percent "$max_skipped_percent")
gather_hmm_options
analysis=
! wants attributes || analysis=$exp/analysis
