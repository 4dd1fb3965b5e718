/* Linked into sanitized builds, since the library passes the compiler none of its environment.
 *
 * LLVM's headers would poison the slabs of allocators that its uninstrumented library also draws
 * from. The exit status tells a finding from a failed build. */
// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look for these names
const char *__asan_default_options(void) { return "allow_user_poisoning=0:exitcode=99"; }
const char *__ubsan_default_options(void) { return "print_stacktrace=1:exitcode=99"; }
// NOLINTEND(bugprone-reserved-identifier)
