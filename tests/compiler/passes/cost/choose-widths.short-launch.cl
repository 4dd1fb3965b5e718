// A thread that gets only a few work-items runs them in one narrow vector.
// DEFINE: %{remarks} = cpudev-cc %s --target x86-64-v4 --remarks --emit-llvm -o /dev/null
// RUN: %{remarks} --launch-shape rank=1,local=0x0x0,length=8x1x1,many=0,offset=0,local-bytes= 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FEW
// RUN: %{remarks} --launch-shape rank=1,local=0x0x0,length=32x1x1,many=0,offset=0,local-bytes= 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MANY

// FEW:  'chain': vectorized, 8 work-items wide
// MANY: 'chain': vectorized, 64 work-items wide
kernel void chain(global uint *states, uint steps) {
  uint state = get_global_id(0);
  for (uint step = 0; step < steps; ++step) {
    state = rotate(state, 7u) * 0x9E3779B1u + (state ^ step);
  }
  states[get_global_id(0)] = state;
}
