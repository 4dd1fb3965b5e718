#include "lower.hpp"

#include "deferred_adds.hpp"
#include "entry.hpp"
#include "finish.hpp"
#include "inlining.hpp"
#include "normalize.hpp"
#include "private_arrays.hpp"
#include "vectorize.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>

namespace cpudev::cc {
using namespace llvm;

namespace {

bool has_tiles(const Regions &regions) {
  return !can_join_groups(regions) && any_of(regions.list, [](const Region &region) {
    return asks_about_axis(*region.function, 1);
  });
}

/// Rows that kernels commonly have: long where groups join, 64 in a 1-D group, and 16 in a tile.
unsigned likely_row(const SourceKernel &kernel, const Regions &regions, const VectorUnit &unit) {
  if (can_join_groups(regions)) {
    return std::numeric_limits<unsigned>::max();
  }
  if (const uint64_t required = kernel.required_group_size[0]; required != 0) {
    const uint64_t divisor = uint64_t{1} << countr_zero(required);
    return std::max<uint64_t>(
        {divisor, std::min<uint64_t>(unit.native_lanes(), bit_floor(required)), 2});
  }
  return has_tiles(regions) ? 16 : 64;
}

class KernelLowering {
public:
  KernelLowering(const SourceKernel &kernel, TargetMachine &machine, const LowerOptions &options,
                 Optimizer &optimizer)
      : kernel_(kernel), options_(options), optimizer_(optimizer), item_(make_item(kernel)),
        unit_(machine, *item_.function) {}

  Expected<LoweredKernel> run(raw_ostream &log) {
    const std::string name = kernel_.function->getName().str();
    optimizer_.run(*item_.function, Pipeline::Item);
    drop_promises(*item_.function);
    item_.defers_adds = options_.optimize && defer_atomic_adds(*item_.function, optimizer_);
    if (!disabled_by()) {
      normalize_for_lanes(*item_.function, unit_, optimizer_);
    }
    const Regions regions = split_at_barriers(*item_.function, optimizer_);
    if (regions.item_memory_size > std::numeric_limits<uint32_t>::max()) {
      return createStringError("the kernel '" + name + "' keeps over 4 GiB in each work-item");
    }
    SmallVector<RegionCode, 1> code;
    for (const Region &region : regions.list) {
      code.push_back(prepare(region, regions));
    }
    Function *entry = build_entry(kernel_, item_, regions, code, optimizer_);
    log << "kernel '" << name << "': ";
    if (obstacle_) {
      log << "scalar, because " << obstacle_ << "\n";
    } else if (along_own_loop_) {
      log << "vectorized, along each work-item's own loop\n";
    } else if (widest_ == 1) {
      log << "scalar, because one work-item of each row does all the work\n";
    } else {
      log << "vectorized, " << widest_ << " work-items wide\n";
    }
    return LoweredKernel{entry, item_.local_memory_size,
                         static_cast<uint32_t>(regions.item_memory_size), 0};
  }

private:
  const char *disabled_by() const {
    if (!options_.optimize) {
      return "optimisation is off";
    }
    if (!options_.vectorize || options_.width == 1) {
      return "the vectorizer is off";
    }
    return kernel_.required_group_size[0] == 1 ? "its groups are one work-item wide" : nullptr;
  }

  RegionCode prepare(const Region &region, const Regions &regions) {
    RegionCode code;
    code.scalar = region.function;
    code.is_tiled = has_tiles(regions);
    if (options_.optimize && !regions.items_may_leave && !can_join_groups(regions)) {
      code.extent = Extent(*region.function);
    }
    WidthPlan plan{disabled_by()};
    if (!plan.obstacle && code.extent.is_one_item()) {
      return code;
    }
    if (!plan.obstacle) {
      const WidthLimits limits{options_.width, likely_row(kernel_, regions, unit_),
                               can_join_groups(regions) ? 0 : kernel_.required_group_size[0],
                               code.extent.is_bounded(0)};
      plan = plan_width(*region.function, limits, unit_, optimizer_);
    }
    if (plan.obstacle) {
      obstacle_ = plan.obstacle;
    } else if (plan.along_own_loop) {
      along_own_loop_ = true;
    } else {
      vectorize(code, plan, unit_, optimizer_);
      widest_ = std::max({widest_, plan.wide_lanes, plan.masked_lanes});
    }
    return code;
  }

  const SourceKernel &kernel_;
  const LowerOptions &options_;
  Optimizer &optimizer_;
  Item item_;
  VectorUnit unit_;
  const char *obstacle_ = nullptr;
  unsigned widest_ = 1;
  bool along_own_loop_ = false;
};

/// The private variables of `function` and of its hungriest callee.
uint64_t stack_bytes(Function &function) {
  uint64_t deepest = 0;
  for (const Instruction &instruction : instructions(function)) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (Function *callee = call ? call->getCalledFunction() : nullptr) {
      deepest = std::max(deepest, stack_bytes(*callee));
    }
  }
  return private_bytes(function) + deepest;
}

/// Leaves the entries and what they use.
void keep_only(Module &module, ArrayRef<LoweredKernel> kernels, Optimizer &optimizer) {
  for (GlobalValue &value : concat<GlobalValue>(module.functions(), module.globals())) {
    if (!value.isDeclaration() && !value.hasAppendingLinkage()) {
      value.setLinkage(GlobalValue::InternalLinkage);
    }
  }
  for (const LoweredKernel &kernel : kernels) {
    kernel.entry->setLinkage(GlobalValue::ExternalLinkage);
  }
  optimizer.prune(module);
  for (const LoweredKernel &kernel : kernels) {
    kernel.entry->setLinkage(GlobalValue::InternalLinkage);
  }
}

} // namespace

Expected<std::vector<LoweredKernel>> lower_kernels(Module &module, ArrayRef<SourceKernel> kernels,
                                                   TargetMachine &machine,
                                                   const LowerOptions &options, raw_ostream &log) {
  // A variable is in many lanes, regions and copies at once, which DWARF cannot say.
  stripNonLineTableDebugInfo(module);
  Optimizer optimizer(machine, options.optimize);
  if (Error error = flatten_calls(
          to_vector(map_range(kernels, [](const SourceKernel &kernel) { return kernel.function; })),
          optimizer)) {
    return error;
  }
  std::vector<LoweredKernel> lowered;
  for (const SourceKernel &kernel : kernels) {
    Expected<LoweredKernel> result = KernelLowering(kernel, machine, options, optimizer).run(log);
    if (!result) {
      return result.takeError();
    }
    lowered.push_back(*result);
    kernel.function->deleteBody();
  }
  inline_deferred_adds(module);
  keep_only(module, lowered, optimizer);
  for (Function &function : module) {
    if (!function.isDeclaration()) {
      finish_function(function, VectorUnit(machine, function));
    }
  }
  for (LoweredKernel &kernel : lowered) {
    kernel.stack_size = stack_bytes(*kernel.entry);
  }
  // Wrong code must fail the build, and not the program that loads it.
  std::string faults;
  if (raw_string_ostream stream(faults); verifyModule(module, &stream)) {
    return createStringError("internal error: lowering made invalid code: " + faults);
  }
  return lowered;
}

} // namespace cpudev::cc
