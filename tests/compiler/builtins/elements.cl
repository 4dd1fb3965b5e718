// Work on whole vectors, in kernels that compare it with the same work on each element.
#define PARAMETERS global int *failed_line, global const int *zeros, global void *memory

#define CHECK(condition) failed = (condition) ? failed : __LINE__

// Most are ordinary. The others take the slow paths, some items in one element and some in none.
constant float samples[] = {0.5f, 1.25f, 3, 0.1f, 7, 2, 0.75f, 9, 1.5f, 4, 6,
                            1e9f, 0.25f, -3, 0.33f, -200, 0, 1e-40f, 0.0f / 0, INFINITY,
                            5, 8, 2.5f, 0.9f, 1, 11, 100, 0.01f, -0.5f, 12};

#define SAME(a, b) ((a) == (b) || (isnan(a) && isnan(b)))

#define CHECK_MATHS(T, N, expression)                                                              \
  {                                                                                                \
    T##N x = convert_##T##N(vload##N(0, samples + id % 23)), second = 0;                           \
    const T##N whole = expression, arguments = x, seconds = second;                                \
    _Pragma("nounroll") for (int i = 0; i < N; ++i) {                                              \
      T x = arguments[i], second = 0;                                                              \
      const T alone = expression;                                                                  \
      CHECK(SAME(whole[i], alone) && SAME(seconds[i], second));                                    \
    }                                                                                              \
  }

kernel void slow_paths(PARAMETERS) {
  const uint id = get_local_id(0) + zeros[get_local_id(0)];
  int failed = 0;
  CHECK_MATHS(float, 3, exp(x))
  CHECK_MATHS(float, 4, pow(x, x))
  CHECK_MATHS(float, 8, sincos(x, &second))
  CHECK_MATHS(float, 4, fmod(x, (x - x) + 0.7f))
  CHECK_MATHS(double, 4, log(x))
  failed_line[get_local_id(0)] = failed;
}

// Element k of each item's vector is id + k.
#define CHECK_ELEMENTS(T, N)                                                                       \
  {                                                                                                \
    global T *own = (global T *)memory + 16 * id;                                                  \
    for (int k = 0; k < N + zeros[0]; ++k) {                                                       \
      own[k] = id + k;                                                                             \
    }                                                                                              \
    barrier(CLK_GLOBAL_MEM_FENCE);                                                                 \
    const T##N whole = vload##N(0, own) + (T)1;                                                    \
    CHECK(whole[id * 7 / 2 % N] == id + id * 7 / 2 % N + 1);                                       \
    CHECK(whole.hi.s1 == id + N / 2 + 2);                                                          \
    CHECK(any(whole == (T)20) == (id < 20 && id + N >= 20));                                       \
    CHECK(all(whole > (T)9) == (id > 8));                                                          \
    barrier(CLK_GLOBAL_MEM_FENCE);                                                                 \
  }

kernel void indices_and_tests(PARAMETERS) {
  const int id = get_local_id(0) + zeros[get_local_id(0)];
  int failed = 0;
  CHECK_ELEMENTS(char, 4)
  CHECK_ELEMENTS(char, 16)
  CHECK_ELEMENTS(short, 8)
  CHECK_ELEMENTS(float, 4)
  CHECK_ELEMENTS(int, 16)
  CHECK_ELEMENTS(double, 4)
  failed_line[get_local_id(0)] = failed;
}
