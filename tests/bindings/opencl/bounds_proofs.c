/* With the check `bounds` alone, a launch skips the guards of accesses that it can prove to be
 * within bounds. Random kernels test those proofs: each must pass on a buffer that is just large
 * enough, and fail on one that lacks an element at either end. */
#include "support.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { KERNELS = 24, LAUNCHES = 24, MOST_ELEMENTS = 1 << 16 };

static uint64_t seed = 1;
static char source[1 << 16];
static size_t length;

static unsigned below(unsigned limit) {
  seed = seed * 6364136223846793005U + 1442695040888963407U;
  return (unsigned)(seed >> 33) % limit;
}

#define ONE_OF(...) (const char *[]){__VA_ARGS__}[below(COUNT_OF(((const char *[]){__VA_ARGS__})))]

__attribute__((format(printf, 1, 2))) static void put(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  length += (size_t)vsnprintf(source + length, sizeof source - length, format, arguments);
  va_end(arguments);
  assert_true(length < sizeof source);
}

/* Writes `form`, with an int of this depth for each $. An int may use the first `variables` of v0,
 * v1 and so on. Arithmetic is unsigned, so that none of it is undefined. */
static void put_form(const char *form, unsigned depth, unsigned variables) {
  for (; *form != '\0'; ++form) {
    if (*form != '$') {
      put("%c", *form);
    } else if (depth != 0 && below(4) != 0) {
      put("(int)(");
      put_form(ONE_OF("(uint)$ + $", "(uint)$ + $", "(uint)$ - $", "(uint)$ * $",
                      "(long)$ * $ >> 1", "$ / p", "$ % p", "(uint)$ / p", "(uint)$ % p", "$ / 3",
                      "$ % 5", "$ >> 1", "(uint)$ >> 28", "(uint)$ << 2", "$ & $", "$ & 7",
                      "min($, $)", "max($, $)", "min((uint)$, (uint)$)", "max((uint)$, (uint)$)",
                      "clamp($, 0, p)", "(char)$", "(uchar)$", "(short)$", "(ushort)$",
                      "(ulong)$ % p", "$ < $ ? $ : $"),
               depth - 1, variables);
      put(")");
    } else if (variables != 0 && below(3) != 0) {
      put("v%u", below(3) != 0 ? variables - 1 : below(variables));
    } else {
      put("%s", ONE_OF("G", "G", "G", "(int)get_global_id(1)", "(int)get_local_id(0)",
                       "(int)get_group_id(0)", "(int)get_local_size(0)", "(int)get_global_size(0)",
                       "a", "b", "p", "1", "3", "(-2)", "100"));
    }
  }
}

static void put_statement(unsigned variable) {
  put("#define V v%u\nint V;\n", variable);
  put_form(ONE_OF("V = G; if (V < $)", "V = G; if (V >= $)", "V = G; if (V != $)",
                  "V = G; if (V == $)", "V = G; if ((uint)V <= $)", "V = G - 5u; if ((uint)V > $)",
                  "V = $; if (V > -5 && V <= $)", "V = $; if (V < 2 || V > $) {} else",
                  "if (G < $) V = $; else V = $;", "for (V = $ % 9; V < p; ++V)",
                  "for (V = $ % 9; V <= p; V += 1 + p / 4)", "for (V = $ % 9; V > -p; --V)",
                  "for (V = 1; V < p; V *= 2)", "for (V = $ % 99; V > 0; V >>= 1)",
                  "for (V = p; V != 0; V /= 3)"),
           below(3), variable);
  put(" {\n#undef V\n");
}

/* The kernel `write_N` writes at some indices, and `measure_N` finds the least and the greatest. */
static void put_kernels(unsigned number) {
  const uint64_t start = seed;
  for (int measures = 0; measures < 2; ++measures) {
    seed = start;
    put("kernel void %s_%u(global int *out, long base, int a, int b, int p) {\n",
        measures ? "measure" : "write", number);
    const unsigned variables = below(3);
    for (unsigned variable = 0; variable < variables; ++variable) {
      put_statement(variable);
    }
    put_form("int index = $;\n", 1 + below(2), variables);
    put("%s", measures ? "atomic_min(out, index); atomic_max(out + 1, index);"
                       : "out[base + index] = 1;");
    put("%.*s\n", (int)variables + 1, "}}}");
  }
}

typedef struct {
  cl_int scalars[3];
  size_t offset[2], items[2], group[2];
} launch;

static cl_int random_scalar(void) {
  static const cl_int edges[] = {CL_INT_MIN, CL_INT_MAX, CL_INT_MAX - 3, 1 << 30, 32765, 250, 125};
  return below(5) == 0 ? edges[below(COUNT_OF(edges))] : (cl_int)below(50) - 10;
}

static launch random_launch(void) {
  launch made = {0};
  made.scalars[0] = random_scalar();
  made.scalars[1] = random_scalar();
  made.scalars[2] = 1 + (cl_int)below(20);
  for (int axis = 0; axis < 2; ++axis) {
    made.offset[axis] = below(3) == 0 ? (cl_uint)random_scalar() : 0;
    made.group[axis] = 1 + below(axis == 0 ? 20 : 2);
    made.items[axis] = 1 + below(axis == 0 ? 50 : 4);
  }
  return made;
}

static bool passes(cl_kernel kernel, const launch *with, cl_mem out, cl_long base) {
  assert_works(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&out));
  assert_works(clSetKernelArg(kernel, 1, sizeof base, &base));
  for (cl_uint i = 0; i < COUNT_OF(with->scalars); ++i) {
    assert_works(clSetKernelArg(kernel, 2 + i, sizeof(cl_int), &with->scalars[i]));
  }
  /* The reports are expected, and would bury a failure's message. */
  const int saved = dup(STDERR_FILENO);
  const int nowhere = open("/dev/null", O_WRONLY);
  if (saved < 0 || nowhere < 0) {
    abort();
  }
  dup2(nowhere, STDERR_FILENO);
  cl_event event = NULL;
  const cl_int queued = clEnqueueNDRangeKernel(queue, kernel, 2, with->offset, with->items,
                                               with->group, 0, NULL, &event);
  clFinish(queue);
  dup2(saved, STDERR_FILENO);
  close(saved);
  close(nowhere);
  assert_works(queued);
  const cl_int status = status_of(event);
  assert_works(clReleaseEvent(event));
  return status == CL_COMPLETE;
}

static bool fits(cl_kernel kernel, const launch *with, cl_long elements, cl_long base) {
  cl_mem out = make_buffer((size_t)elements * sizeof(cl_int), NULL);
  const bool has_passed = passes(kernel, with, out, base);
  assert_works(clReleaseMemObject(out));
  return has_passed;
}

/* Returns whether the launch writes at all. */
static bool try_launch(cl_kernel measure, cl_kernel write) {
  const launch with = random_launch();
  cl_int ends[] = {CL_INT_MAX, CL_INT_MIN};
  cl_mem measured = make_buffer(sizeof ends, ends);
  assert_true(passes(measure, &with, measured, 0));
  read_buffer(measured, sizeof ends, ends);
  assert_works(clReleaseMemObject(measured));
  const cl_long base = -(cl_long)ends[0];
  const cl_long span = base + ends[1];
  if (span < 0) {
    return false;
  }
  const cl_long elements = span < MOST_ELEMENTS ? span + 1 : MOST_ELEMENTS;
  if (fits(write, &with, elements, base) != (span < elements) ||
      fits(write, &with, elements, base - 1) || fits(write, &with, elements, elements - ends[1])) {
    fail_msg("%s is misjudged on the indices %d to %d, with a = %d, b = %d and p = %d:\n%s",
             TEXT(clGetKernelInfo, write, CL_KERNEL_FUNCTION_NAME), ends[0], ends[1],
             with.scalars[0], with.scalars[1], with.scalars[2], source);
  }
  return true;
}

static cl_kernel numbered_kernel(cl_program program, const char *prefix, unsigned number) {
  char name[32];
  snprintf(name, sizeof name, "%s_%u", prefix, number);
  return make_kernel(program, name);
}

static void only_buffers_that_are_large_enough_pass(void **state) {
  (void)state;
  put("#define G (int)get_global_id(0)\n");
  for (unsigned number = 0; number < KERNELS; ++number) {
    put_kernels(number);
  }
  cl_program program = make_program(source);
  assert_works(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
  unsigned tried = 0;
  for (unsigned number = 0; number < KERNELS; ++number) {
    cl_kernel measure = numbered_kernel(program, "measure", number);
    cl_kernel write = numbered_kernel(program, "write", number);
    for (unsigned each = 0; each < LAUNCHES; ++each) {
      tried += try_launch(measure, write);
    }
    assert_works(clReleaseKernel(measure));
    assert_works(clReleaseKernel(write));
  }
  assert_true(tried >= KERNELS * LAUNCHES / 4);
  assert_works(clReleaseProgram(program));
}

/* An argument is another seed. */
int main(int argc, char **argv) {
  seed = argc > 1 ? strtoull(argv[1], NULL, 10) : seed;
  setenv("CPUDEV_CHECK", "bounds", 1);
  const struct CMUnitTest tests[] = {cmocka_unit_test(only_buffers_that_are_large_enough_pass)};
  return cmocka_run_group_tests(tests, start_opencl, stop_opencl);
}
