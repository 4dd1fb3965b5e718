# shellcheck shell=bash
# What the scripts share: the checkout's root, installing packages, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)

# All that the library itself needs.
# shellcheck disable=SC2034
core_packages=(gcc g++ cmake ninja-build pkgconf libtbb-dev libhwloc-dev libxxhash-dev)

say() { printf '== %s\n' "$*" >&2; }

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    die "this needs root, and there is no sudo: $*"
  fi
}

# require_packages PACKAGE...: installs those of these Debian packages that are missing.
require_packages() {
  if ! command -v apt-get >/dev/null; then
    say "There is no apt-get; assuming that you have the equivalents of: $*"
    return
  fi
  local package installed missing=()
  installed=$(dpkg-query -W -f=' ${Package}=${db:Status-Status} ' "$@" 2>/dev/null) || true
  for package; do
    [[ $installed == *" $package=installed "* || " ${missing[*]} " == *" $package "* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  say "Installing ${missing[*]}"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # CI's machine is thrown away, so it needs no safety from a power cut.
  [[ -z ${CI-} ]] || apt+=(-o Dpkg::Options::=--force-unsafe-io)
  # One unreachable source fails the update, though the others may hold all that we need.
  as_root "${apt[@]}" update >&2 || say "Not every package list could be updated"
  as_root "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    printf '%s\n' "$output" >&2
    return 1
  }
}

# configure FOLDER [CMAKE-OPTION...]. This and `build` lock the folder, which stages may share.
configure() {
  local folder=$1 cache=$1/CMakeCache.txt fresh=()
  shift
  # CMake refuses a cache that was made before the checkout was moved or copied.
  if [[ -f $cache ]] && ! grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$cache"; then
    fresh=(--fresh)
  fi
  mkdir -p "$folder"
  quietly flock "$folder" cmake "${fresh[@]}" -S "$root" -B "$folder" -G Ninja "$@"
}

# build FOLDER [TARGET...]
build() {
  local folder=$1 options=()
  shift
  say "Building in ${folder#"$root/"}"
  [[ -t 2 ]] || options=(--quiet -k 0)
  # A build must not starve the tests of another stage.
  flock "$folder" nice -n $((${STAGES_AT_ONCE:-1} > 1 ? 10 : 0)) \
    cmake --build "$folder" --parallel "$(nproc)" --target "${@:-all}" -- "${options[@]}" >&2
}
