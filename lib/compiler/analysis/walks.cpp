#include "analysis/walks.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Products of two such numbers, and sums of those, do not overflow.
std::optional<int64_t> short_constant(const SCEV *expression) {
  const auto *constant = dyn_cast<SCEVConstant>(expression);
  return constant && constant->getAPInt().isSignedIntN(20)
             ? std::optional(constant->getAPInt().getSExtValue())
             : std::nullopt;
}

class WalkFinder {
public:
  WalkFinder(const Loop &loop, ScalarEvolution &evolution) : loop_(loop), evolution_(evolution) {}

  std::optional<Walk> find(const SCEV *address) {
    if (!add(address, 1)) {
      return std::nullopt;
    }
    walk_.base = evolution_.getAddExpr(invariants_);
    return walk_;
  }

private:
  std::optional<int64_t> step_of(const SCEV *expression) const {
    const auto *recurrence = dyn_cast<SCEVAddRecExpr>(expression);
    return recurrence && recurrence->getLoop() == &loop_ && recurrence->isAffine()
               ? short_constant(recurrence->getOperand(1))
               : std::nullopt;
  }

  /// LLVM extends an `int` that is not negative with zeros, and its scalar evolution then sees
  /// through the extension only if the `int` counts up.
  bool counts_down_to_zero(const SCEV *index) const {
    const auto *counter = dyn_cast<SCEVAddRecExpr>(index);
    return counter && step_of(index).value_or(0) < 0 &&
           evolution_.isKnownOnEveryIteration(CmpInst::ICMP_SGE, counter,
                                              evolution_.getZero(counter->getType()));
  }

  bool add(const SCEV *term, int64_t scale) {
    if (evolution_.isLoopInvariant(term, &loop_)) {
      invariants_.push_back(
          scale == 1
              ? term
              : evolution_.getMulExpr(evolution_.getConstant(term->getType(), scale, true), term));
      return true;
    }
    const ArrayRef<const SCEV *> parts = term->operands();
    if (isa<SCEVAddExpr>(term)) {
      return all_of(parts, [&](const SCEV *part) { return add(part, scale); });
    }
    if (isa<SCEVMulExpr>(term)) {
      const std::optional<int64_t> factor = short_constant(parts[0]);
      return parts.size() == 2 && factor && scale == 1 && add(parts[1], *factor);
    }
    if (const std::optional<int64_t> step = step_of(term)) {
      walk_.step += scale * *step;
      return add(parts[0], scale);
    }
    if (!isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(term) || walk_.index ||
        !parts[0]->getType()->isIntegerTy(32)) {
      return false;
    }
    if (isa<SCEVZeroExtendExpr>(term) && counts_down_to_zero(parts[0])) {
      walk_.step += scale * step_of(parts[0]).value_or(0);
      return add(evolution_.getZeroExtendExpr(parts[0]->operands()[0], term->getType()), scale);
    }
    walk_.index_step = step_of(parts[0]).value_or(0);
    if (walk_.index_step == 0) {
      return false;
    }
    walk_.index = parts[0]->operands()[0];
    walk_.scale = scale;
    walk_.is_signed = isa<SCEVSignExtendExpr>(term);
    return true;
  }

  const Loop &loop_;
  ScalarEvolution &evolution_;
  Walk walk_;
  SmallVector<const SCEV *> invariants_;
};

} // namespace

std::optional<Walk> find_walk(Value &address, const Loop &loop, ScalarEvolution &evolution) {
  return WalkFinder(loop, evolution).find(evolution.getSCEV(&address));
}

std::optional<int64_t> distance_between(const Walk &from, const Walk &to,
                                        ScalarEvolution &evolution) {
  if (std::tie(from.step, from.index_step, from.scale, from.is_signed) !=
          std::tie(to.step, to.index_step, to.scale, to.is_signed) ||
      from.base->getType() != to.base->getType()) {
    return std::nullopt;
  }
  const std::optional<int64_t> bytes = short_constant(evolution.getMinusSCEV(to.base, from.base));
  const std::optional<int64_t> elements =
      from.index ? short_constant(evolution.getMinusSCEV(to.index, from.index)) : 0;
  return bytes && elements ? std::optional(*bytes + *elements * from.scale) : std::nullopt;
}

} // namespace cpudev::compiler
