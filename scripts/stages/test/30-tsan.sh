# shellcheck shell=bash disable=SC2154
# ThreadSanitizer, with Clang
require_packages "${test_packages[@]}" "${tool_packages[@]}" "${clang_packages[@]}" \
  "${optional_packages[@]}"
# The compiler has one thread, so the driver's tests borrow the native stage's.
configure_native "${with_every_part[@]}"
build "$folder" cpudev_cc
compiler=$folder/tools/cpudev-cc/cpudev-cc

# A million commands take minutes here, and the random graphs meet the same races.
configure_stage "${for_sanitizers[@]}" -DCPUDEV_SANITIZE=thread -DCPUDEV_BUILD_{TOOLS,COMPILER}=OFF \
  -DCPUDEV_BUILD_OPENCL=ON -DCPUDEV_CC="$compiler" \
  -DCPUDEV_TESTS_LEFT_OUT='^runtime/(queue/scale|info/reference|host/cgroup_files|process/(confinement|neighbours))'
# By default, a process that has threads sleeps for a second before it exits.
export TSAN_OPTIONS=halt_on_error=1:allocator_may_return_null=1:atexit_sleep_ms=0
build_and_test
