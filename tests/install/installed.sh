# shellcheck shell=bash
# Installs $BUILD, moves the result to $prefix, whose name has spaces, and enters an empty folder.

scratch=$(mktemp -d "$PWD/scratch.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
prefix="$scratch/a moved prefix"

# Naming the component keeps the manifest of a real installation from being overwritten.
DESTDIR='' "$CMAKE" --install "$BUILD" --prefix "$scratch/first" --component Unspecified >/dev/null
mv "$scratch/first" "$prefix"
mkdir "$scratch/consumer"
cd "$scratch/consumer" || exit
