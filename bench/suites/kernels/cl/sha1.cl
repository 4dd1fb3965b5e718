// SHA-1's compression of one 16-word block for each item.
__kernel void sha1(__global const uint *blocks, __global uint *digests) {
  size_t id = get_global_id(0);
  uint w[80];
  for (int t = 0; t < 16; t++) {
    w[t] = blocks[id * 16 + t];
  }
  for (int t = 16; t < 80; t++) {
    w[t] = rotate(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1u);
  }

  uint a = 0x67452301, b = 0xEFCDAB89, c = 0x98BADCFE, d = 0x10325476, e = 0xC3D2E1F0;
  for (int t = 0; t < 80; t++) {
    uint f, k;
    if (t < 20) {
      f = (b & c) | (~b & d);
      k = 0x5A827999;
    } else if (t < 40) {
      f = b ^ c ^ d;
      k = 0x6ED9EBA1;
    } else if (t < 60) {
      f = (b & c) | (b & d) | (c & d);
      k = 0x8F1BBCDC;
    } else {
      f = b ^ c ^ d;
      k = 0xCA62C1D6;
    }
    uint next = rotate(a, 5u) + f + e + k + w[t];
    e = d;
    d = c;
    c = rotate(b, 30u);
    b = a;
    a = next;
  }

  __global uint *digest = digests + id * 5;
  digest[0] = a + 0x67452301;
  digest[1] = b + 0xEFCDAB89;
  digest[2] = c + 0x98BADCFE;
  digest[3] = d + 0x10325476;
  digest[4] = e + 0xC3D2E1F0;
}
