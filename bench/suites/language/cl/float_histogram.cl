// The total weight of the samples in each bin.
kernel void float_histogram(global const uchar *bins, global const float *weights,
                            global atomic_float *totals) {
  size_t i = get_global_id(0);
  atomic_fetch_add_explicit(totals + bins[i], weights[i], memory_order_relaxed,
                            memory_scope_device);
}
