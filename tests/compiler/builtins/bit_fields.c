/* The functions of cl_khr_extended_bit_ops, on every type and for every field. */
#include "compiler/builtins/builds.h"
#include "compiler/builtins/scalar_types.h"

enum { ITEMS = 65 * 65 };
enum { INSERT, EXTRACT_SIGNED, EXTRACT_UNSIGNED, REVERSE, FUNCTIONS };

static const char *const calls[FUNCTIONS] = {
    "bitfield_insert(x, y, offset, count)", "bitfield_extract_signed(x, offset, count)",
    "bitfield_extract_unsigned(x, offset, count)", "bit_reverse(x)"};

static struct {
  uint64_t x[ITEMS], y[ITEMS];
  uint64_t results[INTEGER_TYPES][FUNCTIONS][ITEMS];
} memory;

static void write_kernel(const char *count, const char *last) {
  FILE *source = create_source();
  fputs("kernel void k(global ulong *m) {\n"
        "  uint i = get_global_id(0), n = get_global_size(0), offset = i / 65, count = i % 65;\n",
        source);
  for (int type = 0; type < INTEGER_TYPES; ++type) {
    fprintf(source, "  { %s%s x = 0, y = 0; x%s = m[i]; y%s = m[n + i];\n", scalar_types[type].name,
            count, last, last);
    for (int function = 0; function < FUNCTIONS; ++function) {
      fprintf(source, "    m[%d * n + i] = %s%s;\n", 2 + type * FUNCTIONS + function,
              calls[function], last);
    }
    fputs("  }\n", source);
  }
  fputs("}\n", source);
  fclose(source);
}

static bool bit_of_result(const scalar_type *type, int function, int item, int place) {
  const int offset = item / 65, count = item % 65, top = type->bits - 1;
  const uint64_t x = memory.x[item];
  if (function == EXTRACT_SIGNED || function == EXTRACT_UNSIGNED) {
    return place < count ? x >> (offset + place) & 1
                         : function == EXTRACT_SIGNED && count > 0 && x >> (offset + count - 1) & 1;
  }
  if (place > top) {
    if (!type->is_signed) {
      return false;
    }
    place = top;
  }
  return function == REVERSE                         ? x >> (top - place) & 1
         : place >= offset && place < offset + count ? memory.y[item] >> (place - offset) & 1
                                                     : x >> place & 1;
}

static void check_bit_fields(const kernel_build *build) {
  build_or_skip(build, SOURCE);
  uint64_t seed = 1;
  for (int i = 0; i < ITEMS; ++i) {
    memory.x[i] = next_random(&seed);
    memory.y[i] = next_random(&seed);
  }
  memset(memory.results, 0xaa, sizeof memory.results);
  run_on_memory(build, "k", ITEMS, 65, &memory, sizeof memory);
  for (int row = 0; row < INTEGER_TYPES * FUNCTIONS; ++row) {
    const scalar_type *type = &scalar_types[row / FUNCTIONS];
    const int function = row % FUNCTIONS;
    for (int i = 0; i < ITEMS; ++i) {
      const uint64_t result = memory.results[row / FUNCTIONS][function][i];
      for (int place = 0; place < 64 && i / 65 + i % 65 <= type->bits; ++place) {
        if ((result >> place & 1) != bit_of_result(type, function, i, place)) {
          fail_msg("%s of a %s is wrong in bit %d, for %d bits from %d", calls[function],
                   type->name, place, i % 65, i / 65);
        }
      }
    }
  }
}

static void scalars(void **state) {
  write_kernel("", "");
  check_bit_fields(*state);
}

static void vectors(void **state) {
  write_kernel("3", ".z");
  check_bit_fields(*state);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ON(scalars, "native", "-O2"),
      ON(vectors, "x86-64", "-cl-opt-disable"),
      EMULATED(scalars, "aarch64", "--width=4", "cortex-a53"),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
