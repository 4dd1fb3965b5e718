# shellcheck shell=bash
# Bash completion for cpudev. The command itself supplies its options and the names of queries.
_cpudev() {
  local cur prev words cword split choices
  _init_completion -s || return
  local program=${words[0]} command=${words[1]}
  __expand_tilde_by_ref program
  ((cword > 1)) || command=''

  local word
  for ((word = 2; word < cword; ++word)); do
    if [[ $command == check && ${words[word]} == -- ]]; then
      _command_offset $((word + 1))
      return
    fi
  done

  case $prev in
  -p | --partition) choices='numa l4 l3 l2 l1 core-kind equally=' ;;
  -t | --tests) choices='float double half int cache memory transfer launch' ;;
  -w | --width) choices='1 2 4 8 16' ;;
  --clock) choices='wall event' ;;
  --checks) choices='bounds races barriers uninit' ;;
  --svg) _filedir svg && return ;;
  --time | --size) return ;;
  *)
    [[ $command:$prev == check:--json ]] && _filedir json && return
    $split && return
    case $command:$cur in
    *:-*) choices=$("$program" ${command:+"$command"} --help 2>/dev/null | grep -oE -- '--[a-z-]+') ;;
    :*) choices=$("$program" --help | awk '/^  [a-z]/ { print $1 }') ;;
    info:*) choices=$("$program" info --all 2>/dev/null | awk '/^  [a-z]/ { print $1 }') ;;
    inspect:*) _filedir so ;;
    help:*) choices=$("$program" --help | awk '/^  [a-z]/ { print $1 }') ;;
    select:*)
      _filedir so
      choices='x86-64 x86-64-v2 x86-64-v3 x86-64-v4 aarch64 native_cpu'
      ;;
    esac
    ;;
  esac

  # Only the last of a list with commas is completed.
  local last=${cur##*,}
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -P "${cur%"$last"}" -W "$choices" -- "$last")
  [[ ${COMPREPLY-} != *= ]] || compopt -o nospace
}
complete -F _cpudev cpudev
