// A fault for each check, when two work-items run on an array of two zeros.
kernel void overrun(global int *values) { values[get_global_id(0) + 1] = 1; }

kernel void race(global int *values) { values[0] = get_global_id(0); }

kernel void diverge(global int *values) {
  if (get_global_id(0) == values[0]) {
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

kernel void guess(global int *values) {
  local int unset[2];
  values[get_global_id(0)] = unset[get_local_id(0)];
}
