# Doxygen's filter for the C headers: every call's entry links to the rules in base.h. A call with
# no comment of its own gets nothing, so that Doxygen still reports it.
/^CPUDEV_API cpudev_status/ && previous ~ /\*\/$/ {
  printf "/** @see The rules on @ref ownership \"ownership\", @ref threads \"threads\" and "
  printf "@ref errors \"errors\". */ "
}
{
  print
  previous = $0
}
