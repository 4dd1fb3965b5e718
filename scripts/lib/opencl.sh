# shellcheck shell=bash disable=SC2154
# Running other projects' OpenCL programs on the driver.

clients=$root/build-clients

# unpack_client PACKAGE PATTERN...: puts the matching files of a Debian package in $clients/PACKAGE.
# Installed, piglit would take 2 GB, and PyOpenCL would bring another driver.
unpack_client() {
  local package=$1 partial=$clients/$1.partial
  shift
  [[ ! -d $clients/$package ]] || return 0
  say "Fetching $package"
  rm -rf "$partial"
  mkdir -p "$partial"
  (
    cd "$partial" || exit
    download=(apt-get -qq -o "APT::Sandbox::User=$(id -un)" download "$package")
    "${download[@]}" 2>/dev/null || {
      as_root apt-get -qq update || say "Not every package list could be updated"
      "${download[@]}"
    }
    dpkg-deb --fsys-tarfile ./*.deb | tar -x --wildcards "$@"
    rm ./*.deb
  )
  mv "$partial" "$clients/$package"
}

# use_driver FOLDER: shows OpenCL programs only the driver of this build, with caches of its own.
use_driver() {
  export OCL_ICD_VENDORS=$1/bindings/opencl/vendors XDG_CACHE_HOME=$1/client-cache
  [[ -f $1/bindings/opencl/libcpudev-opencl.so ]] || die "$1 holds no build of the OpenCL driver"
}

# run_piglit [ARGUMENT...]: those of tests/clients/piglit.py.
run_piglit() {
  unpack_client piglit '*/piglit/bin/cl-*' '*/piglit/lib/libpiglitutil*' '*/tests/cl/*' \
    '*/generated_tests/cl/*'
  python3 "$root/tests/clients/piglit.py" "$clients"/piglit/usr/lib/*/piglit "$@"
}
