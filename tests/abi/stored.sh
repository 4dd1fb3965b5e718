# shellcheck shell=bash disable=SC2154
# What a release stored opens today: see docs/reference/abi.md. A store is a copy of the folder
# `stored`, with the files that make_store adds. These read $library, $compiler and $driver, and
# write in $work.

# in_folder FOLDER COMMAND...: runs it there, with the library, compiler and driver being checked.
in_folder() (
  mkdir -p "$work/vendors" && echo "$driver" >"$work/vendors/cpudev.icd" && cd "$1" &&
    LD_LIBRARY_PATH=${library%/*} CPUDEV_CC=$compiler CPUDEV_CACHE_DIR=$work/cache \
      OCL_ICD_VENDORS=$work/vendors "${@:2}"
)

# A stored library names the features of the CPU that it was built for, which may be any of these.
list_targets() {
  sed -nE 's/^ *\{"(\w+)", Word::(hwcap|sve).*/aarch64+\1/p
           s/^ *\{"(\w+)", Word::.*/x86-64+\1/p' "$root/lib/target/features.hpp"
  printf '%s\n' native_cpu x86-64-v{2,3,4}
}

# The files are compressed because dpkg-source drops *.o and *.so, and lintian finds no source for an
# ELF file that comes from OpenCL C.
write_stored_files() {
  list_targets >targets.txt &&
    grep -qx 'x86-64+avx2' targets.txt && grep -qx 'aarch64+sve2' targets.txt &&
    "$compiler" --target x86-64 kernels.cl parts.cl -o kernels.so &&
    "$compiler" -c kernels.cl -o kernels.o &&
    "$compiler" -c parts.cl -o parts.o &&
    gcc -std=c99 opencl_client.c -lOpenCL -o "$work/store" &&
    CPUDEV_MAX_ISA=x86-64 "$work/store" store &&
    gzip --best --no-name kernels.so ./*.o opencl-*
}

# make_store FOLDER
make_store() { cp -R "$abi/stored" "$1" && in_folder "$1" write_stored_files; }

# open_store INCLUDE: in a copy of a store.
open_store() { gunzip ./*.gz && gcc -std=c99 -I "$1" client.c "$library" -o client; }

# The clients check what the kernels compute, and this what they print.
run_stored() { "$@" >printed && diff -u printed.txt printed; }

link_stored() { "$compiler" "$@" -o linked.so && run_stored ./client run linked.so; }

run_stored_opencl() {
  gcc -std=c99 opencl_client.c -lOpenCL -o opencl_client && run_stored ./opencl_client "$1"
}

# attempt_with NEEDS WHAT COMMAND...: as `attempt`, if each of x86-64, compiler and driver that is
# among the words of NEEDS is here.
attempt_with() {
  if [[ $1 == *x86-64* && $(uname -m) != x86_64 ]]; then
    say "Skipped: $2, which needs an x86-64 machine"
  elif [[ $1 == *compiler* && ! -f $compiler ]]; then
    lacks_toolchain "$2, which needs $compiler"
  elif [[ $1 == *driver* && ! -f $driver ]]; then
    lacks_toolchain "$2, which needs $driver"
  else
    attempt "${@:2}"
  fi
}

# check_store NAME STORE INCLUDE
check_store() {
  local copy=$work/opened-$1
  local there=(in_folder "$copy")
  cp -R "$2" "$copy"
  "${there[@]}" open_store "$3"
  attempt "the targets of $1" "${there[@]}" xargs --arg-file targets.txt ./client know
  attempt_with x86-64 "the kernel library of $1" "${there[@]}" run_stored ./client run kernels.so
  attempt_with compiler "the objects of $1" "${there[@]}" link_stored kernels.o parts.o
  attempt_with compiler "an object of $1 with a source" "${there[@]}" link_stored kernels.o parts.cl
  attempt_with "x86-64 driver" "the OpenCL executable of $1" \
    "${there[@]}" run_stored_opencl executable
  attempt_with "compiler driver" "the OpenCL object and library of $1" \
    "${there[@]}" run_stored_opencl link
}

# Leaves this version's store in $work/stored, if it can be made here.
check_stores() {
  attempt_with "x86-64 compiler driver" "storing with this version" make_store "$work/stored"
  if [[ -f $work/stored/kernels.so.gz ]]; then
    check_store "this version" "$work/stored" "$root/include"
  fi
  local release
  for release in "$abi"/releases/*/; do
    [[ -d $release ]] || continue
    check_store "$(basename "$release")" "$release/stored" "$release/include"
  done
}
