// RUN: cpudev-cc %s -g -cl-opt-disable --target x86-64-v3 --sub-group-size 4 --emit-llvm -o - \
// RUN:   | FileCheck %s --implicit-check-not='call void (...) @cpudev.debug'

// A helper stays a call, and a variable on the stack is declared where it is.
// CHECK-LABEL: define {{.+}} @twice({{.+}} !dbg
// CHECK:       #dbg_declare(ptr %n.addr, {{.+}}, !DIExpression(),
// CHECK:       asm sideeffect "nop"
int twice(int n) { return 2 * n; }

// The loops have no debug information. Each region has its own, and reaches `kept` through a slot.
// CHECK-LABEL: define {{.+}} @crosses.groups({{[^!]+$}}
// CHECK:       call void @crosses.item.0(
// CHECK:       define {{.+}} @crosses.item.0({{.+}} !dbg [[FIRST:![0-9]+]]
// CHECK:       define {{.+}} @crosses.item.1({{.+}} !dbg [[SECOND:![0-9]+]]
// CHECK-COUNT-6: #dbg_declare(ptr %{{.+}}, !DIExpression(DW_OP_deref),
kernel void crosses(global int *out) {
  local int shared;
  int kept = shared = twice(out[0]);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[1] = kept + shared;
}

// CHECK: define {{.+}} @in_lanes.item.masked({{.+}} !dbg
kernel void in_lanes(global int *out) {
  int sum = sub_group_reduce_add(out[get_global_id(0)]);
  out[get_global_id(0)] = sum;
}

// CHECK-DAG: [[FIRST]] = distinct !DISubprogram(name: "crosses"
// CHECK-DAG: [[SECOND]] = distinct !DISubprogram(name: "crosses"
// CHECK-DAG: !DILocalVariable(name: "kept", scope: [[FIRST]],
// CHECK-DAG: !DILocalVariable(name: "kept", scope: [[SECOND]],
// CHECK-DAG: !DILocalVariable(name: "sum", {{.+}} type: [[LANES:![0-9]+]])
// CHECK-DAG: [[LANES]] = !DICompositeType(tag: DW_TAG_array_type, {{.+}} size: 128,
// CHECK-DAG: producer: "clang {{.+}}"
