#include "cost/report_widths.hpp"

#include "ir/region.hpp"
#include "ir/source_name.hpp"

#include <llvm/ADT/MapVector.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

std::string remark_on(const Regions &regions) {
  uint64_t widest = 0;
  bool along_own_loop = false;
  for (const Function *region : reverse(regions)) {
    if (const StringRef obstacle = fact::obstacle.of(*region); !obstacle.empty()) {
      return "scalar, because " + obstacle.str();
    }
    along_own_loop |= fact::along_own_loop.of(*region);
    widest = std::max({widest, fact::wide_lanes.of(*region), fact::masked_lanes.of(*region)});
  }
  if (along_own_loop) {
    return "vectorized, along each work-item's own loop";
  }
  if (widest == 0) {
    return "scalar, because one work-item of each row does all the work";
  }
  const uint64_t axis = fact::vector_axis.of(*regions.front());
  return "vectorized, " + std::to_string(widest) + " work-items wide" +
         (fact::fused_groups.of(*regions.front()) != 0 ? ", each of another group" : "") +
         (axis == 0 ? "" : " on axis " + std::to_string(axis));
}

} // namespace

void report_widths(Module &module, Compilation &compilation) {
  MapVector<StringRef, std::string> remarks;
  for (const Regions &regions : regions_by_item(module)) {
    // A kernel's transposed copy comes last, and is the one that most launches run.
    remarks[kernel_name(*regions.front())] = remark_on(regions);
  }
  for (const auto &[kernel, remark] : remarks) {
    compilation.remarks << "kernel '" << kernel << "': " << remark << '\n';
  }
}

} // namespace cpudev::compiler
