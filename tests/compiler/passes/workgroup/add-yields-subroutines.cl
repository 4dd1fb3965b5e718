// RUN: cpudev-cc %s --target x86-64-v3 --emit-llvm --print-after add-yields -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{@add[0-9]+.resumable}}'

int wait0(volatile global int *flag, int n) {
  while (*flag < n) {
  }
  return n + 1;
}

int add0(volatile global int *flag, int n) { return *flag + n; }

// The calls double at each level, so the upper helpers stay subroutines.
#define LEVEL(f, level, below)                                                                     \
  int f##level(volatile global int *flag, int n) { return f##below(flag, f##below(flag, n)); }
#define LEVELS(f)                                                                                  \
  LEVEL(f, 1, 0) LEVEL(f, 2, 1) LEVEL(f, 3, 2) LEVEL(f, 4, 3) LEVEL(f, 5, 4) LEVEL(f, 6, 5)        \
  LEVEL(f, 7, 6) LEVEL(f, 8, 7) LEVEL(f, 9, 8) LEVEL(f, 10, 9) LEVEL(f, 11, 10) LEVEL(f, 12, 11)
LEVELS(wait)
LEVELS(add)

// CHECK-LABEL: define {{.+}} @waits.
// CHECK:       %[[RESUMES:.+]] = phi i1 [ false, {{.+}} [ true,
// CHECK-NEXT:  call i1 @wait{{[0-9]+}}.resumable({{.+}} i1 %[[RESUMES]])
// CHECK:       call void @cpudev.yield(i1 true)
kernel void waits(volatile global int *flags) { flags[1] = wait12(flags, get_sub_group_id()); }

// CHECK-LABEL: define {{.+}} @has_no_sub_groups.
// CHECK-NOT:   {{resumable|cpudev.yield}}
// CHECK:       ret
kernel void has_no_sub_groups(volatile global int *flags) { flags[1] = wait12(flags, 1); }

// CHECK-LABEL: define {{.+}} @has_no_loop.
// CHECK-NOT:   cpudev.yield
// CHECK:       ret
kernel void has_no_loop(volatile global int *flags) { flags[1] = add12(flags, get_sub_group_id()); }
