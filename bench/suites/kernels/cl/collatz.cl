__kernel void collatz(__global uint *lengths) {
  size_t id = get_global_id(0);
  ulong n = id + 1;
  uint steps = 0;
  while (n != 1) {
    if (n % 2 == 0) {
      n /= 2;
    } else {
      n = 3 * n + 1;
    }
    steps++;
  }
  lengths[id] = steps;
}
