# shellcheck shell=bash disable=SC2154
# DPC++ programs, oneDPL and dpnp, on the OpenCL driver (only when named, or with --all)
# shellcheck source=scripts/lib/opencl.sh
source "$root/scripts/lib/opencl.sh"
# shellcheck source=scripts/lib/sycl.sh
source "$root/scripts/lib/sycl.sh"
require_packages "${test_packages[@]}" "${tool_packages[@]}" "${optional_packages[@]}" python3-venv
require_spirv_translator
require_dpcpp
require_dpnp

programs=$root/build-$stage
mkdir -p "$programs"
compile_sycl "$root/examples/sycl/pi.cpp" "$programs/pi"
for source in "$root"/tests/clients/sycl/*.cpp; do
  # By default DPC++ assumes that there are no NaNs. The host's code needs no optimising.
  compile_sycl "$source" "$programs/$(basename "$source" .cpp)" -fp-model=precise \
    -fsycl-device-code-split=per_kernel -Xarch_host -O0
done

configure_native "${with_every_part[@]}"
build "$folder" cpudev_opencl cpudev_cc
use_driver "$folder"
export SYCL_DEVICE_ALLOWLIST=
status=0
for program in "$programs"/*; do
  say "${program##*/}"
  timeout 600 "$program" || status=1
done

say "dpnp"
LD_LIBRARY_PATH=$dpnp/lib timeout 600 "$dpnp/bin/python" -B "$root/tests/clients/sycl/with_dpnp.py"
((status == 0))
