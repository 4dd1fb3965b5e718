# shellcheck shell=bash disable=SC2154
# Projects outside the checkout that build the library: with FetchContent, and as a Meson subproject
require_packages "${core_packages[@]}" meson git
for consumer in fetch_content subproject; do
  say "The consumer $consumer"
  SOURCE=$root quietly "$root/tests/install/$consumer.sh"
done
