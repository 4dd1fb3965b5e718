# shellcheck shell=bash disable=SC2154
# mypy on Python
require_packages mypy python3-numpy
sources '*.py' |
  MYPYPATH=bench:tests/compiler/differential \
    xargs -0 mypy --strict --explicit-package-bases --cache-dir=build-lint/mypy
