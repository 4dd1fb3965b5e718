// Memory, commands, devices and kernel bundles, and the ways in which a kernel talks to the host.
#include "cases.hpp"

#include <array>
#include <cassert>
#include <cstdio>
#include <filesystem>
#include <numeric>

#include <unistd.h>

namespace experimental = sycl::ext::oneapi::experimental;

struct Filter {
  char shift;
  float weights[3];
  double scale;
  struct {
    short low, high;
  } limits;
};

constexpr sycl::specialization_id<int> repeats_id(3);
constexpr sycl::specialization_id<bool> negates_id(false);
constexpr sycl::specialization_id<double> offset_id(0.5);
constexpr sycl::specialization_id<Filter> filter_id(Filter{1, {1, 2, 3}, 2, {0, 500}});

experimental::device_global<int> launch_count;
static experimental::device_global<float[4], decltype(experimental::properties(
                                                 experimental::device_image_scope))>
    coefficients;

class Linked;
class Scale;

namespace {

void device_queries(sycl::queue &queue) {
  const sycl::device device = queue.get_device();
  using sycl::aspect;
  for (const aspect wanted :
       {aspect::cpu, aspect::fp16, aspect::fp64, aspect::atomic64, aspect::online_compiler,
        aspect::online_linker, aspect::queue_profiling, aspect::usm_device_allocations,
        aspect::usm_host_allocations, aspect::usm_shared_allocations,
        aspect::usm_atomic_host_allocations, aspect::usm_atomic_shared_allocations,
        aspect::usm_system_allocations}) {
    if (!device.has(wanted)) {
      fail(__LINE__, "the device lacks aspect ", static_cast<int>(wanted));
    }
  }
  namespace info = sycl::info::device;
  EXPECT(!device.get_info<info::name>().empty());
  EXPECT(device.get_info<info::max_compute_units>() >= 1);
  EXPECT(device.get_info<info::max_work_item_sizes<3>>()[2] >= 256);
  EXPECT(device.get_info<info::local_mem_size>() >= 32768);
  EXPECT(!device.get_info<info::sub_group_sizes>().empty());
  expect_equal(device.get_info<info::atomic_memory_order_capabilities>().size(), 5U);
  EXPECT(device.get_info<info::atomic_fence_scope_capabilities>().size() >= 4);
}

void buffers(sycl::queue &queue) {
  constexpr size_t count = 10'007;
  std::vector<int> a(count), b(count, 5), c(count);
  std::iota(a.begin(), a.end(), 0);
  {
    sycl::buffer a_buffer(a), b_buffer(b), c_buffer(c);
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor x(a_buffer, handler, sycl::read_only);
      sycl::accessor y(b_buffer, handler, sycl::read_only);
      sycl::accessor sum(c_buffer, handler, sycl::write_only, sycl::no_init);
      handler.parallel_for(count, [=](sycl::id<1> i) { sum[i] = x[i] + y[i]; });
    });
    c_buffer.get_host_access()[0] = 100;
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor sum(c_buffer, handler);
      handler.parallel_for(count, [=](sycl::item<1> item) { sum[item] *= 2; });
    });
  }
  for (size_t i = 0; i < count; ++i) {
    expect_equal(c[i], i == 0 ? 200 : 2 * (a[i] + 5));
  }
}

void ranged_accessors(sycl::queue &queue) {
  sycl::buffer<int, 3> grid(sycl::range(5, 6, 7));
  const sycl::range extent(2, 3, 4);
  const sycl::id origin(1, 2, 3);
  queue.submit([&](sycl::handler &handler) { handler.fill(sycl::accessor(grid, handler), -1); });
  queue.submit([&](sycl::handler &handler) {
    sycl::accessor part(grid, handler, extent, origin);
    handler.parallel_for(extent, [=](sycl::item<3> item) { part[item] = item.get_linear_id(); });
  });
  std::vector<int> copy(extent.size());
  queue
      .submit([&](sycl::handler &handler) {
        handler.copy(sycl::accessor(grid, handler, extent, origin, sycl::read_only), copy.data());
      })
      .wait();
  for (size_t i = 0; i < copy.size(); ++i) {
    expect_equal(copy[i], int(i));
  }
  const sycl::host_accessor all(grid, sycl::read_only);
  expect_equal(std::count(all.begin(), all.end(), -1), 5 * 6 * 7 - 24);
  expect_equal(all[2][4][6], 23);
}

void sub_buffers(sycl::queue &queue) {
  sycl::buffer<unsigned> whole(1024);
  sycl::buffer<unsigned> upper(whole, 512, 256);
  queue.submit([&](sycl::handler &handler) { handler.fill(sycl::accessor(whole, handler), 0U); });
  auto bytes = upper.reinterpret<unsigned char>(sycl::range(1024));
  queue.submit([&](sycl::handler &handler) {
    sycl::accessor out(bytes, handler);
    handler.parallel_for(1024, [=](sycl::id<1> i) { out[i] = 1; });
  });
  const sycl::host_accessor all(whole);
  for (size_t i = 0; i < 1024; ++i) {
    expect_equal(all[i], i >= 512 && i < 768 ? 0x01010101U : 0);
  }
}

void usm(sycl::queue &queue) {
  constexpr size_t count = 1'000'003;
  const sycl::context context = queue.get_context();
  int *host = sycl::malloc_host<int>(count, queue);
  int *device = sycl::malloc_device<int>(count, queue);
  int *both = sycl::aligned_alloc_shared<int>(4096, count, queue);
  EXPECT(sycl::get_pointer_type(host + 1, context) == sycl::usm::alloc::host);
  EXPECT(sycl::get_pointer_type(device, context) == sycl::usm::alloc::device);
  EXPECT(sycl::get_pointer_type(both, context) == sycl::usm::alloc::shared);
  EXPECT(sycl::get_pointer_type(&context, context) == sycl::usm::alloc::unknown);
  EXPECT(sycl::get_pointer_device(device, context) == queue.get_device());
  expect_equal(reinterpret_cast<uintptr_t>(both) % 4096, 0U);

  std::iota(host, host + count, 0);
  const sycl::event copied = queue.copy(host, device, count);
  const sycl::event filled = queue.fill(both, 7, count);
  const sycl::event fetched = queue.prefetch(both, count * sizeof(int), filled);
  const sycl::event added =
      queue.parallel_for(count, {copied, fetched}, [=](sycl::id<1> i) { both[i] += device[i]; });
  queue.memset(both, 0, 2 * sizeof(int), added).wait();
  for (size_t i = 0; i < count; ++i) {
    expect_equal(both[i], i < 2 ? 0 : int(i) + 7);
  }
  for (int *pointer : {host, device, both}) {
    sycl::free(pointer, queue);
  }
}

void usm_patterns_and_rectangles(sycl::queue &queue) {
  using Triple = std::array<short, 3>;
  auto triples = shared<Triple>(queue, 100);
  queue.fill(triples.data(), Triple{1, 2, 3}, 99).wait();
  expect_equal(std::count(triples.begin(), triples.end(), Triple{1, 2, 3}), 99);

  const auto from = random_numbers<int>(queue, 10 * 8, 1000);
  auto to = shared<int>(queue, 6 * 8, -1);
  queue.ext_oneapi_copy2d(from.data(), 10, to.data(), 6, 5, 8).wait();
  for (size_t i = 0; i < to.size(); ++i) {
    expect_equal(to[i], i % 6 < 5 ? from[i / 6 * 10 + i % 6] : -1);
  }
}

void linked_structures(sycl::queue &queue) {
  struct Node {
    Node *next;
    long value;
  };
  Node *head = nullptr;
  for (long value = 1; value <= 20; ++value) {
    head = new (sycl::malloc_shared<Node>(1, queue)) Node{head, value};
  }
  auto sums = shared<long>(queue, 32);
  queue
      .parallel_for(32,
                    [=, out = sums.data()](sycl::id<1> i) {
                      size_t left = i;
                      for (const Node *node = head; node != nullptr && left != 0;
                           node = node->next, --left) {
                        out[i] += node->value;
                      }
                    })
      .wait();
  for (long i = 0; i < 32; ++i) {
    expect_equal(sums[i], i < 20 ? i * (41 - i) / 2 : 210);
  }
  while (head != nullptr) {
    sycl::free(std::exchange(head, head->next), queue);
  }
}

void host_tasks(sycl::queue &queue) {
  sycl::buffer<int> number(1);
  queue.submit([&](sycl::handler &handler) { handler.fill(sycl::accessor(number, handler), 1); });
  for (int round = 0; round < 10; ++round) {
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor value(number, handler);
      handler.single_task([=] { value[0] *= 2; });
    });
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor value(number, handler, sycl::read_write_host_task);
      handler.host_task([=] { value[0] += 1; });
    });
  }
  expect_equal(sycl::host_accessor(number)[0], 2047);
}

/// Array libraries free their temporaries in this way.
void host_tasks_free_memory(sycl::queue &any_order) {
  sycl::queue queue(any_order.get_device(), sycl::property::queue::in_order());
  auto total = shared<int>(queue, 1);
  for (int round = 1; round <= 100; ++round) {
    int *temporary = sycl::malloc_device<int>(1, queue);
    queue.fill(temporary, round, 1);
    queue.single_task([=, sum = total.data()] { *sum += *temporary; });
    queue.submit([&](sycl::handler &handler) {
      handler.host_task([=, context = queue.get_context()] { sycl::free(temporary, context); });
    });
  }
  queue.ext_oneapi_submit_barrier().wait();
  queue.wait();
  expect_equal(total[0], 5050);
}

void sub_devices(sycl::queue &queue) {
  const sycl::device whole = queue.get_device();
  if (whole.get_info<sycl::info::device::max_compute_units>() == 1) {
    EXPECT(whole.get_info<sycl::info::device::partition_max_sub_devices>() <= 1);
    return;
  }
  auto parts = whole.create_sub_devices<sycl::info::partition_property::partition_equally>(1);
  parts.resize(2);
  const sycl::context context(parts);
  int *numbers = sycl::malloc_shared<int>(2000, parts[0], context);
  std::vector<sycl::event> events;
  for (int part = 0; part < 2; ++part) {
    EXPECT(parts[part].get_info<sycl::info::device::parent_device>() == whole);
    expect_equal(parts[part].get_info<sycl::info::device::max_compute_units>(), 1U);
    events.push_back(sycl::queue(context, parts[part]).parallel_for(1000, [=](sycl::id<1> i) {
      numbers[part * 1000 + i] = part + 1;
    }));
  }
  sycl::event::wait(events);
  expect_equal(std::accumulate(numbers, numbers + 2000, 0), 3000);
  sycl::free(numbers, context);
}

void profiling(sycl::queue &plain) {
  sycl::queue queue(plain.get_device(), sycl::property::queue::enable_profiling());
  auto numbers = shared<int>(queue, 1 << 20);
  const sycl::event fill = queue.fill(numbers.data(), 1, numbers.size());
  const sycl::event kernel =
      queue.parallel_for(numbers.size(), fill, [out = numbers.data()](sycl::id<1> i) { ++out[i]; });
  queue.wait();
  namespace times = sycl::info::event_profiling;
  for (const sycl::event &event : {fill, kernel}) {
    EXPECT(event.get_profiling_info<times::command_submit>() <=
           event.get_profiling_info<times::command_start>());
    EXPECT(event.get_profiling_info<times::command_start>() <
           event.get_profiling_info<times::command_end>());
  }
  EXPECT(fill.get_profiling_info<times::command_end>() <=
         kernel.get_profiling_info<times::command_start>());
}

void scalar_specialization_constants(sycl::queue &queue) {
  auto results = shared<double>(queue, 64);
  const auto run = [&](auto specialize) {
    queue
        .submit([&](sycl::handler &handler) {
          specialize(handler);
          handler.parallel_for<Scale>(
              64, [out = results.data()](sycl::item<1> item, sycl::kernel_handler constants) {
                double value = constants.get_specialization_constant<offset_id>();
                for (int i = 0; i < constants.get_specialization_constant<repeats_id>(); ++i) {
                  value += item[0];
                }
                out[item] = constants.get_specialization_constant<negates_id>() ? -value : value;
              });
        })
        .wait();
    return results[10];
  };
  using Specialize = void (*)(sycl::handler &);
  const Specialize nothing = [](sycl::handler &) {};
  expect_equal(run(nothing), 30.5);
  expect_equal(run(Specialize([](sycl::handler &handler) {
                 handler.set_specialization_constant<repeats_id>(7);
                 handler.set_specialization_constant<negates_id>(true);
                 handler.set_specialization_constant<offset_id>(0.25);
               })),
               -70.25);
  expect_equal(run(Specialize([](sycl::handler &handler) {
                 auto input = sycl::get_kernel_bundle<Scale, sycl::bundle_state::input>(
                     sycl::queue(sycl::cpu_selector_v).get_context());
                 input.set_specialization_constant<repeats_id>(1);
                 handler.use_kernel_bundle(sycl::build(input));
               })),
               10.5);
  expect_equal(run(nothing), 30.5);
}

void struct_specialization_constants(sycl::queue &queue) {
  auto result = shared<double>(queue, 1);
  for (const bool is_set : {false, true}) {
    queue
        .submit([&](sycl::handler &handler) {
          if (is_set) {
            handler.set_specialization_constant<filter_id>(Filter{2, {4, 5, 6}, 0.5, {-3, 9}});
          }
          handler.single_task([out = result.data()](sycl::kernel_handler constants) {
            const Filter filter = constants.get_specialization_constant<filter_id>();
            *out = filter.weights[int(filter.shift)] * filter.scale + filter.limits.low +
                   filter.limits.high;
          });
        })
        .wait();
    expect_equal(result[0], is_set ? 9 : 504);
  }
}

void kernel_bundles(sycl::queue &queue) {
  const sycl::kernel_id name = sycl::get_kernel_id<Linked>();
  const auto input =
      sycl::get_kernel_bundle<sycl::bundle_state::input>(queue.get_context(), {name});
  const auto bundle = sycl::link(sycl::compile(input));
  const sycl::kernel kernel = bundle.get_kernel(name);
  namespace info = sycl::info::kernel_device_specific;
  EXPECT(kernel.get_info<info::work_group_size>(queue.get_device()) >= 64);
  EXPECT(kernel.get_info<info::max_sub_group_size>(queue.get_device()) >= 1);
  auto numbers = shared<int>(queue, 64);
  queue
      .submit([&](sycl::handler &handler) {
        handler.use_kernel_bundle(bundle);
        handler.parallel_for<Linked>(sycl::nd_range<1>(64, 16),
                                     [out = numbers.data()](sycl::nd_item<1> item) {
                                       out[item.get_global_id()] = item.get_group(0);
                                     });
      })
      .wait();
  expect_equal(std::accumulate(numbers.begin(), numbers.end(), 0), 96);
}

void device_globals(sycl::queue &queue) {
  const float given[4] = {1, 2, 3, 4};
  queue.copy(given, coefficients).wait();
  for (int round = 0; round < 3; ++round) {
    queue
        .single_task([] {
          coefficients[3] += coefficients[1];
          ++launch_count.get();
        })
        .wait();
  }
  float last = 0;
  int count = 0;
  queue.copy(coefficients, &last, 1, 3).wait();
  queue.copy(launch_count, &count).wait();
  expect_equal(last, 10);
  expect_equal(count, 3);
}

std::string read_all(FILE *file) {
  std::string text;
  for (int letter; (letter = std::fgetc(file)) != EOF;) {
    text += char(letter);
  }
  return text;
}

/// Returns what `work` writes to standard output.
template <class Work> std::string output_of(Work work) {
  struct Redirection {
    FILE *file = std::tmpfile();
    int saved = dup(STDOUT_FILENO);
    ~Redirection() {
      dup2(saved, STDOUT_FILENO);
      close(saved);
      std::fclose(file);
    }
  } redirection;
  dup2(fileno(redirection.file), STDOUT_FILENO);
  work();
  std::fflush(stdout);
  std::rewind(redirection.file);
  return read_all(redirection.file);
}

void streams(sycl::queue &queue) {
  const std::string text = output_of([&] {
    queue.submit([&](sycl::handler &handler) {
      sycl::stream out(4096, 256, handler);
      handler.parallel_for(20, [=](sycl::id<1> i) {
        out << "item " << i[0] << ' ' << -1.5F << ' ' << sycl::hex << 255 << ' ' << sycl::int2(1, 2)
            << sycl::endl;
      });
    });
    queue.wait();
  });
  for (int i = 0; i < 20; ++i) {
    if (text.find("item " + std::to_string(i) + " -1.5 ff 1, 2\n") == std::string::npos) {
      fail(__LINE__, "item ", i, " is missing from: ", text);
    }
  }
}

void printing(sycl::queue &queue) {
  expect_equal(output_of([&] {
                 queue
                     .single_task([] {
                       experimental::printf("%d %s %.2f %lu\n", -3, "text", 2.5, 1UL << 40);
                     })
                     .wait();
               }),
               "-3 text 2.50 1099511627776\n");
}

void assert_ids_are_below(sycl::queue &queue, size_t limit) {
  queue.parallel_for(100, [=](sycl::id<1> i) { assert(i[0] < limit && "past the limit"); }).wait();
}

void assertions(sycl::queue &queue) {
  assert_ids_are_below(queue, 100);
  const std::string program = std::filesystem::read_symlink("/proc/self/exe");
  FILE *child =
      popen(("ulimit -c 0; exec '" + program + "' --fail-an-assertion 2>&1").c_str(), "r");
  const std::string text = read_all(child);
  EXPECT(pclose(child) != 0);
  for (const char *part : {"runtime.cpp", "[99,0,0]", "past the limit"}) {
    if (text.find(part) == std::string::npos) {
      fail(__LINE__, "the message lacks '", part, "': ", text);
    }
  }
}

void errors(sycl::queue &queue) {
  try {
    queue.parallel_for(sycl::nd_range<1>(1 << 20, 1 << 20), [](sycl::nd_item<1>) {}).wait();
    fail(__LINE__, "a group of a million work-items was accepted");
  } catch (const sycl::exception &error) {
    EXPECT(error.code() == sycl::errc::nd_range);
  }
  EXPECT(sycl::malloc_device(size_t{1} << 60, queue) == nullptr);
}

} // namespace

int main(int argc, char **argv) {
  if (argc == 2 && std::string(argv[1]) == "--fail-an-assertion") {
    sycl::queue queue(sycl::cpu_selector_v);
    assert_ids_are_below(queue, 99);
    return 0;
  }
  return run_cases({CASE(device_queries), CASE(buffers), CASE(ranged_accessors), CASE(sub_buffers),
                    CASE(usm), CASE(usm_patterns_and_rectangles), CASE(linked_structures),
                    CASE(host_tasks), CASE(host_tasks_free_memory), CASE(sub_devices),
                    CASE(profiling), CASE(scalar_specialization_constants),
                    CASE(struct_specialization_constants), CASE(kernel_bundles),
                    CASE(device_globals), CASE(streams), CASE(printing), CASE(assertions),
                    CASE(errors)},
                   argc, argv);
}
