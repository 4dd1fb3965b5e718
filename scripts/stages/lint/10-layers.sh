# shellcheck shell=bash disable=SC2154
# Includes within lib/ flow one way, and only the right folders see oneTBB or the CPU
# Each may include only those after it.
layers=(api info queue program device exec host os support)

faults=0
# forbid WHY GREP-ARGUMENT...
forbid() {
  local why=$1
  shift
  if grep -rnE "$@"; then
    say "$why"
    faults=1
  fi
}

for folder in lib/*/; do
  [[ " ${layers[*]} " == *" $(basename "$folder") "* ]] || die "$folder is not one of the layers"
done

include='^\s*#\s*include\s*[<"]'
above='\.\.'
for layer in "${layers[@]}"; do
  forbid "lib/$layer includes a folder above it" "$include($above)/" "lib/$layer"
  above+="|$layer"
done
forbid "Only lib/exec may include oneTBB" --exclude-dir=exec "$include(oneapi/)?tbb" lib
forbid "Only lib/os may depend on the OS or CPU" --exclude-dir=os \
  '^\s*#\s*(el)?if.*__(x86_64|i386|aarch64|arm|riscv|linux|AVX|SSE|ARM_)' lib
((faults == 0))
