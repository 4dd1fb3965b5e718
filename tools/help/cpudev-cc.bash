# shellcheck shell=bash
# Bash completion for cpudev-cc. The command itself supplies its options.
_cpudev_cc() {
  # shellcheck disable=SC2034 # _init_completion sets them all
  local cur prev words cword split choices
  _init_completion -s || return
  local program=${words[0]}
  __expand_tilde_by_ref program

  case $prev:$cur in
  --target:*) choices='native x86-64 x86-64-v2 x86-64-v3 x86-64-v4 aarch64' ;;
  --layout:*) choices='rows flat joined fused' ;;
  --width:*) choices='1 2 4 8 16 32 64' ;;
  --sub-group-size:*) choices='4 8 16 32 64' ;;
  --print-before:* | --print-after:*) choices=all ;;
  *:-cl-std=*) cur=${cur#*=} choices='CL1.0 CL1.1 CL1.2 CL2.0 CL3.0 CLC++1.0 CLC++2021' ;;
  -I:*) _filedir -d ;;
  -D:* | -U:* | --table-symbol:* | --kernel:* | --jobs:* | --spec-constant:*) ;;
  *:-*) choices=$("$program" --help | grep -oE -- ' --?[A-Za-z][A-Za-z-]*([[ ,=]|$)' | tr -d ',[') ;;
  *) _filedir ;;
  esac

  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$choices" -- "$cur")
  [[ ${COMPREPLY-} != *= ]] || compopt -o nospace
}
complete -F _cpudev_cc cpudev-cc
