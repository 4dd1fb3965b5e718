#!/usr/bin/env bash
# expect_output.sh PATTERN COMMAND...: passes if all that the command prints matches the shell
# pattern, whatever its status. It is to Meson what PASS_REGULAR_EXPRESSION is to CTest.
pattern=$1
shift
output=$("$@" 2>&1)
printf '%s\n' "$output"
# shellcheck disable=SC2053 # it is a pattern
[[ $output == $pattern ]]
