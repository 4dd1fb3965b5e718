// RUN: cpudev-cc %s --check=bounds -O0 --emit-llvm --print-after check-bounds -o /dev/null 2>&1 \
// RUN:   | sed '/^!/d' | FileCheck %s
// RUN: cpudev-cc %s --check=bounds --target x86-64-v3 --emit-llvm -o - \
// RUN:   | FileCheck %s --check-prefix=VECTOR

// CHECK-DAG: [[READ:@cpudev.checked[.0-9]*]] = {{.+}} c"\01\00\00\00{{.+}}\00out[i] = in[i + by];\00\00"

// CHECK-LABEL: define {{.+}} @shifts(
// CHECK:       [[IN:%.+]] = call {{.+}} @cpudev.check.argument(ptr {{%.+}}, i64 1)
// CHECK:       [[FITS:%.+]] = icmp ult i64 [[OFFSET:%[0-9]+]],
// CHECK-NEXT:  br i1 [[FITS]], label %[[PERFORM:[0-9]+]], label %[[REFUSE:[0-9]+]]
// CHECK:       [[PERFORM]]:
// CHECK-NEXT:  [[VALUE:%.+]] = load float
// CHECK:       @cpudev.check.refuse_access({{.+}} [[READ]], {{.+}} [[IN]], i64 [[OFFSET]], i64 4)
// CHECK:       phi float [ [[VALUE]], %[[PERFORM]] ], [ 0.000000e+00, %[[REFUSE]] ]

// VECTOR: {{load|masked.load.*}} <8 x float>
kernel void shifts(global float *out, global const float *in, int by) {
  size_t i = get_global_id(0);
  out[i] = in[i + by];
}

// Misalignment leaves no place where the access fits, and needs no comparison of its own.
// CHECK-LABEL: define {{.+}} @aligns(
// CHECK:       [[LOW:%.+]] = and i64 [[AT:%[0-9]+]], 7
// CHECK-NEXT:  [[EXCESS:%.+]] = and i64 [[LOW]],
// CHECK-NEXT:  [[HUGE:%.+]] = sub i64 0, [[EXCESS]]
// CHECK-NEXT:  [[LAST:%.+]] = or i64 [[HUGE]], 7
// CHECK-NEXT:  [[PLACES:%.+]] = call i64 @llvm.usub.sat.i64(i64 {{%.+}}, i64 [[LAST]])
// CHECK-NEXT:  [[INSIDE:%.+]] = icmp ult i64 [[AT]], [[PLACES]]
// CHECK-NEXT:  br i1 [[INSIDE]],
kernel void aligns(global char *out, long at) { *(global long *)(out + at) = 1; }

// CHECK-LABEL: define {{.+}} @chooses(
// CHECK-DAG:   [[A:%.+]] = call {{.+}} @cpudev.check.argument(ptr {{%.+}}, i64 0)
// CHECK-DAG:   [[B:%.+]] = call {{.+}} @cpudev.check.argument(ptr {{%.+}}, i64 1)
// CHECK:       [[EITHER:%.+]] = select i1 {{%.+}}, ptr addrspace(2) [[A]], ptr addrspace(2) [[B]]
// CHECK:       @cpudev.check.refuse_access({{.+}} [[EITHER]],
kernel void chooses(global int *a, global int *b, int which) { *(which ? a : b) = 1; }

// CHECK-LABEL: define {{.+}} @follows(
// CHECK:       [[FOUND:%.+]] = call {{.+}} @cpudev.check.find(
// CHECK:       @cpudev.check.refuse_access({{.+}} [[FOUND]],
kernel void follows(global const ulong *address) { *(global int *)*address = 1; }
