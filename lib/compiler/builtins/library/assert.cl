// SYCL's assert, which frontend/spirv_builtins.cpp sends here. Like C's, it ends the process.
int dprintf(int descriptor, constant char *format, ...);
// Were it known never to return, its caller's work-item would have no way to the kernel's end.
void end_process(void) __asm__("abort");

OUTLINED __attribute__((cold, minsize)) void
cpudev_fail_assertion(ulong condition, ulong file, ulong line, ulong function, ulong3 global_id,
                      ulong3 local_id) {
  dprintf(2,
          "%s:%lu: %s: global id: [%lu,%lu,%lu], local id: [%lu,%lu,%lu] Assertion `%s` failed.\n",
          file, line, function, global_id.x, global_id.y, global_id.z, local_id.x, local_id.y,
          local_id.z, condition);
  end_process();
}

// The texts are addresses, in any space.
BUILTIN void __fail_assertion(ulong condition, ulong file, ulong line, ulong function, ulong x,
                              ulong y, ulong z, ulong local_x, ulong local_y, ulong local_z) {
  cpudev_fail_assertion(condition, file, line, function, (ulong3)(x, y, z),
                        (ulong3)(local_x, local_y, local_z));
}
