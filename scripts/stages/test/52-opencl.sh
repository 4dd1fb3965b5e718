# shellcheck shell=bash disable=SC2154
# clinfo, PyOpenCL, checked mode beside Oclgrind, and a part of piglit, on the OpenCL driver
# shellcheck source=scripts/lib/opencl.sh
source "$root/scripts/lib/opencl.sh"
require_packages "${test_packages[@]}" "${tool_packages[@]}" "${optional_packages[@]}" clinfo \
  libegl1 oclgrind python3-{appdirs,mako,numpy,pkg-resources,platformdirs,pytools,six}
configure_native "${with_every_part[@]}"
build "$folder" cpudev_opencl cpudev_cc
use_driver "$folder"

say "clinfo"
report=$(clinfo)
grep -q 'Device Profile *FULL_PROFILE' <<<"$report" || die "clinfo finds no full profile"
# It exits with 0 whatever happens, and puts each error in angle brackets.
if grep '<.*>' <<<"$report"; then
  die "clinfo met an error"
fi

say "PyOpenCL"
unpack_client python3-pyopencl '*/dist-packages/*'
# It would reuse what an earlier build of the compiler made.
rm -rf "$XDG_CACHE_HOME/pyopencl"
for script in tests/clients/{with_pyopencl,mutants}.py examples/python/saxpy.py; do
  PYTHONPATH=$clients/python3-pyopencl/usr/lib/python3/dist-packages \
    /usr/bin/python3 -B "$root/$script"
done

say "piglit"
run_piglit 'api/*' 'custom/*' 'program/build/*' program/{max-work-item-sizes,predefined-macros} \
  program/execute/{bswap,calls,'get-*',local-memory,'*-loop',builtin/atomic/'atomic_cmpxchg-*'} \
  program/execute/{'image-*',sampler} \
  builtin/{common/'*-clamp-*',int/'*-int-mul_hi-*',math/'*-sin-*',relational/'*-isnan-*'}
