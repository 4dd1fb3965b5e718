# shellcheck shell=bash disable=SC2154
# AddressSanitizer and UndefinedBehaviorSanitizer, with Clang
require_packages "${test_packages[@]}" "${tool_packages[@]}" "${clang_packages[@]}" \
  "${optional_packages[@]}"
require_spirv_translator
configure_asan
require_ir_tests
# Tests ask for more memory than there is, and expect a status.
export ASAN_OPTIONS=allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1
build_and_test
