# shellcheck shell=bash disable=SC2153
# As consumer.sh, and installs $BUILD, of CMake or Meson, in a staging folder. The result is moved
# to $prefix, whose name has spaces, and pkg-config finds it there.

# shellcheck source=tests/install/consumer.sh
source "$SOURCE/tests/install/consumer.sh"

if [[ -f $BUILD/CMakeCache.txt ]]; then
  # Naming the component keeps the manifest of a real installation from being overwritten.
  DESTDIR=$scratch/staged "$CMAKE" --install "$BUILD" --component Unspecified >/dev/null
else
  meson install -C "$BUILD" --destdir "$scratch/staged" --no-rebuild --quiet
fi
prefix="$scratch/a moved prefix"
mv "$scratch/staged$PREFIX" "$prefix"
libdir=$prefix/$LIBDIR
# CMake looks only in the library folders that are usual on this system.
# shellcheck disable=SC2034
search_path="$prefix;$libdir/cmake"

export PKG_CONFIG_PATH=$libdir/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
# /usr is the one prefix that is not made to be moved.
if [[ $PREFIX == /usr ]]; then
  sed -i "s|^prefix=.*|prefix=${prefix// /\\\\ }|" "$libdir/pkgconfig/cpudev.pc"
  export LD_LIBRARY_PATH=$libdir
fi
