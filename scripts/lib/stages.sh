# shellcheck shell=bash
# Runs the stages of scripts/test or scripts/lint. A stage is a file FOLDER/NN-NAME.sh, whose second
# line describes it. They start in the order of their numbers, each in a subshell with $stage set to
# its name, and fail at the first command that does.

# With more than one at a time, a stage's output is shown when it ends.
stages_at_once=${STAGES_AT_ONCE:-1}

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

# require_packages_of FILE...: installs at once all that these stages ask for in unindented calls of
# require_packages, since each run of apt has a high fixed cost.
require_packages_of() {
  local line packages=()
  # shellcheck disable=SC2162 # without -r, read joins continued lines
  while read line; do
    eval "packages+=(${line#require_packages})"
  done < <(sed -n '/^require_packages /{:a;/\\$/{N;ba};p}' "$@")
  ((${#packages[@]} == 0)) || require_packages "${packages[@]}"
}

# run_stage FILE RESULTS: leaves its verdict, and its real, user and system seconds, in that folder.
run_stage() {
  local stage TIMEFORMAT='%0R %0U %0S'
  stage=$(stage_name "$1")
  # Inside `if` or `||`, the subshell would ignore `set -e`.
  set +e
  { time {
    (
      set -e
      # shellcheck source=/dev/null
      source "$1"
    ) 2>&3 3>&-
  }; } 3>&2 2>"$2/$stage.time"
  echo $? >"$2/$stage.status"
  set -e
}

# run_stage_aside FILE RESULTS: the same, but holds the output back until the stage has ended.
run_stage_aside() {
  local name
  name=$(stage_name "$1")
  # A job in the background would ignore Ctrl-C.
  trap - INT QUIT
  run_stage "$@" &>"$2/$name.log"
  { say "Output of stage $name" 2>&1 && cat "$2/$name.log"; } | flock "$2" cat
}

# summarise_stages RESULTS FILE...: fails if one of them did.
summarise_stages() {
  local results=$1 file name verdict real user system failed=0
  shift
  echo
  for file; do
    name=$(stage_name "$file")
    read -r real user system < <(tail -n 1 "$results/$name.time")
    verdict=passed
    [[ $(<"$results/$name.status") == 0 ]] || verdict=FAILED failed=1
    printf '  %-12s %s %4d s, %4d s of CPU\n' "$name" "$verdict" "$real" $((user + system))
  done
  return "$failed"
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
  require_packages_of "${files[@]}"

  stage_results=$(mktemp -d)
  trap 'rm -rf "$stage_results"' EXIT
  for file in "${files[@]}"; do
    (($(jobs -pr | wc -l) < stages_at_once)) || wait -n || true
    say "Stage $(stage_name "$file")"
    if ((stages_at_once == 1)); then
      run_stage "$file" "$stage_results"
    else
      run_stage_aside "$file" "$stage_results" &
    fi
  done
  wait
  summarise_stages "$stage_results" "${files[@]}"
}
