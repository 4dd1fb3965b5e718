// Loops in which each work-item walks along a row of its own. `in` and `out` may overlap.
#define ROWS(name, type, body)                                                                     \
  kernel void name(global type *out, global const type *in, uint first, uint length) {             \
    const uint id = get_global_id(0);                                                              \
    const uint row = first + id * length;                                                          \
    type sum = 1;                                                                                  \
    body                                                                                           \
  }

#define RUNNING_SUM                                                                                \
  for (uint i = 0; i < length; ++i) {                                                              \
    out[row + i] = sum = sum + sum + sum + in[row + i];                                            \
  }

ROWS(bytes, uchar, RUNNING_SUM)
ROWS(shorts, ushort, RUNNING_SUM)
ROWS(words, uint, RUNNING_SUM)
ROWS(longs, ulong, RUNNING_SUM)
ROWS(pairs, uint2, RUNNING_SUM)

ROWS(summed, uint, {
  for (uint i = 0; i < length; ++i) {
    sum = sum * 3 + in[row + i];
  }
  out[row] = sum;
})

ROWS(uneven, uint, if (id % 5 != 1) {
  for (uint i = id % 23; i < length; ++i) {
    out[row + i] = sum = sum * 3 + in[row + i];
  }
})

ROWS(fields, uint, {
  for (size_t i = row; i + 2 < (size_t)row + length; i += 3) {
    sum = sum * 3 + (in[i] ^ in[i + 2]);
    out[i + 1] = sum;
    out[i] = ~sum;
    out[i + 2] = sum >> 1;
  }
})

// The stores leave gaps, and some do not run.
ROWS(sparse, uint, {
  for (uint i = 0; i < length / 2; ++i) {
    sum = sum * 3 + in[row + i];
    if (sum & 4) {
      out[row + 2 * i] = sum;
    }
  }
})

// Every pass reads the same row, but not in every work-item.
ROWS(reread, uint, {
  for (uint pass = 0; pass < 4; ++pass) {
    for (uint i = 0; (id + pass) % 3 != 0 && i < length; ++i) {
      sum = sum * 3 + in[row + i];
    }
  }
  out[row] = sum;
})

#define BACKWARD_SUM                                                                               \
  for (uint i = length; i-- > 0;) {                                                                \
    out[row + i] = sum = sum * 3 + in[row + i];                                                    \
  }

ROWS(backward_bytes, uchar, BACKWARD_SUM)
ROWS(backward_words, uint, if (id % 5 != 1) BACKWARD_SUM)

// The loads and the stores cross in the middle of the row.
ROWS(mirrored, uint, {
  for (int i = length - 1; i >= 0; --i) {
    (out + row)[i] = sum = sum * 3 + (in + row)[length - 1 - i];
  }
})

// Each iteration loads what the last one stored, first forward and then backward.
ROWS(sweeps, uint, {
  global uint *own = out + row;
  for (int i = 1; i < (int)length; ++i) {
    own[i] = own[i - 1] * 3 + (in + row)[i];
  }
  for (int i = (int)length - 2; i >= 0; --i) {
    own[i] += own[i + 1] * 5;
  }
})

ROWS(filtered, uint, {
  global uint *own = out + row;
  for (int i = 3; i < (int)length; ++i) {
    own[i] = own[i - 1] * 3 + own[i - 3] * 7 + (in + row)[i];
  }
})

// Each work-item reads what it stored `first` iterations before.
kernel void recurrence(global uint *out, global const uint *in, uint first, uint length) {
  const size_t row = get_global_id(0) * length;
  uint sum = 1;
  for (uint i = first; i < length; ++i) {
    out[row + i] = sum = sum * 3 + in[row + i - first];
  }
}

kernel void backward_recurrence(global uint *out, global const uint *in, uint first, uint length) {
  const size_t row = get_global_id(0) * length;
  uint sum = 1;
  for (uint i = length; i-- > first;) {
    out[row + i - first] = sum = sum * 3 + in[row + i];
  }
}

kernel void backward_wrapping(global uint *out, global const uchar *in, uint first, uint length) {
  const uint row = first + get_global_id(0) + length;
  uint sum = 1;
  for (uint i = 0; i < length; ++i) {
    sum = sum * 31 + in[row - i];
  }
  out[get_global_id(0)] = sum;
}

// The index passes from 2^32 - 1 to 0 within a row.
kernel void wrapping(global uint *out, global const uchar *in, uint first, uint length) {
  const uint row = first + get_global_id(0);
  uint sum = 1;
  for (uint i = 0; i < length; ++i) {
    sum = sum * 31 + in[row + i];
  }
  out[get_global_id(0)] = sum;
}

kernel void far_vectors(global uint4 *out, global const uint4 *in, uint first, uint length) {
  out[3 * get_global_id(0) + 2] = in[3 * get_global_id(0)] + length;
}
