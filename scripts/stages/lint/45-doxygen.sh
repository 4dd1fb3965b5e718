# shellcheck shell=bash disable=SC2154
# Doxygen on the public headers: every name is documented, and every link resolves
require_packages doxygen
doxygen docs/Doxyfile
