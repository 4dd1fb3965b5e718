// DEFINE: %{marked} = cpudev-cc %s -cl-std=CL3.0 --emit-llvm --print-after mark-variables -o /dev/null
// RUN: %{marked} -g -cl-opt-disable 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=#dbg_ --implicit-check-not=DW_OP_xderef
// RUN: %{marked} -g 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %{marked} -cl-opt-disable 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %{marked} -g -cl-opt-disable --check 2>&1 | FileCheck %s --check-prefix=NONE
// NONE-NOT: {{^declare .+cpudev.debug}}

// A constant has an address of its own, and the variable has none.
// CHECK-DAG: @limit = {{.+}} !dbg
// CHECK-DAG: @total = {{[^!]+(![a-z.]+ ![0-9]+)?$}}
constant int limit = 3;
global int total;

// CHECK-LABEL: define {{.+}} @depth(
// CHECK-NOT:   cpudev.debug
int depth(int n) { return n > 0 ? 2 * depth(n - 1) + depth(n - 2) : 1; }

// CHECK-LABEL: define {{.+}} @k(
// CHECK-NOT:   @cpudev.debug(ptr %image
// CHECK:       @cpudev.debug(ptr %out.addr)
// CHECK:       @cpudev.debug(ptr %local_id)
// CHECK:       @cpudev.debug(ptr addrspace(3) @k.tile)
// CHECK:       @cpudev.debug(ptr addrspace(1) @total)
// CHECK-COUNT-3: call i64 @cpudev.global.id(
// CHECK:       @cpudev.debug(ptr %global_id)
// CHECK:       @cpudev.debug()
// CHECK-NEXT:  @cpudev.barrier(
// CHECK:       @cpudev.debug()
// CHECK-NEXT:  ret void
// CHECK:       !DILocalVariable(name: "__local_id"
kernel void k(read_only image2d_t image, global int *out) {
  local int tile[4];
  int local_id = get_local_id(0);
  tile[local_id] = depth(*out);
  barrier(CLK_LOCAL_MEM_FENCE);
  total = tile[(&limit)[local_id]];
}
