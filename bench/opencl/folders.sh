# shellcheck shell=bash disable=SC2034
# Where the three OpenCL runtimes are, and the outside programs that run on them. Needs $root.

ours=${BENCH_CPUDEV_BUILD:-$root/build-bench/opencl}
peers=${BENCH_PEERS:-$root/build-bench/peers}
programs=${BENCH_PROGRAMS:-$root/build-bench/programs}
