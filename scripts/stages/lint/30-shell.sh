# shellcheck shell=bash disable=SC2154
# ShellCheck on the scripts
require_packages shellcheck
sources '*' | xargs -0 grep -IlZE '^(#!.*[/ ](ba)?sh$|# shellcheck shell=)' |
  xargs -0 shellcheck --external-sources
