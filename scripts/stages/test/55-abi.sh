# shellcheck shell=bash disable=SC2154
# The ABI gate: the baseline, every release's client, and each public header alone
require_packages "${abi_packages[@]}"
"$root/scripts/abi" check
