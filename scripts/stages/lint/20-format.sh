# shellcheck shell=bash disable=SC2154
# clang-format on C and C++
require_packages clang-format-19
sources '*.c' '*.h' '*.cpp' '*.hpp' | xargs -0 clang-format-19 --dry-run --Werror
