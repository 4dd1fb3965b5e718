// Integer hashing: SHA-1's compression of one 16-word block in each program instance.
#include "tasks.isph"

static inline uint32 rotate_left(uint32 word, uniform int bits) {
  return word << bits | word >> (32 - bits);
}

task void hash_blocks(const uniform uint32 blocks[], uniform uint32 digests[], uniform int n) {
  foreach (i = share_begin(n, taskIndex, taskCount) ... share_begin(n, taskIndex + 1, taskCount)) {
    uint32 w[16];
#pragma unroll
    for (uniform int t = 0; t < 16; t++) {
      w[t] = blocks[i * 16 + t];
    }

    uint32 a = 0x67452301, b = 0xEFCDAB89, c = 0x98BADCFE, d = 0x10325476, e = 0xC3D2E1F0;
#pragma unroll 80
    for (uniform int t = 0; t < 80; t++) {
      if (t >= 16) {
        w[t & 15] = rotate_left(w[(t - 3) & 15] ^ w[(t - 8) & 15] ^ w[(t - 14) & 15] ^ w[t & 15], 1);
      }
      uint32 mix;
      if (t < 20) {
        mix = ((b & c) | (~b & d)) + 0x5A827999;
      } else if (t < 40) {
        mix = (b ^ c ^ d) + 0x6ED9EBA1;
      } else if (t < 60) {
        mix = ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDC;
      } else {
        mix = (b ^ c ^ d) + 0xCA62C1D6;
      }
      uint32 next = rotate_left(a, 5) + mix + e + w[t & 15];
      e = d;
      d = c;
      c = rotate_left(b, 30);
      b = a;
      a = next;
    }

    digests[i * 5 + 0] = a + 0x67452301;
    digests[i * 5 + 1] = b + 0xEFCDAB89;
    digests[i * 5 + 2] = c + 0x98BADCFE;
    digests[i * 5 + 3] = d + 0x10325476;
    digests[i * 5 + 4] = e + 0xC3D2E1F0;
  }
}

export void sha1(const uniform uint32 blocks[], uniform uint32 digests[], uniform int n) {
  launch[task_count()] hash_blocks(blocks, digests, n);
}
