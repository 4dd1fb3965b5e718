// One pass of the network: the host launches it for each block size and distance.
__kernel void bitonic_sort(__global uint *keys, uint block, uint distance) {
  uint i = get_global_id(0);
  uint partner = i ^ distance;
  if (partner > i) {
    uint a = keys[i];
    uint b = keys[partner];
    bool ascending = (i & block) == 0;
    if ((a > b) == ascending) {
      keys[i] = b;
      keys[partner] = a;
    }
  }
}
