// A function that an attribute would retain may print and ask for ids, as any other.
// RUN: cpudev-cc --target x86-64-v3 %s -o %t.so

__attribute__((used)) void report(int value) { printf("%d\n", value); }

__attribute__((annotate("id"))) int id(void) { return get_global_id(0); }

kernel void k(void) { report(id()); }
