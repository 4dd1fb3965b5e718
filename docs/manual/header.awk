# Doxygen's filter for the C headers: every call's entry links to the rules in base.h.
/^CPUDEV_API cpudev_status/ {
  printf "/** @see The rules on @ref ownership \"ownership\", @ref threads \"threads\" and "
  printf "@ref errors \"errors\". */ "
}
{ print }
