# shellcheck shell=bash disable=SC2154
# Doxygen on the manual: every name is documented, and every link resolves
require_packages doxygen
doxygen docs/Doxyfile
