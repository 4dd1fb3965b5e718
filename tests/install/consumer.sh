# shellcheck shell=bash
# Enters a new folder outside the checkout, which holds a consumer's sources. Its build files come
# from the manual, so that what users copy is what is tested.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$SOURCE/tests/install/consumer" "$scratch/a consumer"
cd "$scratch/a consumer" || exit
# Meson uses ccache if it is there, which would need a writable home.
export CC=${CC:-cc}

# recipe HEADING LANGUAGE: the first such block under that heading of docs/guide/packaging.md.
recipe() {
  awk -v heading="### $1" -v fence="\`\`\`$2" '
    $0 == heading { below = 1 }
    inside && $0 == "```" { exit }
    inside
    below && $0 == fence { inside = 1 }
    END { if (!inside) { print "No " fence " under " heading >"/dev/stderr"; exit 1 } }
  ' "$SOURCE/docs/guide/packaging.md"
}

recipe 'The list of variants' c >variants.c

# expect_best COMMAND...: the consumer runs the best variant that the CPU and the setting allow.
expect_best() {
  local chosen
  chosen=$("$@")
  echo "$* ran $chosen"
  [[ $chosen == x86-64* ]] || return 0
  if grep -qw avx2 /proc/cpuinfo; then
    [[ $chosen == *+avx2* ]]
  fi
  [[ $(CPUDEV_MAX_ISA=x86-64 "$@") == x86-64 ]]
}

# The README's program compiles with what pkg-config says, and prints what the README says.
expect_first_program() {
  local printed
  awk '/^```c$/ { inside = 1; next } inside && /^```$/ { exit } inside' "$SOURCE/README.md" >first.c
  eval "$CC -std=c99 -Wall -Wextra -pedantic -Werror first.c $(pkg-config --cflags --libs cpudev) -o first"
  printed=$(./first)
  echo "$printed"
  grep -qF "# prints $printed" "$SOURCE/README.md"
  [[ $printed == *' = '* ]]
}
