# shellcheck shell=bash
# Runs the stages of scripts/test or scripts/lint. A stage is a file FOLDER/NN-NAME.sh, whose second
# line describes it. They run in the order of their numbers, each in a subshell with $stage set to
# its name, and fail at the first command that does.

stage_name() {
  local file=${1##*/}
  file=${file#*-}
  echo "${file%.sh}"
}

# list_stages FOLDER
list_stages() {
  local file
  for file in "$1"/*.sh; do
    printf '  %-12s %s\n' "$(stage_name "$file")" "$(sed -n '2s/^# //p' "$file")"
  done
}

# run_stages FOLDER [NAME...]: runs the named stages or else all, even after one has failed.
run_stages() {
  local stages=$1 files=() name file
  shift
  for name; do
    file=("$stages"/[0-9][0-9]-"$name".sh)
    [[ -f ${file[0]} ]] || die "there is no stage '$name'. The stages:"$'\n'"$(list_stages "$stages")"
    files+=("${file[0]}")
  done
  (($# > 0)) || files=("$stages"/*.sh)

  local stage started status result failed=0 summary=''
  for file in "${files[@]}"; do
    stage=$(stage_name "$file")
    say "Stage $stage"
    started=$SECONDS
    # Inside `if` or `||`, the subshell would ignore `set -e`.
    set +e
    (
      set -e
      # shellcheck source=/dev/null
      source "$file"
    )
    status=$?
    set -e
    result=passed
    ((status == 0)) || result=FAILED failed=1
    summary+=$(printf '  %-12s %s %4d s' "$stage" "$result" $((SECONDS - started)))$'\n'
  done
  printf '\n%s' "$summary"
  return "$failed"
}
