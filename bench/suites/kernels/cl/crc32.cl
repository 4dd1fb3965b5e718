// The checksum of each record, a byte at a time.
__kernel void crc32(__global const uchar *records, uint length, __constant uint *table,
                    __global uint *checksums) {
  size_t id = get_global_id(0);
  __global const uchar *record = records + id * length;
  uint crc = 0xFFFFFFFF;
  for (uint i = 0; i < length; i++) {
    crc = table[(crc ^ record[i]) & 0xFF] ^ (crc >> 8);
  }
  checksums[id] = ~crc;
}
