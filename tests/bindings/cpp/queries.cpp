// The typed query layer, handles and errors.
#include "bindings/cpp/expect.hpp"

using namespace cpudev;

namespace {

template <class Tag, class Result>
constexpr bool gives = std::is_same_v<decltype(device().get_info<Tag>()), Result>;
static_assert(gives<info::max_compute_units, std::uint32_t>);
static_assert(gives<info::available, bool>);
static_assert(gives<info::name, std::string>);
static_assert(gives<info::platform, platform>);
static_assert(gives<info::parent_device, device>);
static_assert(gives<info::sub_group_sizes, std::vector<std::size_t>>);
static_assert(gives<info::max_work_item_sizes<2>, range<2>>);

// The binding uses the C structs themselves, but for three records whose enumerations it types.
#define SAME(type, field)                                                                          \
  static_assert(offsetof(type, field) == offsetof(cpudev_##type, field) &&                         \
                sizeof(type) == sizeof(cpudev_##type))
SAME(cache, level);
SAME(cache, kind);
SAME(cache, size);
SAME(cache, line_size);
SAME(cache, ways);
SAME(cache, cpu_count);
SAME(cache, first_cpu);
SAME(partition_property, scheme);
SAME(partition_property, value);
SAME(matrix_combination, max_m);
SAME(matrix_combination, max_n);
SAME(matrix_combination, max_k);
SAME(matrix_combination, m);
SAME(matrix_combination, n);
SAME(matrix_combination, k);
SAME(matrix_combination, a_type);
SAME(matrix_combination, b_type);
SAME(matrix_combination, c_type);
SAME(matrix_combination, d_type);

template <class T> constexpr bool is_list = false;
template <class T> constexpr bool is_list<std::vector<T>> = true;
template <class T, std::size_t N> constexpr bool is_list<std::array<T, N>> = true;

/// The bytes in one of the values that a `T` is read from.
template <class T> constexpr std::size_t value_size() {
  if constexpr (is_list<T> || std::is_same_v<T, std::string>) {
    return sizeof(typename T::value_type);
  } else {
    return sizeof(typename detail::answer<T>::element);
  }
}

std::int32_t idle(const cpudev_kernel_state *, std::uint64_t, std::uint64_t) { return 0; }

void take_float(std::size_t, float) {}

template <class Tag> void ask() {
  using object = typename Tag::object_type;
  static const cpudev_kernel_desc desc{sizeof desc, 0, "idle", idle, nullptr, nullptr, 0, 0,
                                       {},          0, 0,      0,    0,       0,       0, 0};
  static const cpudev_kernel_desc *const kernels[]{&desc};
  static const cpudev_library table{
      sizeof table, CPUDEV_FORMAT_VERSION, 1, 0, "native_cpu", kernels, nullptr};
  if constexpr (std::is_same_v<object, device>) {
    default_device().get_info<Tag>();
  } else if constexpr (std::is_same_v<object, platform>) {
    platform().get_info<Tag>();
  } else if constexpr (std::is_same_v<object, program>) {
    program::load(default_device(), {binary::linked(table)}).get_info<Tag>();
  } else if constexpr (std::is_same_v<object, build>) {
    build_request request;
    request.source = "";
    request.options = "--unknown";
    build(default_device(), request).get_info<Tag>();
  } else if constexpr (std::is_same_v<object, kernel>) {
    kernel(desc).get_info<Tag>();
  } else if constexpr (std::is_same_v<object, detail::parameter>) {
    make_kernel(take_float).get_parameter_info<Tag>(0);
  } else {
    get_memory_info<Tag>(buffer<float>(default_device(), 1).data());
  }
}

struct tag_entry {
  const char *space;
  const char *name;
  std::uint32_t id;
  std::size_t size;
  bool is_list;
  bool is_bool;
  void (*ask)();
};

template <class Tag> constexpr tag_entry describe(const char *space, const char *name) {
  using raw = typename Tag::conversion::template raw<typename Tag::return_type>;
  return {space,   name, Tag::id, value_size<raw>(), is_list<raw>, std::is_same_v<raw, bool>,
          ask<Tag>};
}

#define TAG(space, name) describe<space::name>(#space, #name),
constexpr tag_entry tags[]{
#include "tags.inc"
};

void compare_with_table(const char *space, const std::vector<cpudev_query> &queries) {
  assert_false(queries.empty());
  for (const cpudev_query &query : queries) {
    bool found = false;
    for (const tag_entry &tag : tags) {
      if (std::strcmp(tag.space, space) != 0) {
        continue;
      }
      if (tag.id == query.id) {
        found = true;
        if (tag.size != query.type->size ||
            tag.is_list != ((query.flags & CPUDEV_QUERY_LIST) != 0) ||
            tag.is_bool != (query.type->kind == CPUDEV_VALUE_BOOL)) {
          fail_msg("%s::%s does not read %s", space, tag.name, query.type->name);
        }
      } else if (strcasecmp(tag.name, query.name) == 0) {
        fail_msg("%s::%s asks another query", space, tag.name);
      }
    }
    if (!found) {
      fail_msg("%s has no tag", query.name);
    }
  }
}

void every_listed_query_has_a_tag_of_its_type(void **) {
  compare_with_table("info", device::queries());
  compare_with_table("platform_info", platform::queries());
}

void every_tag_answers_or_says_why_not(void **) {
  for (const tag_entry &tag : tags) {
    try {
      tag.ask();
    } catch (const feature_not_supported &) {
      assert_throws(unsupported_enumeration, "", default_device().get_raw_info(tag.id));
    } catch (const error &failure) {
      if (failure.status() != status::invalid_operation ||
          (tag.id != info::parent_device::id && tag.id != info::composite_device::id)) {
        fail_msg("%s::%s: %s", tag.space, tag.name, failure.what());
      }
    }
  }
}

/// Stands in for a `get_info` call that gives these values, whatever is asked.
template <class Tag, class T> auto given(const std::vector<T> &values) {
  return detail::ask<Tag>([&](std::uint32_t, std::size_t size, void *value, std::size_t *size_ret) {
    *size_ret = values.size() * sizeof(T);
    if (value != nullptr) {
      assert_true(size != 0 && size >= *size_ret);
      std::memcpy(value, values.data(), *size_ret);
    }
    return CPUDEV_SUCCESS;
  });
}

template <class Tag> auto given(std::string_view text) {
  return given<Tag>(std::vector(text.begin(), text.end()));
}

using words = std::vector<std::uint32_t>;
using sizes = std::vector<std::size_t>;
using strings = std::vector<std::string>;

void flags_become_lists_and_truths(void **) {
  assert_true((given<info::atomic_memory_scope_capabilities>(words{20}) ==
               std::vector{memory_scope::work_group, memory_scope::system}));
  assert_true(given<info::half_fp_config>(words{0}).empty());
  assert_true(given<info::queue_profiling>(words{CPUDEV_QUEUE_PROFILING}));
  assert_false(given<info::queue_profiling>(words{CPUDEV_QUEUE_OUT_OF_ORDER}));
  assert_false(given<info::usm_host_allocations>(words{CPUDEV_USM_ATOMIC_ACCESS}));
  assert_true(given<info::usm_restricted_shared_allocations>(words{CPUDEV_USM_ATOMIC_ACCESS}));
  assert_false(given<info::usm_restricted_shared_allocations>(words{CPUDEV_USM_CONCURRENT_ACCESS}));
}

void text_is_split_without_empty_pieces(void **) {
  assert_true((given<info::extensions>(" a  bc ") == strings{"a", "bc"}));
  assert_true((given<info::built_in_kernels>("a b;;c") == strings{"a b", "c"}));
  assert_true(given<info::built_in_kernel_ids>("").empty());
}

void typed_ranges_put_the_fastest_axis_last(void **) {
  assert_true((given<info::max_work_item_sizes<1>>(sizes{1, 2, 3}) == range{1}));
  assert_true((given<info::max_work_item_sizes<2>>(sizes{1, 2, 3}) == range{2, 1}));
  assert_true((given<info::max_work_groups<3>>(sizes{SIZE_MAX, 2, 3}) == range{3, 2, INT_MAX}));
  assert_int_equal(given<info::max_global_work_groups>(sizes{SIZE_MAX}), INT_MAX);
}

void odd_answers_are_not_trusted(void **) {
  assert_throws(invalid_size, "gave 4 bytes, not 8", given<info::global_mem_size>(words{1}));
  assert_throws(invalid_size, "not a multiple", given<info::huge_page_sizes>(words{1, 2, 3}));
  assert_true(given<info::name>("no end") == "no end");
  assert_true(given<info::sub_group_sizes>(words{}).empty());
  assert_true(given<info::supported_partitions>(words{99, 1}) ==
              std::vector{partition_scheme::equally});
}

void progress_lists_the_weaker_guarantees(void **) {
  const device cpu = default_device();
  assert_true((cpu.get_info<info::work_group_progress_in_root>() ==
               std::vector{progress::parallel, progress::weakly_parallel}));
  assert_true(cpu.get_info<info::work_item_progress_in_sub_group>() ==
              std::vector{progress::weakly_parallel});
}

void aspects_follow_their_queries(void **) {
  const device cpu = default_device();
  assert_true(cpu.has(aspect::fp64));
  assert_false(cpu.has(aspect::image) || cpu.has(aspect::uuid) || cpu.has(aspect::gpu_eu_count));
  assert_int_equal(cpu.has(aspect::device_id), cpu.try_get_info<info::device_id>().has_value());
  assert_int_equal(cpu.has(aspect::fp16), !cpu.get_info<info::half_fp_config>().empty());
  assert_false(cpu.try_get_info<info::pci_address>().has_value());
  assert_true(cpu.get_info<info::component_devices>().empty());
  assert_throws(invalid_operation, "no parent", cpu.get_info<info::parent_device>());
  // A failure is never taken for a no.
  assert_throws(invalid_null_handle, "", device().has(aspect::uuid));
  assert_throws(invalid_null_handle, "", device().get_info<info::usm_host_allocations>());
  assert_throws(invalid_null_handle, "", device().get_info<info::supports_fusion>());
}

void short_ways_agree_with_queries(void **) {
  const device cpu = default_device();
  assert_int_equal(version(), CPUDEV_VERSION);
  assert_int_equal(trace_enabled(), cpudev_trace_enabled());
  trace_flush();
  assert_true(platform().get_devices() == std::vector{cpu});
  assert_true(platform().get_devices(device_type::gpu).empty());
  assert_true(cpu.get_info<info::platform>() == platform());
  assert_int_equal(cpu.cache_line_size(), cpu.get_info<info::global_mem_cacheline_size>());
  assert_int_equal(cpu.clock_frequency(), cpu.get_info<info::max_clock_frequency>());
  assert_int_equal(cpu.vector_width(element_type::f32),
                   cpu.get_info<info::native_vector_width_float>());
  if (const auto bytes = cpu.try_get_info<info::global_mem_cache_size>()) {
    assert_int_equal(cpu.cache_size(), *bytes);
  }
  assert_int_equal(platform().get_raw_info(CPUDEV_PLATFORM_INFO_NAME).size(),
                   platform().get_info<platform_info::name>().size() + 1);
  const native_kind kind = native_kind::hwloc_cpuset;
  assert_true(platform().make_device(kind, cpu.native_handle(kind)) == cpu);
}

void targets_are_ranked(void **) {
  const device cpu = default_device();
  assert_int_equal(select_binary(cpu, {"spir64", "native_cpu"}), 1);
  assert_throws(invalid_size, "", select_binary(cpu, {}));
  assert_true(can_run(cpu, cpu.get_info<info::target>()) && !can_run(cpu, "spir64"));
  assert_throws(unsupported_target, "spir64", require_target(cpu, "spir64"));
  assert_true(canonical_target("AMD64") == "x86-64");
  assert_throws(invalid_null_handle, "", enable_amx(device()));
}

void handles_count_their_references(void **) {
  device first = default_device().capped({1, std::chrono::microseconds(0)});
  assert_int_equal(first.get_info<info::max_compute_units>(), 1);
  assert_int_equal(first.get_info<info::spin_time>(), 0);
  assert_true(first.get_info<info::parent_device>() == default_device());
  const cpudev_device raw = first.get();
  device second = first;
  assert_int_equal(first.get_info<info::reference_count>(), 2);
  second = std::move(first);
  assert_int_equal(second.get_info<info::reference_count>(), 1);
  second.reset();
  assert_throws(invalid_handle, "", device(retain, raw));
  assert_throws(invalid_value, "-1", default_device().capped({0, std::chrono::microseconds(-1)}));
}

void parts_say_how_they_were_made(void **) {
  const device cpu = default_device();
  assert_true(cpu.get_info<info::partition_type_property>() == partition_scheme::no_partition);
  assert_throws(invalid_value, "", cpu.partition_by_counts({}));
  assert_throws(invalid_device_partition_count, "", cpu.partition_by_counts({1U << 20}));
  assert_throws(invalid_null_handle, "", device().partition_by(affinity_domain::numa));
  assert_throws(invalid_null_handle, "", device().partition_by_core_kind());
  const words by_cache{CPUDEV_PARTITION_BY_AFFINITY_DOMAIN, CPUDEV_AFFINITY_DOMAIN_L2_CACHE};
  assert_true(given<info::partition_type_affinity_domain>(by_cache) == affinity_domain::l2_cache);
  const std::uint32_t most = cpu.get_info<info::partition_max_sub_devices>();
  if (most < 2) {
    skip();
  }
  const std::vector<device> parts = cpu.partition_equally(1);
  assert_int_equal(parts.size(), most);
  assert_true(parts[1].get_info<info::partition_type_property>() == partition_scheme::equally);
  assert_true(parts[1].get_info<info::partition_type_affinity_domain>() ==
              affinity_domain::not_applicable);
}

void errors_carry_status_and_message(void **) {
  const error failure(status::not_found, "it is gone");
  assert_string_equal(failure.what(), "CPUDEV_ERROR_NOT_FOUND: it is gone");
  assert_string_equal(failure.message(), "it is gone");
}

} // namespace

int main() {
  setenv("CPUDEV_CC", "/bin/false", 1); // It has only to be there.
  const CMUnitTest tests[]{
      cmocka_unit_test(every_listed_query_has_a_tag_of_its_type),
      cmocka_unit_test(every_tag_answers_or_says_why_not),
      cmocka_unit_test(flags_become_lists_and_truths),
      cmocka_unit_test(text_is_split_without_empty_pieces),
      cmocka_unit_test(typed_ranges_put_the_fastest_axis_last),
      cmocka_unit_test(odd_answers_are_not_trusted),
      cmocka_unit_test(progress_lists_the_weaker_guarantees),
      cmocka_unit_test(aspects_follow_their_queries),
      cmocka_unit_test(short_ways_agree_with_queries),
      cmocka_unit_test(targets_are_ranked),
      cmocka_unit_test(handles_count_their_references),
      cmocka_unit_test(parts_say_how_they_were_made),
      cmocka_unit_test(errors_carry_status_and_message),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
