# shellcheck shell=bash disable=SC2154
# Includes flow one way in the runtime, the compiler and the driver; what only one folder may know
# In each list, a folder may include itself and those before it.
shared=(support os target)
runtime=(host scheduler check device program queue info api)
compiler=(common ir analysis frontend checks builtins transforms workgroup vectorize cost codegen)
driver=(core api)

faults=0
fault() {
  say "$1"
  faults=1
}

# forbid WHY GREP-ARGUMENT...: no C or C++ source may match. Grep's own failure is a fault too.
forbid() {
  local why=$1 status=0
  shift
  grep -rnP --include='*.[ch]' --include='*.[ch]pp' "$@" || status=$?
  ((status == 1)) || fault "$why"
}

any_of() {
  local IFS='|'
  echo "$*"
}

include='^\s*#\s*include\s*'

# may_include ALLOWED PATH...: the sources there include only project files that match ALLOWED.
# The front end names Clang's header in the text that it puts before each program.
may_include() {
  local allowed=$1
  shift
  forbid "$* may include only $allowed" "$include\"(?!$allowed|opencl-c-base\.h)" "$@"
}

# only_folders PARENT FOLDER...
only_folders() {
  local parent=$1 folder
  shift
  for folder in "$parent"/*/; do
    [[ $(basename "$folder") =~ ^($(any_of "$@"))$ ]] ||
      fault "$folder is not one of the layers in ${BASH_SOURCE[0]#"$root/"}"
  done
}

# check_layers PARENT BELOW FOLDER...: each folder may also include those that match BELOW.
check_layers() {
  local parent=$1 allowed=$2 folder
  shift 2
  for folder; do
    allowed+=${allowed:+|}$folder
    [[ ! -d $parent/$folder ]] || may_include "($allowed)/" "$parent/$folder"
  done
}

only_folders lib "${shared[@]}" runtime compiler
only_folders lib/runtime "${runtime[@]}"
only_folders lib/compiler "${compiler[@]}"
only_folders bindings/opencl "${driver[@]}"
for file in {lib,lib/runtime,bindings/opencl}/*.{c,h,cpp,hpp}; do
  [[ ! -e $file ]] || fault "$file is in no layer"
done

below=$(any_of "${shared[@]}")
check_layers lib '' "${shared[@]}"
check_layers lib/runtime "$below" "${runtime[@]}"
check_layers lib/compiler "$below" "${compiler[@]}"
check_layers bindings/opencl "$below" "${driver[@]}"
may_include "($below|$(any_of "${compiler[@]}"))/|\w+\.hpp" lib/compiler/*.[ch]pp

ours=$(any_of runtime compiler "${shared[@]}" "${runtime[@]}" "${compiler[@]}" "${driver[@]}")
forbid "Include the project's files in quotes, and without .." \
  "$include(<($ours)/|[<\"][^>\"]*\.\./)" lib bindings/opencl

forbid "Only lib/runtime/scheduler may include oneTBB" --exclude-dir=scheduler \
  "${include}[<\"](oneapi/)?tbb" lib
forbid "Only lib/os may depend on the OS or CPU" --exclude-dir=os \
  '^\s*#\s*(el)?if.*__(x86_64|i386|aarch64|arm|riscv|linux|AVX|SSE|ARM_)' lib
forbid "Only lib/compiler/frontend may know mangled names and Clang's metadata" \
  --exclude-dir=frontend '"(_Z|kernel_arg)' lib/compiler
((faults == 0))
