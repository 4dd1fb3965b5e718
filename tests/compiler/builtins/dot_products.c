/* The functions of cl_khr_integer_dot_product, by each kind of instruction. */
#include "compiler/builtins/builds.h"
#include "compiler/builtins/scalar_types.h"

enum { ITEMS = 2000, SIGNS = 4, FORMS = 4 };

/* Each row of results is for one signedness, and has the plain forms and then the saturating. */
static const char source[] =
    "#define FORMS(row, A, B, C, name) \\\n"
    "  out[(4 * row) * n] = dot(as_##A(a), as_##B(b)); \\\n"
    "  out[(4 * row + 1) * n] = dot_4x8packed_##name##_##C(a, b); \\\n"
    "  out[(4 * row + 2) * n] = dot_acc_sat(as_##A(a), as_##B(b), as_##C(c)); \\\n"
    "  out[(4 * row + 3) * n] = dot_acc_sat_4x8packed_##name##_##C(a, b, as_##C(c));\n"
    "kernel void k(global uint *m) {\n"
    "  uint i = get_global_id(0), n = get_global_size(0);\n"
    "  uint a = m[i], b = m[n + i], c = m[2 * n + i];\n"
    "  global uint *out = m + 3 * n + i;\n"
    "  FORMS(0, uchar4, uchar4, uint, uu) FORMS(1, char4, uchar4, int, su)\n"
    "  FORMS(2, uchar4, char4, int, us) FORMS(3, char4, char4, int, ss)\n"
    "}\n";

static struct {
  uint32_t a[ITEMS], b[ITEMS], c[ITEMS];
  uint32_t results[SIGNS][FORMS][ITEMS];
} memory;

static uint32_t random_bytes(uint64_t *seed) {
  static const uint32_t extremes[] = {0x80808080, 0x7f7f7f7f, 0xffffffff, 0x80ff7f00};
  return next_random(seed) % 2 ? (uint32_t)next_random(seed)
                               : extremes[next_random(seed) % COUNT_OF(extremes)];
}

static int byte_of(uint32_t word, int index, bool is_signed) {
  return (int)wrapped(&scalar_types[is_signed ? 0 : 1], word >> 8 * index);
}

static void products_are_exact(void **state) {
  write_text(SOURCE, source);
  build_or_skip(*state, SOURCE);
  uint64_t seed = 1;
  for (int i = 0; i < ITEMS; ++i) {
    memory.a[i] = random_bytes(&seed);
    memory.b[i] = random_bytes(&seed);
    memory.c[i] = (uint32_t)random_integer(&seed);
  }
  memset(memory.results, 0xaa, sizeof memory.results);
  run_on_memory(*state, "k", ITEMS, 100, &memory, sizeof memory);
  for (int signs = 0; signs < SIGNS; ++signs) {
    const scalar_type *word = &scalar_types[signs != 0 ? 4 : 5];
    for (int i = 0; i < ITEMS; ++i) {
      int product = 0;
      for (int index = 0; index < 4; ++index) {
        product += byte_of(memory.a[i], index, signs & 1) * byte_of(memory.b[i], index, signs & 2);
      }
      const wide sum = saturated(word, wrapped(word, memory.c[i]) + product);
      for (int form = 0; form < FORMS; ++form) {
        assert_int_equal(memory.results[signs][form][i], (uint32_t)(form < 2 ? product : sum));
      }
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ON(products_are_exact, "native", "-O2"),
      ON(products_are_exact, "native", "-cl-opt-disable"),
      ON(products_are_exact, "x86-64", "-O2"),
      ON(products_are_exact, "x86-64-v2+avx", "--width=8"),
      ON(products_are_exact, "x86-64-v3", "-O2"),
      ON(products_are_exact, "x86-64-v4", "-O2"),
      EMULATED(products_are_exact, "aarch64", "-O2", "cortex-a53"),
      EMULATED(products_are_exact, "aarch64+asimddp", "-cl-opt-disable", "neoverse-n1"),
      EMULATED(products_are_exact, "aarch64+asimddp+i8mm", "-O2", "max"),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
