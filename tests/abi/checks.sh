# shellcheck shell=bash disable=SC2034,SC2154
# The checks of docs/internals/releases.md. They read $library and the checkout, and write in $work.
# A record of an ABI is a folder that holds libcpudev.abi, exports.txt and layout.txt.

abi=$root/tests/abi

# record_abi FOLDER
record_abi() {
  mkdir -p "$1"
  # Without types, abidiff would compare the functions' names alone, and pass.
  [[ $(readelf --section-headers "$library") == *.debug_info* ]] || die "$library has no types"
  abidw --exported-interfaces-only --drop-undefined-syms --type-id-style hash --short-locs \
    --no-{architecture,comp-dir-path,corpus-path,elf-needed,show-locs} "$library" >"$1/libcpudev.abi"
  nm --dynamic --defined-only --format=just-symbols "$library" | grep -v '^CPUDEV_' |
    LC_ALL=C sort >"$1/exports.txt"
  python3 -B "$abi/layout.py" "$root/include" >"$1/layout.txt"
}

# The version script names each function that is exported, and no other.
check_export_list() {
  diff -u --label lib/runtime/cpudev.map --label "${library##*/}" <(
    awk '/^CPUDEV_/ { version = $1 } /^ *local:/ { version = "" }
         version && sub(/;$/, "") && !/^}/ { print $1 "@@" version }' "$root/lib/runtime/cpudev.map" |
      LC_ALL=C sort
  ) "$work/now/exports.txt"
}

# check_functions RECORD [ABIDIFF-OPTION...]
check_functions() { abidiff "${@:2}" {"$1","$work/now"}/libcpudev.abi; }

# check_same RECORD FILE
check_same() { diff -u {"$1","$work/now"}/"$2"; }

# check_symbol_versions RECORD: a version that has been released neither loses nor gains a function.
check_symbol_versions() {
  awk -F @+ 'NR == FNR { released[$2]; next } $2 in released' {"$1","$work/now"}/exports.txt |
    diff -u "$1/exports.txt" -
}

# check_layout RECORD
check_layout() { python3 -B "$abi/layout.py" "$root/include" "$1/layout.txt"; }

# check_client SOURCES INCLUDE: builds a client and a kernel from these headers, and runs them.
check_client() {
  local compile=(gcc -std=c99 -O2 -I "$2")
  "${compile[@]}" -shared -fPIC "$1/kernel.c" -o "$work/kernel.so" &&
    "${compile[@]}" "$1/client.c" "$library" -o "$work/client" &&
    LD_LIBRARY_PATH=${library%/*} "$work/client" "$work/kernel.so"
}

# Each public header compiles alone, and twice over, with each compiler in each standard.
check_headers() {
  local header compiler standard
  mkdir -p "$work/headers"
  for header in "$root"/include/cpudev/*.h{,pp}; do
    header=${header##*/}
    printf '#include <cpudev/%s>\n' "$header"{,} >"$work/headers/$header.in"
    echo 'typedef int is_not_empty;' >>"$work/headers/$header.in"
  done
  local warnings=(-Werror -W{all,extra,pedantic,shadow,conversion,sign-conversion,cast-qual,undef})
  local status=0 language
  for compiler in gcc clang-19; do
    for standard in c{99,11,17,2x} c++{17,20,23}; do
      language=(-Wstrict-prototypes -x c "$work"/headers/*.h.in)
      [[ $standard != c++* ]] || language=(-Wold-style-cast -x c++ "$work"/headers/*.in)
      "$compiler" -std="$standard" -fsyntax-only -I "$root/include" "${warnings[@]}" \
        "${language[@]}" || { say "That was $compiler -std=$standard" && status=1; }
    done
  done
  return "$status"
}

# attempt WHAT COMMAND...: runs one check, and notes a failure in $failed.
attempt() {
  if "${@:2}"; then
    say "passed: $1"
  else
    say "FAILED: $1"
    failed=1
  fi
}

# What must hold before a baseline may be replaced.
check_promises() {
  attempt "the export list" check_export_list
  attempt "each header alone" check_headers
  attempt "the client" check_client "$abi" "$root/include"
  local release name
  for release in "$abi"/releases/*/; do
    [[ -d $release ]] || continue
    name=$(basename "$release")
    attempt "the functions of $name" check_functions "$release" --no-added-syms \
      --suppressions "$abi/growth.abignore"
    attempt "the symbol versions of $name" check_symbol_versions "$release"
    attempt "the structs and constants of $name" check_layout "$release"
    attempt "the client of $name" check_client "$release" "$release/include"
  done
}

check_baseline() {
  attempt "the baseline's functions" check_functions "$abi/baseline"
  attempt "the baseline's exports" check_same "$abi/baseline" exports.txt
  attempt "the baseline's structs and constants" check_same "$abi/baseline" layout.txt
}
