#include "analysis/argument_ranges.hpp"

#include "ir/subroutine.hpp"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Sums of offsets and lengths that fit this many bits cannot overflow.
constexpr unsigned range_bits = 32;

} // namespace

void ArgumentRanges::add(const Function &subroutine, const Function &body) {
  for (const auto &[parameter, own] : zip_equal(subroutine.args(), body.args())) {
    if (!parameter.getType()->isPointerTy()) {
      continue;
    }
    if (const std::optional<AccessRange> range = of_pointer(own)) {
      ranges_[&parameter] = *range;
    }
  }
}

std::optional<AccessRange> ArgumentRanges::of(const Use &argument) const {
  const auto &call = *cast<Instruction>(argument.getUser());
  const Function *callee = called_subroutine(call);
  // The call itself reads all of a struct that it passes by value.
  if (!callee || cast<CallInst>(call).isByValArgument(argument.getOperandNo())) {
    return std::nullopt;
  }
  const auto found = ranges_.find(callee->getArg(argument.getOperandNo()));
  return found != ranges_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<AccessRange> ArgumentRanges::of_use(const Use &use) const {
  auto &user = *cast<Instruction>(use.getUser());
  const DataLayout &layout = user.getDataLayout();
  if (isa<LoadInst>(user) ||
      (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex())) {
    const auto size = static_cast<int64_t>(layout.getTypeStoreSize(getLoadStoreType(&user)));
    return AccessRange{0, size, isa<StoreInst>(user)};
  }
  if (const auto *bulk = dyn_cast<MemIntrinsic>(&user)) {
    const auto *length = dyn_cast<ConstantInt>(bulk->getLength());
    if (!length || !length->getValue().isIntN(range_bits)) {
      return std::nullopt;
    }
    return AccessRange{0, static_cast<int64_t>(length->getZExtValue()),
                       &use == &bulk->getRawDestUse()};
  }
  const auto *step = dyn_cast<GetElementPtrInst>(&user);
  if (!step) {
    return isa<AddrSpaceCastInst>(user) ? of_pointer(user) : of(use);
  }
  APInt offset(64, 0);
  if (!step->accumulateConstantOffset(layout, offset) || !offset.isSignedIntN(range_bits)) {
    return std::nullopt;
  }
  std::optional<AccessRange> range = of_pointer(user);
  if (range) {
    range->begin += offset.getSExtValue();
    range->end += offset.getSExtValue();
  }
  return range;
}

std::optional<AccessRange> ArgumentRanges::of_pointer(const Value &pointer) const {
  AccessRange whole;
  for (const Use &use : pointer.uses()) {
    const std::optional<AccessRange> part = of_use(use);
    if (!part) {
      return std::nullopt;
    }
    if (whole.end <= whole.begin) {
      whole = *part;
    } else if (part->begin < part->end) {
      whole = {std::min(whole.begin, part->begin), std::max(whole.end, part->end),
               whole.is_written || part->is_written};
    }
  }
  return whole;
}

} // namespace cpudev::compiler
