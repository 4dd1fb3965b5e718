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

write_stored_features() {
  local compile=("$compiler" -cl-std=CL3.0 --target x86-64)
  "${compile[@]}" --embed-bitcode features.cl -o features.so &&
    "${compile[@]}" --fallback features.cl -o fallback.so &&
    "${compile[@]}" --check features.cl faults.cl -o checked.so &&
    "$compiler" -cl-std=CL3.0 -c features.cl -o features.o &&
    "$compiler" kernels.cl parts.cl --emit-header launchers.h &&
    clang-19 --target=spir64 -cl-std=CL3.0 -O1 -c -emit-llvm features.cl -o "$work/features.bc" &&
    llvm-spirv-19 "$work/features.bc" --spirv-max-version=1.5 -o "$work/features.spv" &&
    "$compiler" -c "$work/features.spv" -o spirv.o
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
    write_stored_features &&
    gzip --best --no-name ./*.so ./*.o opencl-*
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

link_features() { "$compiler" "$1" -o linked.so && ./features run linked.so; }

# The reports go to standard error too.
run_faults() { ./features faults checked.so 2>reports || ! cat reports; }

without_compiler() { CPUDEV_CC=$work/none "$@"; }

# attempt_with NEEDS WHAT COMMAND...: as `attempt`, if each of x86-64, compiler, driver and
# translator that is among the words of NEEDS is here.
attempt_with() {
  if [[ $1 == *x86-64* && $(uname -m) != x86_64 ]]; then
    say "Skipped: $2, which needs an x86-64 machine"
  elif [[ $1 == *compiler* && ! -f $compiler ]]; then
    lacks_toolchain "$2, which needs $compiler"
  elif [[ $1 == *driver* && ! -f $driver ]]; then
    lacks_toolchain "$2, which needs $driver"
  elif [[ $1 == *translator* ]] && ! command -v llvm-spirv-19 >/dev/null; then
    lacks_toolchain "$2, which needs llvm-spirv-19"
  else
    attempt "${@:2}"
  fi
}

# check_features NAME COPY INCLUDE: what releases store from 1.1 on.
check_features() {
  local there=(in_folder "$2")
  "${there[@]}" gcc -std=c99 -I "$3" features.c "$library" -o features
  attempt "the launchers of $1, with today's headers" \
    "${there[@]}" gcc -fsyntax-only -I "$root/include" launchers.h features.c
  local file
  for file in features.so fallback.so checked.so; do
    attempt_with x86-64 "the machine code in $file of $1" \
      "${there[@]}" without_compiler ./features run "$file"
  done
  for file in features.so fallback.so; do
    attempt_with "x86-64 compiler" "$file of $1, specialized" \
      "${there[@]}" env CPUDEV_SPECIALIZE=always ./features run "$file"
  done
  attempt_with x86-64 "the checks of $1" "${there[@]}" run_faults
  for file in features.o spirv.o; do
    attempt_with compiler "$file of $1" "${there[@]}" link_features "$file"
  done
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
  attempt_with "x86-64 driver" "the machine code in the OpenCL executable of $1" \
    "${there[@]}" without_compiler run_stored_opencl executable
  attempt_with "compiler driver" "the OpenCL object and library of $1" \
    "${there[@]}" run_stored_opencl link
  [[ ! -f $copy/features.c ]] || check_features "$1" "$copy" "$3"
}

# Leaves this version's store in $work/stored, if it can be made here.
check_stores() {
  attempt_with "x86-64 compiler driver translator" "storing with this version" \
    make_store "$work/stored"
  if [[ -f $work/stored/kernels.so.gz ]]; then
    check_store "this version" "$work/stored" "$root/include"
  fi
  local release
  for release in "$abi"/releases/*/; do
    [[ -d $release ]] || continue
    check_store "$(basename "$release")" "$release/stored" "$release/include"
  done
}
