/* Allocating, freeing and looking up, on this machine. */
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/mempolicy.h>

#include "runtime/memory/fixture.h"

#define OPTIONS(...)                                                                               \
  (&(cpudev_memory_options){.struct_size = sizeof(cpudev_memory_options), __VA_ARGS__})

static char *allocate(size_t size, const cpudev_memory_options *options) {
  void *pointer = NULL;
  assert_ok(cpudev_memory_allocate(memory_device(), size, options, &pointer));
  return pointer;
}

static size_t size_fact(const void *pointer, cpudev_memory_info query) {
  size_t value = 0;
  assert_ok(cpudev_memory_get_info(pointer, query, sizeof value, &value, NULL));
  return value;
}

/* NULL outside every allocation. */
static void *base_of(const void *pointer) {
  void *base = NULL;
  cpudev_memory_get_info(pointer, CPUDEV_MEMORY_INFO_BASE, sizeof base, &base, NULL);
  return base;
}

static void every_alignment_is_met(void **state) {
  (void)state;
  uint32_t least_bits = 0;
  assert_ok(cpudev_device_get_info(memory_device(), CPUDEV_DEVICE_INFO_MEM_BASE_ADDR_ALIGN,
                                   sizeof least_bits, &least_bits, NULL));
  uint64_t seed = 1;
  for (size_t alignment = 0; alignment <= 16 << 20; alignment = alignment ? alignment * 2 : 1) {
    const size_t size = 1 + next_random(&seed) % 20000;
    char *memory = allocate(size, OPTIONS(.alignment = alignment));
    const size_t given = size_fact(memory, CPUDEV_MEMORY_INFO_ALIGNMENT);
    assert_true(given >= alignment && given >= least_bits / 8);
    assert_int_equal((uintptr_t)memory % given, 0);
    memset(memory, 1, size);
    assert_ok(cpudev_memory_free(memory));
  }
}

static void a_pointer_finds_its_own_allocation(void **state) {
  (void)state;
  enum { COUNT = 500 };
  char *blocks[COUNT];
  for (size_t i = 0; i < COUNT; ++i) {
    blocks[i] = allocate(1 + i * 7, NULL);
  }
  for (size_t i = 0; i < COUNT; i += 2) {
    assert_ok(cpudev_memory_free(blocks[i]));
  }
  for (size_t i = 0; i < COUNT; ++i) {
    char *expected = i % 2 != 0 ? blocks[i] : NULL;
    assert_ptr_equal(base_of(blocks[i]), expected);
    assert_ptr_equal(base_of(blocks[i] + i * 7), expected);
    assert_ptr_not_equal(base_of(blocks[i] + i * 7 + 1), blocks[i]);
  }
  for (size_t i = 1; i < COUNT; i += 2) {
    assert_int_equal(size_fact(blocks[i] + i, CPUDEV_MEMORY_INFO_SIZE), 1 + i * 7);
    assert_ok(cpudev_memory_free(blocks[i]));
  }
  size_t size = 0;
  const void *strangers[] = {NULL, &size, at_address(UINTPTR_MAX)};
  for (size_t i = 0; i < COUNT_OF(strangers); ++i) {
    assert_fails(cpudev_memory_get_info(strangers[i], CPUDEV_MEMORY_INFO_SIZE, 0, NULL, &size),
                 CPUDEV_ERROR_NOT_FOUND, "no live allocation");
  }
}

static void memory_outlives_its_device(void **state) {
  (void)state;
  cpudev_device capped;
  void *memory = NULL;
  assert_ok(cpudev_device_create_capped(memory_device(), NULL, &capped));
  assert_ok(cpudev_memory_allocate(capped, 100, NULL, &memory));
  assert_ok(cpudev_device_release(capped));
  cpudev_device owner;
  assert_ok(cpudev_memory_get_info(memory, CPUDEV_MEMORY_INFO_DEVICE, sizeof owner, &owner, NULL));
  assert_true(owner.id == capped.id);
  memset(memory, 1, 100);
  assert_ok(cpudev_memory_free(memory));
  assert_fails(cpudev_memory_allocate(capped, 1, NULL, &memory), CPUDEV_ERROR_INVALID_HANDLE, "");
}

static void bad_requests_are_refused(void **state) {
  (void)state;
  const struct {
    size_t size;
    const cpudev_memory_options *options;
    cpudev_status status;
    const char *text;
  } cases[] = {
      {0, NULL, CPUDEV_ERROR_INVALID_SIZE, "size is 0"},
      {SIZE_MAX, NULL, CPUDEV_ERROR_LIMIT_EXCEEDED, "bytes in an allocation"},
      {1, OPTIONS(.alignment = 48), CPUDEV_ERROR_INVALID_VALUE, "48"},
      {1, OPTIONS(.flags = 6), CPUDEV_ERROR_INVALID_ENUMERATION, "flags"},
      {1, OPTIONS(.placement = 4), CPUDEV_ERROR_INVALID_ENUMERATION, "placement"},
      {1, OPTIONS(.numa_node = 1), CPUDEV_ERROR_INVALID_VALUE, "CPUDEV_PLACEMENT_NODE"},
      {1, OPTIONS(.placement = CPUDEV_PLACEMENT_NODE, .numa_node = UINT32_MAX),
       CPUDEV_ERROR_INVALID_VALUE, "may use"},
      {1, OPTIONS(.reserved_page_size = 12345), CPUDEV_ERROR_UNSUPPORTED_FEATURE, "12345"},
#if SIZE_MAX > UINT32_MAX
      {1, OPTIONS(.alignment = SIZE_MAX / 2 + 1), CPUDEV_ERROR_OUT_OF_MEMORY, "aligned to"},
#endif
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    void *memory = &memory;
    assert_fails(cpudev_memory_allocate(memory_device(), cases[i].size, cases[i].options, &memory),
                 cases[i].status, cases[i].text);
    assert_ptr_equal(memory, &memory);
  }
  assert_fails(cpudev_memory_allocate(memory_device(), 1, NULL, NULL),
               CPUDEV_ERROR_INVALID_NULL_POINTER, "pointer");
}

static void bad_frees_and_queries_are_refused(void **state) {
  (void)state;
  char *memory = allocate(100, NULL);
  size_t size = 1;
  assert_ok(cpudev_memory_get_info(memory, CPUDEV_MEMORY_INFO_NUMA_NODES, 0, NULL, &size));
  assert_int_equal(size, 0);
  assert_fails(cpudev_memory_get_info(memory, 0, 0, NULL, &size), CPUDEV_ERROR_INVALID_ENUMERATION,
               "0");
  assert_fails(cpudev_memory_get_info(memory, 9, 0, NULL, &size), CPUDEV_ERROR_INVALID_ENUMERATION,
               "9");
  assert_fails(cpudev_memory_free(memory + 40), CPUDEV_ERROR_INVALID_VALUE, "40 bytes into");
  assert_fails(cpudev_memory_free(&size), CPUDEV_ERROR_NOT_FOUND, "did not come from");
  assert_ok(cpudev_memory_free(NULL));
  assert_ok(cpudev_memory_free(memory));
  assert_fails(cpudev_memory_free(memory), CPUDEV_ERROR_NOT_FOUND, "freed already");
}

/* Whether the kernel lists `flag` for the mapping that holds `pointer`. */
static bool mapping_has_flag(const void *pointer, const char *flag) {
  FILE *maps = fopen("/proc/self/smaps", "r");
  if (maps == NULL) {
    skip();
    return false;
  }
  bool is_inside = false;
  bool found = false;
  char line[512];
  while (fgets(line, sizeof line, maps) != NULL) {
    char *rest = NULL;
    const uintptr_t start = strtoul(line, &rest, 16);
    if (*rest == '-') {
      is_inside = start <= (uintptr_t)pointer && (uintptr_t)pointer < strtoul(rest + 1, NULL, 16);
    }
    found |= is_inside && strncmp(line, "VmFlags:", 8) == 0 && strstr(line, flag) != NULL;
  }
  fclose(maps);
  return found;
}

/* False where the kernel has no such pages, or an emulator keeps the advice from it. */
static bool huge_page_advice_shows(void) {
  const size_t size = 1 << 20;
  void *probe = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const bool shows = madvise(probe, size, MADV_HUGEPAGE) == 0 && mapping_has_flag(probe, " hg");
  munmap(probe, size);
  return shows;
}

static void transparent_huge_pages_are_asked_for(void **state) {
  (void)state;
  const size_t size = (3 << 20) + 1;
  char *memory = allocate(size, OPTIONS(.flags = CPUDEV_MEMORY_HUGE_PAGES));
  memset(memory, 1, size);
  const size_t alignment = size_fact(memory, CPUDEV_MEMORY_INFO_ALIGNMENT);
  assert_int_equal((uintptr_t)memory % alignment, 0);
  const bool is_advised = mapping_has_flag(memory + size - 1, " hg");
  assert_ok(cpudev_memory_free(memory));
  if (!huge_page_advice_shows()) {
    skip();
  }
  assert_true(is_advised);
  assert_true(alignment > (size_t)sysconf(_SC_PAGESIZE));
}

static void reserved_pages_come_or_are_refused(void **state) {
  (void)state;
  uint64_t sizes[16] = {0};
  assert_ok(cpudev_device_get_info(memory_device(), CPUDEV_DEVICE_INFO_HUGE_PAGE_SIZES,
                                   sizeof sizes, sizes, NULL));
  if (sizes[0] == 0) {
    skip();
  }
  const size_t page = (size_t)sizes[0];
  void *memory = NULL;
  const cpudev_status status = cpudev_memory_allocate(
      memory_device(), page + 1,
      OPTIONS(.reserved_page_size = page, .placement = CPUDEV_PLACEMENT_LOCAL), &memory);
  if (status != CPUDEV_SUCCESS) {
    assert_fails(status, CPUDEV_ERROR_OUT_OF_MEMORY, "too few reserved pages");
    skip();
  }
  memset(memory, 1, page + 1);
  assert_true(mapping_has_flag(memory, " ht"));
  assert_int_equal(size_fact(memory, CPUDEV_MEMORY_INFO_RESERVED_PAGE_SIZE), page);
  assert_ok(cpudev_memory_free(memory));
  assert_false(mapping_has_flag(memory, " ht"));
}

static void the_kernel_gets_the_placement(void **state) {
  (void)state;
  const int modes[] = {[CPUDEV_PLACEMENT_LOCAL] = MPOL_BIND,
                       [CPUDEV_PLACEMENT_INTERLEAVED] = MPOL_INTERLEAVE,
                       [CPUDEV_PLACEMENT_NODE] = MPOL_BIND};
  int mode = 0;
  if (syscall(SYS_get_mempolicy, &mode, NULL, 0UL, NULL, 0UL) != 0) {
    skip();
  }
  static cpudev_numa_node nodes[1024];
  assert_ok(cpudev_device_get_info(memory_device(), CPUDEV_DEVICE_INFO_NUMA_NODES, sizeof nodes,
                                   nodes, NULL));
  for (uint32_t placement = CPUDEV_PLACEMENT_LOCAL; placement < COUNT_OF(modes); ++placement) {
    const uint32_t node = placement == CPUDEV_PLACEMENT_NODE ? nodes[0].os_index : 0;
    char *memory = allocate(100000, OPTIONS(.placement = placement, .numa_node = node));
    assert_int_equal(
        syscall(SYS_get_mempolicy, &mode, NULL, 0UL, memory + 99999, (unsigned long)MPOL_F_ADDR),
        0);
    assert_int_equal(mode, modes[placement]);
    assert_ok(cpudev_memory_free(memory));
  }
}

static void free_user(void *user, cpudev_status status, const char *message) {
  (void)status;
  (void)message;
  cpudev_memory_free(user);
}

static void a_callback_frees_after_the_last_use(void **state) {
  (void)state;
  const size_t size = 1 << 20;
  char *memory = allocate(size, NULL);
  const cpudev_queue queue = memory_queue((cpudev_graph){0});
  cpudev_event gate;
  cpudev_event filled;
  assert_ok(cpudev_user_event_create(&gate));
  assert_ok(cpudev_queue_fill(queue, memory, "x", 1, size, 1, &gate, &filled));
  assert_ok(cpudev_event_on_complete(filled, free_user, memory, NULL));
  assert_ptr_equal(base_of(memory), memory);
  assert_ok(cpudev_user_event_signal(gate, CPUDEV_SUCCESS, NULL));
  assert_ok(cpudev_event_wait(filled));
  assert_null(base_of(memory));
  assert_ok(cpudev_event_release(gate));
  assert_ok(cpudev_event_release(filled));
  assert_ok(cpudev_queue_release(queue));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_alignment_is_met),
      cmocka_unit_test(a_pointer_finds_its_own_allocation),
      cmocka_unit_test(memory_outlives_its_device),
      cmocka_unit_test(bad_requests_are_refused),
      cmocka_unit_test(bad_frees_and_queries_are_refused),
      cmocka_unit_test(transparent_huge_pages_are_asked_for),
      cmocka_unit_test(reserved_pages_come_or_are_refused),
      cmocka_unit_test(the_kernel_gets_the_placement),
      cmocka_unit_test(a_callback_frees_after_the_last_use),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
