// Each group counts its share of the bytes in local memory, then adds its counts to the total.
kernel void histogram(global const uchar *bytes, ulong size, global uint *totals) {
  local uint counts[256];
  for (size_t bin = get_local_id(0); bin < 256; bin += get_local_size(0)) {
    counts[bin] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const size_t share = (size + get_num_groups(0) - 1) / get_num_groups(0);
  const size_t begin = get_group_id(0) * share;
  const size_t end = min((ulong)(begin + share), size);
  for (size_t i = begin + get_local_id(0); i < end; i += get_local_size(0)) {
    atomic_inc(&counts[bytes[i]]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (size_t bin = get_local_id(0); bin < 256; bin += get_local_size(0)) {
    atomic_add(&totals[bin], counts[bin]);
  }
}
