// Programs, kernels and their arguments.
#include <fstream>
#include <iterator>

#include <sys/stat.h>

#include "bindings/cpp/expect.hpp"

CPUDEV_DECLARE_VARIANTS(cpp_linked);

using namespace cpudev;

struct pair {
  std::int32_t first;
  std::int32_t second;
};

using two_pairs = pair[2];

CPUDEV_KERNEL(take_pairs, (const pair *, pairs), (two_pairs *, rows),
              (struct undefined *, opaque)) {
  (void)pairs, (void)rows, (void)opaque;
}

namespace {

kernel linked(const char *name) {
  return program::load_linked(default_device(), cpp_linked_variants).get_kernel(name);
}

void programs_load_in_every_way(void **) {
  const device cpu = default_device();
  const std::string path = program::load_variants(cpu, STEM).get_info<program_info::path>();
  std::ifstream file(path, std::ios::binary);
  const std::vector<char> image{std::istreambuf_iterator<char>(file), {}};
  const binary in_memory = binary::memory(image.data(), image.size());
  for (const program &library :
       {program::load_file(cpu, path), program::load_memory(cpu, image.data(), image.size()),
        program::load(cpu,
                      {binary::file(path), in_memory, binary::linked(*cpp_linked_variants[0])})}) {
    assert_true((library.get_info<program_info::kernel_names>() ==
                 std::vector<std::string>{"saxpy", "mixed"}));
    assert_true(library.get_info<program_info::target>() == in_memory.target());
    const float x[]{1, 2};
    float y[]{10, 20};
    cpu.launch(library.get_kernel("saxpy"), 2, 3.0F, x, y);
    assert_true(y[0] == 13 && y[1] == 26);
    assert_throws(not_found, "saxpy", library.get_kernel("daxpy"));
    assert_throws(not_found, "count", library.get_variable("count"));
  }
  assert_throws(not_found, "absent", program::load_file(cpu, STEM ".absent"));
  assert_throws(invalid_size, "", program::load(cpu, {}));
}

/// In place of the compiler, a script that runs its source as another.
void stand_in_for_the_compiler() {
  std::ofstream(STEM "-cc") << "#!/bin/sh\nverdict=0\n. /proc/self/fd/0\necho $verdict >$2\n";
  chmod(STEM "-cc", S_IRWXU);
  setenv("CPUDEV_CC", STEM "-cc", 1);
  setenv("CPUDEV_CACHE_DIR", STEM "-cache", 1);
}

void sources_are_built_and_objects_linked(void **) {
  const device cpu = default_device();
  platform().clear_build_cache();
  build_request request;
  request.kind = build_kind::object;
  request.source = "printf %s \"$5 $9 \"; xargs -0 <${12}; printf object >$4";
  request.options = "-D N";
  request.headers = {{"a.h", "text"}};
  const build object(cpu, request);
  assert_true(object.get_info<build_info::log>() == "-c -DN a.h 4 text\n");
  assert_true(build(cpu, request).get_info<build_info::is_cached>());

  request.kind = build_kind::on_demand;
  request.source = "echo \"$@\"";
  assert_true(build(cpu, request).get_info<build_info::log>().find("--manifest") !=
              std::string::npos);

  const std::string path = program::load_variants(cpu, STEM).get_info<program_info::path>();
  request = {};
  request.source = "tail -c 6 ${12}; cat \"" + path + "\" >$4";
  request.objects = {object.get_info<build_info::output>()};
  const program whole = program::load_build(cpu, build(cpu, request));
  assert_true(whole.get_info<program_info::build_log>() == "object");
  assert_true(whole.get_kernel("saxpy").get_info<kernel_info::name>() == "saxpy");
  assert_throws(build_failed, "oops", program::from_source(cpu, "echo oops; verdict=1"));
  assert_true(build::parse_options("-cl-std=CL3.0 -create-library") ==
              (std::vector{build_flag::partial_groups, build_flag::create_library}));
  assert_throws(invalid_build_options, "-x", program::from_source(cpu, "", "-x"));
  assert_throws(invalid_value, "NUL", program::from_source(cpu, std::string(1, '\0')));

  // A header, a memory model, and an integer with the SpecId 7.
  const std::uint32_t words[]{0x07230203, 0x10000, 0,       3, 0,  0x3000e, 2,       2, 0x40047, 2,
                              1,          7,       0x40015, 1, 32, 0,       0x40032, 1, 2,       5};
  const auto *bytes = reinterpret_cast<const std::byte *>(words);
  std::vector<std::byte> spirv(bytes, bytes + sizeof words);
  check_spirv(spirv);
  assert_throws(invalid_size, "4 bytes", set_spirv_constant(spirv, 7, true));
  set_spirv_constant(spirv, 7, 9);
  assert_true(spirv[sizeof words - 4] == std::byte{9});
  spirv.pop_back();
  assert_throws(invalid_binary, "truncated", program::from_spirv(cpu, spirv));
}

void wrong_arguments_name_the_parameter(void **) {
  const device cpu = default_device();
  const kernel saxpy = linked("saxpy");
  float y[1]{};
  const float x[1]{};
  int whole[1]{};
  assert_throws(invalid_arguments, "parameter 2 'y' is missing", cpu.launch(saxpy, 1, 1.0F, x));
  assert_throws(invalid_arguments, "given 4: the last is parameter 2 'y'",
                cpu.launch(saxpy, 1, 1.0F, x, y, 1));
  assert_throws(invalid_arguments, "takes float for parameter 0 'a', and was given double",
                cpu.launch(saxpy, 1, 1.0, x, y));
  assert_throws(invalid_arguments, "'a', and was given int32_t", cpu.launch(saxpy, 1, 1, x, y));
  assert_throws(invalid_arguments, "'x', and was given a pointer to int32_t",
                cpu.launch(saxpy, 1, 1.0F, whole, y));
  assert_throws(invalid_arguments, "'y', and was given a pointer to const float",
                cpu.launch(saxpy, 1, 1.0F, x, x));
  assert_throws(invalid_arguments, "'y', and was given uint",
                cpu.launch(saxpy, 1, 1.0F, x, std::uintptr_t{8}));
  assert_throws(invalid_arguments, "'y', and was given local",
                cpu.launch(saxpy, 1, 1.0F, x, local<float>(1)));
  assert_throws(invalid_arguments, "'x', and was given a null buffer",
                queue(cpu).launch(saxpy, 1, 1.0F, buffer<float>(), y));
  assert_throws(invalid_null_handle, "kernel", cpu.launch(kernel(), 1));
  cpu.launch(saxpy, 0, 1.0F, nullptr, static_cast<void *>(y));
}

void structs_enums_and_local_memory_are_passed(void **) {
  enum class amount : std::uint32_t { three = 3 };
  const device cpu = default_device();
  const kernel mixed = linked("mixed");
  const range items = mixed.get_info<kernel_info::required_group_size<2>>();
  assert_true((items == range{2, 4}));
  std::int32_t sum = 0;
  cpu.launch(mixed, items, pair{1, 2}, amount::three, local<std::int32_t>(1), &sum);
  assert_int_equal(sum, 6);
  assert_throws(invalid_arguments,
                "struct pair (8 bytes) for parameter 0 'both', and was given a value of 12 bytes",
                cpu.launch(mixed, items, std::array<int, 3>{}, 3U, local<>(4), &sum));
  assert_throws(invalid_arguments, "'both', and was given double",
                cpu.launch(mixed, items, 1.0, 3U, local<>(4), &sum));
  assert_throws(invalid_arguments, "'scratch'", cpu.launch(mixed, items, pair{}, 3U, &sum, &sum));
  assert_throws(invalid_size, "overflow",
                cpu.launch(mixed, items, pair{}, 3U, local<std::int32_t>(SIZE_MAX / 2), &sum));
}

void a_queued_launch_keeps_its_buffers(void **) {
  const device cpu = default_device();
  const queue work(cpu);
  const user_event gate = user_event::create();
  buffer<float> x(cpu, 1000);
  const buffer<float> y(cpu, 1000);
  const float *data = x.data();
  cpu.fill(x.data(), 2, x.size());
  cpu.fill(y.data(), 1, y.size());
  const event done = work.after(gate).launch(linked("saxpy"), x.size(), 3.0F, x, y);
  x = {};
  assert_true(get_memory_info<memory_info::base>(data) == data);
  gate.signal();
  done.wait();
  assert_int_equal(std::count(y.begin(), y.end(), 7.0F), 1000);
  assert_throws(not_found, "", get_memory_info<memory_info::base>(data));
}

void a_lambda_declares_its_parameters(void **) {
  const auto token = std::make_shared<int>(100);
  kernel add = make_kernel([token](std::size_t i, char small, double large, const pair &both,
                                   double *out) { out[i] = *token + small + large + both.second; },
                           {"add", {"small", "large", "both", "out"}});
  assert_int_equal(add.get_parameter_info<parameter_info::offset>(1), alignof(double));
  double out[3]{};
  const device cpu = default_device();
  cpu.launch(add, {range{2}, {}, id{1}}, char{1}, 0.5, pair{0, 20}, out);
  assert_true(out[0] == 0 && out[1] == 121.5 && out[2] == 121.5);
  assert_throws(invalid_arguments, "kernel 'add' takes double for parameter 1 'large'",
                cpu.launch(add, 1, char{1}, 0.5F, pair{}, out));
  assert_throws(kernel_failed, "the launch's is 2",
                cpu.launch(add, range{1, 1}, char{1}, 0.5, pair{}, out));
  add.reset();
  assert_int_equal(token.use_count(), 1);
  assert_throws(invalid_value, "parameter_names", make_kernel([](id<1>) {}, {"none", {"extra"}}));
}

void the_last_axis_varies_fastest(void **) {
  int cells[3][5][7]{};
  const kernel mark = make_kernel([&](id<3> at) { ++cells[at[0]][at[1]][at[2]]; });
  default_device().launch(mark, {range{3, 5, 7}, range{2, 2, 4}});
  for (int i = 0; i < 3 * 5 * 7; ++i) {
    assert_int_equal(cells[i / 35][i / 7 % 5][i % 7], 1);
  }
}

void groups_share_local_memory(void **) {
  kernel_options options;
  options.required_group_size = {1, 4};
  const kernel reverse = make_kernel(
      [](const group<2> &tile, int *values, local_ptr<int> scratch) {
        const std::uint64_t first = tile.index()[1] * 4;
        const std::uint64_t last = tile.first()[1] + tile.size()[1] - 1;
        if (tile.cancelled() || tile.state().local_memory_size != 16) {
          throw std::logic_error("the state is wrong");
        }
        tile.for_each_item([&](id<2> at) { scratch[at[1] - first] = values[at[1]]; });
        tile.for_each_item([&](id<2> at) { values[at[1]] = scratch[last - at[1]]; });
      },
      options);
  std::vector values{0, 1, 2, 3, 4, 5};
  default_device().launch(reverse, nd_range(range{1, 6}).with_local_memory(16), values.data(),
                          local<int>(4));
  assert_true((values == std::vector{3, 2, 1, 0, 5, 4}));
  assert_throws(kernel_failed, "the state is wrong",
                default_device().launch(reverse, range{1, 6}, values.data(), local<int>(4)));
}

/// A kernel that declares one pointer as cpudev-cc or Rust would, and does nothing.
kernel taking_vectors(std::uint32_t kind, std::uint32_t space, std::uint32_t scalar,
                      std::uint32_t lanes, const char *type) {
  const std::uint32_t size = kind == CPUDEV_PARAMETER_LOCAL ? 8 : sizeof(void *);
  const cpudev_parameter record{sizeof record, kind, 0,   size, scalar, lanes,
                                space,         0,    "v", type, 0};
  cpudev_kernel_desc desc{};
  desc.struct_size = sizeof desc;
  desc.parameter_count = 1;
  desc.parameters = &record;
  desc.entry = [](const cpudev_kernel_state *, std::uint64_t, std::uint64_t) { return 0; };
  return kernel(desc);
}

void elements_must_have_the_size_of_the_kernels(void **) {
  struct point {
    float x, y, z;
  };
  struct opaque;
  const device cpu = default_device();
  float three[4][3]{}, four[4][4]{}, flat[16]{};
  std::array<float, 8> two_vectors[2]{};
  const auto pointer_to = [](std::uint32_t scalar, std::uint32_t lanes, const char *type) {
    return taking_vectors(CPUDEV_PARAMETER_POINTER, 0, scalar, lanes, type);
  };

  for (const std::uint32_t space : {CPUDEV_SPACE_GLOBAL, CPUDEV_SPACE_CONSTANT}) {
    const kernel code =
        taking_vectors(CPUDEV_PARAMETER_POINTER, space, CPUDEV_SCALAR_FLOAT32, 3, "float3*");
    assert_throws(invalid_arguments, "12 bytes and not 16", cpu.launch(code, 1, three));
    assert_throws(invalid_arguments, "12 bytes and not 16",
                  cpu.launch(code, 1, static_cast<point *>(nullptr)));
    assert_throws(invalid_arguments, "8 bytes and not 16",
                  cpu.launch(code, 1, buffer<pair>(cpu, 4)));
    cpu.launch(code, 1, four);
    cpu.launch(code, 1, flat);
    cpu.launch(code, 1, two_vectors);
    cpu.launch(code, 1, static_cast<std::byte *>(nullptr));
    cpu.launch(code, 1, static_cast<opaque *>(nullptr));
    cpu.launch(code, 1, nullptr);
  }

  const kernel tiled =
      taking_vectors(CPUDEV_PARAMETER_LOCAL, 0, CPUDEV_SCALAR_FLOAT32, 3, "float3*");
  assert_throws(invalid_arguments, "12 bytes and not 16", cpu.launch(tiled, 1, local<point>(4)));
  cpu.launch(tiled, 1, local<float[4]>(4));
  cpu.launch(tiled, 1, local<>(64));

  const kernel from_rust = pointer_to(CPUDEV_SCALAR_FLOAT32, 3, "*mut [f32; 3]");
  assert_throws(invalid_arguments, "16 bytes and not 12", cpu.launch(from_rust, 1, four));
  cpu.launch(from_rust, 1, three);

  const kernel halves = pointer_to(CPUDEV_SCALAR_FLOAT16, 1, "half*");
  assert_throws(invalid_arguments, "1 bytes and not 2",
                cpu.launch(halves, 1, static_cast<std::array<char, 1> *>(nullptr)));
  cpu.launch(halves, 1, static_cast<std::array<char, 2> *>(nullptr));
  cpu.launch(pointer_to(CPUDEV_SCALAR_FLOAT32, 1, "float*"), 1, three);
  cpu.launch(pointer_to(CPUDEV_SCALAR_OTHER, 1, "void*"), 1, three);
}

void structs_must_have_the_size_of_the_kernels(void **) {
  struct point {
    float x, y, z;
  };
  struct alignas(16) body {
    float x, y, z;
  };
  struct longer {
    float x, y, z, unused, mass;
  };
  struct half {
    float x, y;
  };
  struct opaque;
  const device cpu = default_device();
  const kernel code = make_kernel([](std::size_t, const body *) {});
  assert_int_equal(code.get_parameter_info<parameter_info::element_size>(0), 16);
  point points[4]{};
  float three[4][3]{}, two[4][2]{}, flat[16]{};
  assert_throws(invalid_arguments, "12 bytes and not 16", cpu.launch(code, 1, points));
  assert_throws(invalid_arguments, "12 bytes and not 16", cpu.launch(code, 1, three));
  assert_throws(invalid_arguments, "8 bytes and not 16", cpu.launch(code, 1, buffer<half>(cpu, 4)));
  assert_throws(invalid_arguments, "20 bytes and not 16",
                cpu.launch(code, 1, buffer<longer>(cpu, 4)));
  cpu.launch(code, 1, buffer<body>(cpu, 4));
  cpu.launch(code, 1, buffer<longer>(cpu, 1));
  cpu.launch(code, 1, static_cast<longer *>(nullptr));
  cpu.launch(code, 1, two);
  cpu.launch(code, 1, flat);
  cpu.launch(code, 1, static_cast<std::array<float, 2> *>(nullptr));
  cpu.launch(code, 1, static_cast<std::byte *>(nullptr));
  cpu.launch(code, 1, static_cast<opaque *>(nullptr));
  cpu.launch(code, 1, nullptr);
  cpu.launch(make_kernel([](std::size_t, opaque *, void *) {}), 1, points, points);

  const kernel declared(take_pairs_kernel);
  assert_int_equal(declared.get_parameter_info<parameter_info::element_size>(0), sizeof(pair));
  assert_int_equal(declared.get_parameter_info<parameter_info::element_size>(1), sizeof(pair));
  assert_int_equal(declared.get_parameter_info<parameter_info::element_size>(2), 0);
}

void flags_are_passed_on(void **) {
  assert_int_equal(nd_range(1).with_flush_to_zero().to_c().flags, CPUDEV_LAUNCH_FLUSH_TO_ZERO);
  assert_int_equal(nd_range(1).with_whole_groups().to_c().flags, CPUDEV_LAUNCH_WHOLE_GROUPS);
}

void extents_stand_for_pointers(void **) {
  const float x[]{1, 2};
  float y[]{10, 20};
  default_device().launch(linked("saxpy"), 2, 3.0F, extent(x, 2), extent(y, 2));
  assert_true(y[0] == 13 && y[1] == 26);
  assert_throws(invalid_arguments, "a pointer to const",
                default_device().launch(linked("saxpy"), 2, 3.0F, x, extent(x, 2)));
  assert_int_equal(extent(x, 2).to_c().flags, CPUDEV_EXTENT_READ_ONLY);
  add_extent(extent(y, 2));
  assert_throws(invalid_value, "overlaps", add_extent(extent(y + 1, 1)));
  remove_extent(y);
  assert_throws(not_found, "no extent", remove_extent(y));
}

} // namespace

int main() {
  stand_in_for_the_compiler();
  const CMUnitTest tests[]{
      cmocka_unit_test(programs_load_in_every_way),
      cmocka_unit_test(sources_are_built_and_objects_linked),
      cmocka_unit_test(wrong_arguments_name_the_parameter),
      cmocka_unit_test(structs_enums_and_local_memory_are_passed),
      cmocka_unit_test(elements_must_have_the_size_of_the_kernels),
      cmocka_unit_test(structs_must_have_the_size_of_the_kernels),
      cmocka_unit_test(a_queued_launch_keeps_its_buffers),
      cmocka_unit_test(a_lambda_declares_its_parameters),
      cmocka_unit_test(the_last_axis_varies_fastest),
      cmocka_unit_test(groups_share_local_memory),
      cmocka_unit_test(flags_are_passed_on),
      cmocka_unit_test(extents_stand_for_pointers),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
