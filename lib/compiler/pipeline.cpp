#include "pipeline.hpp"

#include "analysis/memory_order.hpp"
#include "analysis/waiting.hpp"
#include "codegen/local_atomics.hpp"
#include "pass_runner.hpp"
#include "transforms/deferred_adds.hpp"
#include "transforms/inline_calls.hpp"
#include "transforms/interleave_arrays.hpp"
#include "transforms/scalarize_vectors.hpp"
#include "vectorize/vector_axis.hpp"
#include "vectorize/vectorize.hpp"
#include "workgroup/entry.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

bool has_tiles(const Regions &regions) {
  return !can_join_groups(regions) && any_of(regions.list, [](const Region &region) {
    return asks_about_axis(*region.function, 1);
  });
}

/// Rows that kernels commonly have: long where groups join, 64 in a 1-D group, and 16 in a tile.
unsigned likely_row(const Item &item, const Regions &regions, const VectorUnit &unit) {
  if (can_join_groups(regions)) {
    return std::numeric_limits<unsigned>::max();
  }
  if (const uint64_t required = item.required_size(0); required != 0) {
    const uint64_t divisor = uint64_t{1} << countr_zero(required);
    return std::max<uint64_t>(
        {divisor, std::min<uint64_t>(unit.native_lanes(), bit_floor(required)), 2});
  }
  return has_tiles(regions) ? 16 : 64;
}

const char *disabled_by(const LowerOptions &options) {
  if (!options.optimize) {
    return "optimisation is off";
  }
  return !options.vectorize || options.width == 1 ? "the vectorizer is off" : nullptr;
}

struct LoweredItem {
  Function *entry;
  uint64_t item_memory_size;
  bool joins_groups;
  std::string remark;
};

class ItemLowering {
public:
  ItemLowering(const Item &item, const VectorUnit &unit, const LowerOptions &options,
               Optimizer &optimizer)
      : item_(item), unit_(unit), options_(options), optimizer_(optimizer) {}

  LoweredItem run() {
    item_.defers_adds = options_.optimize && defer_atomic_adds(*item_.function, optimizer_);
    verify_after("deferring adds", *item_.function);
    if (!standing_obstacle()) {
      normalize_for_lanes(*item_.function, unit_, optimizer_);
      verify_after("normalizing", *item_.function);
    }
    const Regions regions = split_at_barriers(*item_.function, optimizer_);
    SmallVector<RegionCode, 1> code;
    for (const Region &region : regions.list) {
      code.push_back(prepare(region, regions));
    }
    return {build_entry(item_, regions, code, optimizer_), regions.item_memory_size,
            can_join_groups(regions), remark()};
  }

private:
  const char *standing_obstacle() const {
    if (const char *option = disabled_by(options_)) {
      return option;
    }
    return item_.required_size(0) == 1 ? "its groups are one work-item wide" : nullptr;
  }

  std::string remark() const {
    if (obstacle_) {
      return std::string("scalar, because ") + obstacle_;
    }
    if (along_own_loop_) {
      return "vectorized, along each work-item's own loop";
    }
    if (widest_ == 1) {
      return "scalar, because one work-item of each row does all the work";
    }
    const std::string axis =
        item_.lane_axis == 0 ? "" : " on axis " + std::to_string(item_.lane_axis);
    return "vectorized, " + std::to_string(widest_) + " work-items wide" + axis;
  }

  RegionCode prepare(const Region &region, const Regions &regions) {
    RegionCode code;
    code.scalar = region.function;
    code.is_tiled = has_tiles(regions);
    if (options_.optimize && !regions.items_may_leave && !can_join_groups(regions)) {
      code.extent = Extent(*region.function);
    }
    WidthPlan plan{standing_obstacle()};
    if (!plan.obstacle && code.extent.is_one_item()) {
      return code;
    }
    if (!plan.obstacle && item_.may_wait && must_run_in_order(*region.function)) {
      plan.obstacle = "a loop that reads atomic or volatile data may wait for another work-item";
    }
    if (!plan.obstacle) {
      const WidthLimits limits{options_.width, likely_row(item_, regions, unit_),
                               can_join_groups(regions) ? 0 : item_.required_size(0),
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

  Item item_;
  const VectorUnit &unit_;
  const LowerOptions &options_;
  Optimizer &optimizer_;
  const char *obstacle_ = nullptr;
  unsigned widest_ = 1;
  bool along_own_loop_ = false;
};

Expected<LoweredKernel> lower_kernel(const SourceKernel &kernel, TargetMachine &machine,
                                     LowerOptions options, Optimizer &optimizer, raw_ostream &log) {
  Item item = make_item(kernel);
  verify_after("making the item function", *item.function);
  // Lanes cannot follow an `asm goto`.
  options.vectorize &=
      none_of(*item.function, [](BasicBlock &block) { return isa<CallBrInst>(block.back()); });
  const VectorUnit unit(machine, *item.function);
  strengthen_hand_overs(*item.function, may_wait_for_others(*item.function));
  optimizer.run(*item.function, Pipeline::Item);
  drop_promises(*item.function);
  verify_after("dropping promises", *item.function);
  item.may_wait = may_wait_for_others(*item.function);
  item.fences_at_barriers = needs_fence_at_barriers(*item.function);
  const std::optional<Item> turned = disabled_by(options) || item.may_wait
                                         ? std::nullopt
                                         : turn_to_better_axis(item, unit, optimizer);
  LoweredItem lowered = ItemLowering(item, unit, options, optimizer).run();
  if (turned) {
    const LoweredItem other = ItemLowering(*turned, unit, options, optimizer).run();
    lowered.entry = build_axis_choice(*turned, *lowered.entry, {other.entry, other.joins_groups});
    lowered.item_memory_size = std::max(lowered.item_memory_size, other.item_memory_size);
    lowered.remark = other.remark;
  }
  lowered.entry->takeName(kernel.function);
  const StringRef name = lowered.entry->getName();
  if (lowered.item_memory_size > std::numeric_limits<uint32_t>::max()) {
    return createStringError("the kernel '" + name + "' keeps over 4 GiB in each work-item");
  }
  log << "kernel '" << name << "': " << lowered.remark << "\n";
  return LoweredKernel{lowered.entry, item.local_memory_size,
                       static_cast<uint32_t>(lowered.item_memory_size), 0, item.may_wait};
}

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
    Expected<LoweredKernel> result = lower_kernel(kernel, machine, options, optimizer, log);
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

} // namespace cpudev::compiler
