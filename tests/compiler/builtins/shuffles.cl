// shuffle and shuffle2 with masks from data, in kernels that check themselves as behaviour.cl's do.
// Each element of the inputs holds its own position, plus the work-item's id.
#define PARAMETERS global int *failed_line, global const int *zeros, global void *memory

constant uchar positions[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

#define POSITIONS(T, N) convert_##T##N(vload##N(0, positions))

// The masks have high bits set, which must not count. U is the unsigned integer of T's size.
#define CHECK_SHUFFLES(T, U, IN, OUT)                                                              \
  {                                                                                                \
    const T##IN first = POSITIONS(T, IN) + (T)id;                                                  \
    const U##OUT mask = convert_##U##OUT((POSITIONS(uint, OUT) + id) * 0x9e3779b9 >> 11);          \
    const U##OUT from_one = convert_##U##OUT(shuffle(first, mask));                                \
    const U##OUT from_two = convert_##U##OUT(shuffle2(first, first + (T)IN, mask));                \
    const U##OUT errors =                                                                          \
        (from_one ^ (mask % (U)IN + (U)id)) | (from_two ^ (mask % (U)(2 * IN) + (U)id));           \
    failed = any(errors != (U)0) ? __LINE__ : failed;                                              \
  }

kernel void shuffles(PARAMETERS) {
  const uint id = get_local_id(0) + zeros[get_local_id(0)];
  int failed = 0;
  CHECK_SHUFFLES(uchar, uchar, 2, 2)
  CHECK_SHUFFLES(uchar, uchar, 4, 16)
  CHECK_SHUFFLES(char, uchar, 16, 16)
  CHECK_SHUFFLES(short, ushort, 8, 4)
  CHECK_SHUFFLES(ushort, ushort, 16, 16)
  CHECK_SHUFFLES(int, uint, 2, 2)
  CHECK_SHUFFLES(float, uint, 4, 4)
  CHECK_SHUFFLES(float, uint, 8, 8)
  CHECK_SHUFFLES(uint, uint, 16, 2)
  CHECK_SHUFFLES(long, ulong, 2, 2)
  CHECK_SHUFFLES(double, ulong, 4, 4)
  CHECK_SHUFFLES(long, ulong, 8, 8)
  failed_line[get_local_id(0)] = failed;
}
