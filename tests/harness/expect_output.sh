#!/usr/bin/env bash
# expect_output.sh PATTERN COMMAND...: passes if all that the command prints matches the shell
# pattern, whatever its status, unless that is the 77 of a skip. CTest has this built in.
pattern=$1
shift
output=$("$@" 2>&1)
status=$?
printf '%s\n' "$output"
((status != 77)) || exit 77
# shellcheck disable=SC2053 # it is a pattern
[[ $output == $pattern ]]
