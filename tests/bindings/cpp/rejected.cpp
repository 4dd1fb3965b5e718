// Mistakes that must not compile, each beside the code that does. See Rejected.cmake.
#include <cpudev/cpudev.hpp>

using namespace cpudev;

void use(const device &cpu, const kernel &code, std::vector<float> &data) {
  cpu.get_info<info::name>();
  code.get_info<kernel_info::name>();
  cpu.get_info<info::max_work_item_sizes<3>>();
  [[maybe_unused]] const std::uint32_t units = cpu.get_info<info::max_compute_units>();
  cpu.launch(code, 1, data.data());
  cpu.parallel_for(1, [](std::uint64_t) {});
  make_kernel([](std::uint64_t) {});
#ifdef WRONG
  cpu.get_info<kernel_info::name>();                     // rejected: no matching
  code.get_info<info::name>();                           // rejected: no matching
  cpu.get_info<int>();                                   // rejected: no matching
  cpu.get_info<info::max_work_item_sizes<4>>();          // rejected: the rank must be 1, 2 or 3
  const std::uint32_t name = cpu.get_info<info::name>(); // rejected: conver
  cpu.launch(code, 1, data);                             // rejected: pass its data
  cpu.parallel_for(1, [](std::uint64_t) { return 1; });  // rejected: to fail, throw
  cpu.parallel_for(1, [n = 0](std::uint64_t) mutable { ++n; }); // rejected: is not mutable
  make_kernel([](float) {});                                    // rejected: first parameter must be
#endif
}
