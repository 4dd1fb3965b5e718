#!/usr/bin/env bash
# help.sh PROGRAM: its man page and completions know every subcommand and option of its --help.
set -eo pipefail
program=$1
name=${program##*/}
files=$(dirname "${BASH_SOURCE[0]}")/../../../tools/help/$name
library=/usr/share/bash-completion/bash_completion
if [[ ! -f $library ]]; then
  echo "bash-completion is missing"
  exit 77
fi

# completions WORD...: what Bash offers for the last word.
completions() (
  set +e
  # shellcheck source=/dev/null
  source "$library" && source "$files.bash"
  COMP_WORDS=("$program" "$@") COMP_CWORD=$# COMP_LINE="$program $*"
  COMP_POINT=${#COMP_LINE}
  # compopt complains when no terminal is completing.
  "_${name//-/_}" 2>/dev/null
  printf '%s\n' "${COMPREPLY[@]}"
)

faults=0
# expect WORD WHERE TEXT
expect() {
  if ! grep -qE -- "(^|[^A-Za-z_-])$1([^A-Za-z_-]|\$)" <<<"$3"; then
    echo "$2 lacks $1"
    faults=1
  fi
}

page=$(sed 's/\\-/-/g' "$files.1")
# expect_everywhere WORD OFFERED
expect_everywhere() {
  expect "$1" "The man page" "$page"
  expect "$1" "Zsh's completion" "$(<"$files.zsh")"
  expect "$1" "Bash's completion" "$2"
}

# check_options [SUBCOMMAND]
check_options() {
  local options option offered
  options=$("$program" "$@" --help | grep -oE -- '[ ,]-(-|[A-Za-z])[A-Za-z-]*[A-Za-z]\b' | cut -c 2-)
  offered=$(completions "$@" -)
  for option in $options; do
    [[ $option == -cl ]] || expect_everywhere "$option" "$offered"
  done
}

check_options
for subcommand in $("$program" --help | awk '/^Subcommands/, /^$/ { if (/^  [a-z]/) print $1 }'); do
  expect_everywhere "$subcommand" "$(completions '')"
  check_options "$subcommand"
done

if [[ $name == cpudev ]]; then
  expect max_compute_units "Bash's completion" "$(completions info max_c)"
  expect float,memory "Bash's completion" "$(completions peak --tests float,me)"
else
  expect x86-64-v3 "Bash's completion" "$(completions --target x)"
fi
exit "$faults"
