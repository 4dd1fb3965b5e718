#include "host/matrix.hpp"

namespace cpudev::host {
namespace {

struct TileProduct {
  target::Feature feature;
  cpudev_element_type a, b, sum;
  /// A tile has 16 rows of 64 bytes.
  std::uint32_t elements_in_row;
};

constexpr TileProduct tile_products[] = {
    {"amx_int8", CPUDEV_ELEMENT_U8, CPUDEV_ELEMENT_U8, CPUDEV_ELEMENT_I32, 64},
    {"amx_int8", CPUDEV_ELEMENT_U8, CPUDEV_ELEMENT_I8, CPUDEV_ELEMENT_I32, 64},
    {"amx_int8", CPUDEV_ELEMENT_I8, CPUDEV_ELEMENT_U8, CPUDEV_ELEMENT_I32, 64},
    {"amx_int8", CPUDEV_ELEMENT_I8, CPUDEV_ELEMENT_I8, CPUDEV_ELEMENT_I32, 64},
    {"amx_bf16", CPUDEV_ELEMENT_BF16, CPUDEV_ELEMENT_BF16, CPUDEV_ELEMENT_F32, 32},
    {"amx_fp16", CPUDEV_ELEMENT_F16, CPUDEV_ELEMENT_F16, CPUDEV_ELEMENT_F32, 32},
};

} // namespace

std::vector<cpudev_matrix_combination> matrix_combinations(const target::Isa &isa) {
  std::vector<cpudev_matrix_combination> combinations;
  for (const auto &[feature, a, b, sum, elements_in_row] : tile_products) {
    if (isa.has(feature)) {
      combinations.push_back({16, 16, elements_in_row, 0, 0, 0, a, b, sum, sum});
    }
  }
  return combinations;
}

} // namespace cpudev::host
