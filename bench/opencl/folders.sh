# shellcheck shell=bash disable=SC2034
# Where the three OpenCL runtimes are. Needs $root.

ours=${BENCH_CPUDEV_BUILD:-$root/build-bench/opencl}
peers=${BENCH_PEERS:-$root/build-bench/peers}
