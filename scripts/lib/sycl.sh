# shellcheck shell=bash disable=SC2154
# Installing DPC++, oneDPL and dpnp, and compiling SYCL. All but oneDPL have proprietary parts.

sycl_packages=${SYCL_PACKAGES:-$root/build-clients}
dpcpp=$sycl_packages/dpcpp
onedpl=$sycl_packages/onedpl
dpnp=$sycl_packages/dpnp

# install_once FOLDER FUNCTION PACKAGE...: has the function put the packages in an empty folder,
# unless it holds just those.
install_once() {
  local folder=$1 install=$2
  shift 2
  grep -qsxF "$*" "$folder/installed" && return
  say "Fetching $*"
  rm -rf "$folder"
  quietly "$install" "$folder" "$@"
  echo "$*" >"$folder/installed"
}

with_conda() {
  command -v micromamba >/dev/null || die "install micromamba, which fetches DPC++"
  micromamba create -y -p "$1" -c conda-forge "${@:2}"
}

with_pip() {
  python3 -m venv "$1" && "$1/bin/pip" install --no-compile "${@:2}"
}

require_dpcpp() {
  require_packages g++ python3-venv
  install_once "$dpcpp" with_conda dpcpp_impl_linux-64=2025.3.2
  install_once "$onedpl" with_pip onedpl-devel==2022.10.0
}

require_dpnp() {
  require_packages python3-venv
  install_once "$dpnp" with_pip dpnp==0.20.0 dpctl==0.22.1 dpcpp-cpp-rt==2026.2.1 numpy==2.4.6 \
    pytest==9.2.0
}

# compile_sycl SOURCE PROGRAM [OPTION...]: unless the program is newer than the source's folder.
compile_sycl() {
  [[ ! -e $2 || -n $(find "${1%/*}" "$dpcpp/installed" -type f -newer "$2") ]] || return 0
  say "Compiling ${1#"$root/"}"
  # Neither oneDPL nor libstdc++ needs oneTBB for work on a device.
  "$dpcpp/bin/icpx" -fsycl --gcc-toolchain=/usr -O2 -isystem "$onedpl/include" \
    -DONEDPL_USE_TBB_BACKEND=0 -D_GLIBCXX_USE_TBB_PAR_BACKEND=0 -Wl,-rpath,"$dpcpp/lib" \
    "$1" -o "$2" "${@:3}"
}
