#include "transforms/pass_copies.hpp"

#include "analysis/private_memory.hpp"
#include "ir/subroutine.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// The copy is as large as the variable, and a larger one would not become values anyway.
constexpr uint64_t largest_copied_variable = 2048;

/// An argument that points into the variable. The range is from the variable's start.
struct PassedPart {
  Use *argument;
  int64_t offset;
  AccessRange range;
};

using PassedParts = MapVector<CallInst *, SmallVector<PassedPart>>;

bool find_passed_parts(Value &pointer, const AllocaInst &variable, const ArgumentRanges &ranges,
                       PassedParts &parts) {
  return all_of(pointer.uses(), [&](Use &use) {
    auto &user = *cast<Instruction>(use.getUser());
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(user)) {
      return find_passed_parts(user, variable, ranges, parts);
    }
    if (!called_subroutine(user)) {
      return isa<LoadInst, MemIntrinsic>(user) || user.isLifetimeStartOrEnd() ||
             (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
    }
    const std::optional<AccessRange> range = ranges.of(use);
    const std::optional<int64_t> offset =
        pointer.getPointerOffsetFrom(&variable, variable.getDataLayout());
    const auto size = static_cast<int64_t>(private_stride(variable));
    if (!range || !offset || *offset < -range->begin || *offset > size - range->end) {
      return false;
    }
    parts[cast<CallInst>(&user)].push_back(
        {&use, *offset, {*offset + range->begin, *offset + range->end, range->is_written}});
    return true;
  });
}

double bytes_passed(ArrayRef<PassedPart> parts) {
  int64_t bytes = 0;
  for (const PassedPart &part : parts) {
    bytes += part.range.end - part.range.begin;
  }
  return static_cast<double>(bytes);
}

void redirect_to_copy(AllocaInst &variable, const PassedParts &calls) {
  auto *copy = cast<AllocaInst>(variable.clone());
  copy->insertAfter(&variable);
  for (const auto &[call, parts] : calls) {
    IRBuilder<> builder(call);
    const auto transfer = [&](Value *to, Value *from, const AccessRange &range) {
      Value *start = builder.getInt64(range.begin);
      const Align alignment = commonAlignment(variable.getAlign(), range.begin);
      Value *target = builder.CreateInBoundsPtrAdd(to, start);
      builder.CreateMemCpy(target, alignment, builder.CreateInBoundsPtrAdd(from, start), alignment,
                           range.end - range.begin);
    };
    for (const PassedPart &part : parts) {
      transfer(copy, &variable, part.range);
      part.argument->set(
          builder.CreateAddrSpaceCast(builder.CreatePtrAdd(copy, builder.getInt64(part.offset)),
                                      part.argument->get()->getType()));
    }
    builder.SetInsertPoint(call->getNextNode());
    for (const PassedPart &part : parts) {
      if (part.range.is_written) {
        transfer(&variable, copy, part.range);
      }
    }
  }
}

} // namespace

bool pass_copies(Function &function, const ArgumentRanges &ranges,
                 function_ref<double(const Function &)> most_bytes) {
  bool changed = false;
  for (AllocaInst *variable : private_variables(function)) {
    PassedParts calls;
    const auto is_partial = [&](const auto &call) {
      return bytes_passed(call.second) < static_cast<double>(private_stride(*variable));
    };
    const auto is_short = [&](const auto &call) {
      return bytes_passed(call.second) <= most_bytes(*call.first->getCalledFunction());
    };
    if (variable->isStaticAlloca() && private_stride(*variable) <= largest_copied_variable &&
        find_passed_parts(*variable, *variable, ranges, calls) && any_of(calls, is_partial) &&
        all_of(calls, is_short)) {
      redirect_to_copy(*variable, calls);
      changed = true;
    }
  }
  return changed;
}

} // namespace cpudev::compiler
