# shellcheck shell=bash disable=SC2154
# ThreadSanitizer, with Clang
require_packages "${test_packages[@]}" "${clang_packages[@]}"
# A million commands take minutes here, and the random graphs meet the same races.
configure_stage "${for_sanitizers[@]}" -DCPUDEV_SANITIZE=thread -DCPUDEV_BUILD_TOOLS=OFF \
  -DCPUDEV_TESTS_LEFT_OUT='^(queue/scale|info/reference|host/cgroup_files|process/(confinement|neighbours))'
# By default, a process that has threads sleeps for a second before it exits.
export TSAN_OPTIONS=halt_on_error=1:allocator_may_return_null=1:atexit_sleep_ms=0
build_and_test
