#include "vectorize/buffer_rows.hpp"

#include "analysis/loop_counts.hpp"
#include "ir/structured_control.hpp"
#include "ir/types.hpp"
#include "transforms/optimize.hpp"
#include "vectorize/forward_stores.hpp"
#include "vectorize/row_copies.hpp"
#include "vectorize/row_streams.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include <list>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr StringLiteral short_version_mark = "cpudev.short-rows";

/// A stream, with the values that its walk starts from.
struct Row {
  RowStream stream;
  /// These may be what another loop loads, and so be replaced when that is rewritten.
  WeakTrackingVH base = nullptr;
  WeakTrackingVH index = nullptr;
  AllocaInst *buffer = nullptr;
};

class LoopRewriter {
public:
  /// Computes what the plan needs before the loop, and changes nothing else.
  LoopRewriter(Loop &loop, const RowPlan &plan, ScalarEvolution &evolution, unsigned lanes)
      : preheader_(*loop.getLoopPreheader()), header_(*loop.getHeader()),
        latch_(*loop.getLoopLatch()), exit_(*loop.getExitBlock()), hazards_(plan.hazards),
        strip_iterations_(plan.strip_iterations), lanes_(lanes),
        keeps_short_version_(plan.keeps_short_version), builder_(preheader_.getTerminator()) {
    SCEVExpander expander(evolution, header_.getDataLayout(), "row");
    const auto expand = [&](const SCEV *value) {
      return value ? expander.expandCodeFor(value, nullptr, preheader_.getTerminator()) : nullptr;
    };
    outer_preheader_ = plan.rereading ? plan.rereading->getLoopPreheader() : nullptr;
    last_iteration_ = builder_.CreateZExt(expand(plan.last_iteration), builder_.getInt64Ty());
    for (const auto &[number, stream] : enumerate(plan.streams)) {
      Row &row = rows_.emplace_back(Row{stream});
      if (stream.is_buffered || any_of(hazards_, [own = number](const Hazard &hazard) {
            return hazard.earlier == own || hazard.later == own;
          })) {
        row.base = expand(stream.walk.base);
        row.index = expand(stream.walk.index);
      }
    }
  }

  /// Adds the variables that it leaves to be promoted.
  void rewrite(SmallVectorImpl<AllocaInst *> &variables) {
    for (AllocaInst **variable : {&strip_start_, &position_, &strip_end_, &last_position_}) {
      *variable = variables.emplace_back(add_variable(builder_, builder_.getInt64Ty()));
      builder_.CreateStore(builder_.getInt64(0), *variable);
    }
    if (outer_preheader_) {
      held_strip_ = variables.emplace_back(add_variable(builder_, builder_.getInt64Ty()));
      IRBuilder<>(outer_preheader_->getTerminator()).CreateStore(no_strip(), held_strip_);
    }
    for (Row &row : buffered()) {
      add_buffer(row);
    }
    if (keeps_short_version_) {
      add_short_version();
    }
    builder_.SetInsertPoint(latch_.getTerminator());
    builder_.CreateStore(builder_.CreateAdd(read(builder_, position_), builder_.getInt64(1)),
                         position_);

    builder_.SetInsertPoint(exit_.getFirstInsertionPt());
    Value *iterations = builder_.CreateAdd(last_iteration_, builder_.getInt64(1));
    drain(builder_.CreateSub(iterations, read(builder_, position_)));

    builder_.SetInsertPoint(header_.getFirstInsertionPt());
    Value *is_over = builder_.CreateICmpEQ(read(builder_, position_), read(builder_, strip_end_));
    builder_.SetInsertPoint(
        SplitBlockAndInsertIfThen(is_over, builder_.GetInsertPoint(), false,
                                  MDBuilder(header_.getContext()).createBranchWeights(1, 63)));
    start_strip();

    for (const Row &row : buffered()) {
      for (const RowStream::Member &member : row.stream.members) {
        redirect(row, member);
      }
      for (const RowStream::Member &member : row.stream.members) {
        member.access->eraseFromParent();
      }
    }
  }

private:
  static bool is_buffered(const Row &row) { return row.stream.is_buffered; }
  iterator_range<filter_iterator<Row *, bool (*)(const Row &)>> buffered() {
    return make_filter_range(rows_, &is_buffered);
  }

  static unsigned unit_of(const Row &row) { return row_unit(row.stream.granule()); }

  Value *times(Value *value, int64_t factor) {
    return builder_.CreateMul(value, ConstantInt::getSigned(value->getType(), factor));
  }

  Value *no_strip() { return builder_.getInt64(~uint64_t{0}); }

  /// For a loop of one block.
  void add_short_version() {
    ValueToValueMapTy copies;
    BasicBlock *copy = CloneBasicBlock(&header_, copies, ".short", header_.getParent());
    copies[&header_] = copy;
    remapInstructionsInBlocks({copy}, copies);
    // Unrolling the loop would replace a mark on its branch alone.
    for (Instruction &instruction : *copy) {
      instruction.setMetadata(short_version_mark, MDNode::get(copy->getContext(), {}));
    }
    for (PHINode &phi : exit_.phis()) {
      Value *result = phi.getIncomingValueForBlock(&header_);
      Value *copied = copies.lookup(result);
      phi.addIncoming(copied ? copied : result, copy);
    }
    Instruction *jump = preheader_.getTerminator();
    builder_.CreateCondBr(
        builder_.CreateICmpULT(last_iteration_, builder_.getInt64(least_strip_iterations - 1)),
        copy, &header_);
    jump->eraseFromParent();
  }

  void add_buffer(Row &row) {
    const uint64_t bytes = alignTo(row.stream.span(strip_iterations_), row_piece_bytes);
    row.buffer = add_variable(builder_, ArrayType::get(builder_.getInt8Ty(), bytes));
    row.buffer->setAlignment(Align(unit_of(row)));
    row.buffer->setMetadata(stride_metadata, stride_hint(builder_.getContext(), unit_of(row)));
  }

  Value *index_in(const Row &row, Value *iteration) {
    return builder_.CreateAdd(
        row.index,
        times(builder_.CreateTrunc(iteration, builder_.getInt32Ty()), row.stream.walk.index_step));
  }

  Value *address_in(const Row &row, Value *iteration) {
    const Walk &walk = row.stream.walk;
    Value *offset = times(iteration, walk.step);
    if (row.index) {
      Value *index =
          builder_.CreateIntCast(index_in(row, iteration), builder_.getInt64Ty(), walk.is_signed);
      offset = builder_.CreateAdd(offset, times(index, walk.scale));
    }
    return builder_.CreatePtrAdd(row.base, offset);
  }

  /// What the first byte of the buffer stands for, in the strip from `start`.
  Value *lowest_address(const Row &row, Value *start) {
    return address_in(row, row.stream.is_backward()
                               ? builder_.CreateAdd(start, read(builder_, last_position_))
                               : start);
  }

  /// How many iterations follow `start` in a strip of up to `length`.
  Value *steps_from(Value *start, Value *length) {
    return lesser(builder_, builder_.CreateSub(last_iteration_, start),
                  builder_.CreateSub(length, builder_.getInt64(1)));
  }

  void drain(Value *start) {
    for (const Row &row : buffered()) {
      if (row.stream.stores()) {
        Value *count = builder_.CreateTrunc(read(builder_, position_), builder_.getInt32Ty());
        emit_row_copy(builder_, lowest_address(row, start), row.buffer,
                      times(count, row.stream.pace()), row.stream.granule(),
                      row.stream.is_backward());
      }
    }
  }

  void start_strip() {
    drain(read(builder_, strip_start_));
    Value *start = builder_.CreateAdd(read(builder_, strip_start_), read(builder_, position_));
    Value *length = builder_.getInt64(strip_iterations_);
    if (Value *unsafe = is_unsafe(start)) {
      length = builder_.CreateSelect(emit_any_lane(builder_, unsafe), builder_.getInt64(1), length);
    }
    builder_.CreateStore(start, strip_start_);
    builder_.CreateStore(builder_.getInt64(0), position_);
    builder_.CreateStore(length, strip_end_);
    Value *last_position = steps_from(start, length);
    builder_.CreateStore(last_position, last_position_);
    if (held_strip_) {
      builder_.SetInsertPoint(
          SplitBlockAndInsertIfThen(builder_.CreateICmpNE(read(builder_, held_strip_), start),
                                    builder_.GetInsertPoint(), false));
      Value *is_whole = builder_.CreateICmpEQ(length, builder_.getInt64(strip_iterations_));
      builder_.CreateStore(builder_.CreateSelect(is_whole, start, no_strip()), held_strip_);
    }
    Value *steps = builder_.CreateTrunc(last_position, builder_.getInt32Ty());
    for (const Row &row : buffered()) {
      if (!row.stream.stores()) {
        Value *bytes = builder_.CreateAdd(times(steps, row.stream.pace()),
                                          builder_.getInt32(row.stream.extent()));
        emit_row_copy(builder_, row.buffer, lowest_address(row, start), bytes, row.stream.granule(),
                      row.stream.is_backward());
      }
    }
  }

  Value *may_wrap(const Row &row, Value *start) {
    const Walk &walk = row.stream.walk;
    const APInt top = walk.is_signed ? APInt::getSignedMaxValue(32) : APInt::getMaxValue(32);
    const CmpInst::Predicate above = walk.is_signed ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT;
    if (walk.index_step > 0) {
      return builder_.CreateICmp(above, index_in(row, start),
                                 builder_.getInt(top - (strip_iterations_ - 1) * walk.index_step));
    }
    // An index often counts down to zero, so only the iterations that will run are tested.
    Value *last =
        builder_.CreateAdd(start, steps_from(start, builder_.getInt64(strip_iterations_)));
    return builder_.CreateICmp(above, index_in(row, last), index_in(row, start));
  }

  /// Whether a whole strip from `start` could go wrong. Null if none can.
  Value *is_unsafe(Value *start) {
    SmallVector<Value *> reasons;
    for (const Row &row : rows_) {
      if (row.index) {
        reasons.push_back(may_wrap(row, start));
      }
    }
    for (const Hazard &hazard : hazards_) {
      const Row &earlier = rows_[hazard.earlier];
      const Row &later = rows_[hazard.later];
      const auto number = [&](const Row &row) {
        return builder_.CreatePtrToInt(address_in(row, start), builder_.getInt64Ty());
      };
      Value *behind = number(earlier);
      Value *ahead = builder_.CreateSub(number(later), behind);
      const auto [low, high] = meeting_distances(earlier.stream, later.stream, strip_iterations_);
      reasons.push_back(
          builder_.CreateICmpULT(builder_.CreateSub(ahead, builder_.getInt64(low + 1)),
                                 builder_.getInt64(high - low - 1)));
    }
    // The address of an access that never runs may be poison, which must not hide another reason.
    for (Value *&reason : reasons) {
      reason = builder_.CreateFreeze(reason);
    }
    return reasons.empty() ? nullptr : builder_.CreateOr(reasons);
  }

  /// Makes a member use the buffer.
  void redirect(const Row &row, const RowStream::Member &member) {
    builder_.SetInsertPoint(member.access);
    Value *steps = read(builder_, position_);
    if (row.stream.is_backward()) {
      steps = builder_.CreateSub(read(builder_, last_position_), steps);
    }
    Value *offset =
        builder_.CreateAdd(times(steps, row.stream.pace()), builder_.getInt64(member.offset));
    const unsigned unit = unit_of(row);
    Value *whole =
        row.stream.granule() < unit ? builder_.CreateAnd(offset, -uint64_t{unit}) : offset;
    Value *place = builder_.CreatePtrAdd(row.buffer, times(whole, lanes_));
    const unsigned bits = getLoadStoreType(member.access)->getPrimitiveSizeInBits();
    if (bits >= 8 * unit) {
      access_units(*member.access, place, unit);
      return;
    }
    Value *shift =
        times(builder_.CreateAnd(builder_.CreateTrunc(offset, builder_.getInt32Ty()), unit - 1), 8);
    // A word is written a part at a time, so some of it is not set yet.
    Value *word = builder_.CreateFreeze(builder_.CreateLoad(builder_.getInt32Ty(), place));
    if (isa<LoadInst>(member.access)) {
      Value *part =
          builder_.CreateTrunc(builder_.CreateLShr(word, shift), builder_.getIntNTy(bits));
      member.access->replaceAllUsesWith(builder_.CreateBitCast(part, member.access->getType()));
      return;
    }
    Value *part = builder_.CreateBitCast(builder_.CreateFreeze(member.access->getOperand(0)),
                                         builder_.getIntNTy(bits));
    Value *hole = builder_.CreateShl(builder_.getInt32(maskTrailingOnes<uint32_t>(bits)), shift);
    Value *rest = builder_.CreateAnd(word, builder_.CreateNot(hole));
    builder_.CreateStore(
        builder_.CreateOr(builder_.CreateShl(builder_.CreateZExt(part, word->getType()), shift),
                          rest),
        place);
  }

  void access_units(Instruction &access, Value *place, unsigned unit) {
    Type *type = getLoadStoreType(&access);
    Type *element = type->getScalarSizeInBits() == 8 * unit ? type->getScalarType()
                                                            : builder_.getIntNTy(8 * unit);
    const unsigned count = type->getPrimitiveSizeInBits() / 8 / unit;
    Type *moved = count == 1 ? element : FixedVectorType::get(element, count);
    const auto address = [&](uint64_t index) {
      return builder_.CreatePtrAdd(place, builder_.getInt64(index * unit * lanes_));
    };
    if (isa<StoreInst>(access)) {
      // An element that was never set must not poison its neighbours in a unit.
      Value *value = access.getOperand(0);
      value = moved == type ? value : builder_.CreateBitCast(builder_.CreateFreeze(value), moved);
      for (unsigned index = 0; index < count; ++index) {
        Value *part = count == 1 ? value : builder_.CreateExtractElement(value, index);
        builder_.CreateAlignedStore(part, address(index), Align(unit));
      }
      return;
    }
    Value *value = PoisonValue::get(moved);
    for (unsigned index = 0; index < count; ++index) {
      Value *part = builder_.CreateAlignedLoad(element, address(index), Align(unit));
      value = count == 1 ? part : builder_.CreateInsertElement(value, part, index);
    }
    access.replaceAllUsesWith(builder_.CreateBitCast(value, type));
  }

  BasicBlock &preheader_;
  BasicBlock &header_;
  BasicBlock &latch_;
  BasicBlock &exit_;
  SmallVector<Row> rows_;
  SmallVector<Hazard> hazards_;
  int64_t strip_iterations_;
  unsigned lanes_;
  bool keeps_short_version_;
  IRBuilder<> builder_;
  WeakTrackingVH last_iteration_;
  /// The iterations before the strip, those of it that are done, and those that it has.
  AllocaInst *strip_start_ = nullptr;
  AllocaInst *position_ = nullptr;
  AllocaInst *strip_end_ = nullptr;
  /// The position of the work-item's last iteration in the strip.
  AllocaInst *last_position_ = nullptr;
  /// If an outer loop rereads the rows: its preheader, and where the strip in the buffers starts.
  BasicBlock *outer_preheader_ = nullptr;
  AllocaInst *held_strip_ = nullptr;
};

bool is_simple_inner_loop(const Loop *loop) {
  return loop->isInnermost() && loop->isLoopSimplifyForm() &&
         loop->getExitingBlock() == loop->getLoopLatch();
}

std::list<LoopRewriter> prepare_loops(Function &function, ComparedItems items,
                                      const VectorUnit &unit) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  if (loops.empty() || !can_copy_rows(unit)) {
    return {};
  }
  LoopCounts counts(function, dominators, loops);
  ScalarEvolution &evolution = counts.evolution();
  std::optional<Shapes> shapes;
  const auto find_shapes = [&]() -> const Shapes & {
    return shapes ? *shapes : shapes.emplace(function, items);
  };
  SmallVector<Loop *> candidates;
  copy_if(loops.getLoopsInPreorder(), std::back_inserter(candidates), is_simple_inner_loop);
  for (Loop *loop : candidates) {
    forward_stores(*loop, evolution, dominators);
  }
  std::vector<std::pair<Loop *, RowPlan>> plans;
  for (Loop *loop : candidates) {
    if (auto plan = plan_row_buffers(*loop, loops, evolution, dominators, find_shapes)) {
      plans.emplace_back(loop, std::move(*plan));
    }
  }
  std::list<LoopRewriter> rewriters;
  for (const auto &[loop, plan] : plans) {
    rewriters.emplace_back(*loop, plan, evolution, items.lanes);
  }
  return rewriters;
}

} // namespace

void buffer_rows(Function &function, ComparedItems items, Compilation &compilation) {
  std::list<LoopRewriter> loops = prepare_loops(function, items, compilation.vector_unit(function));
  if (loops.empty()) {
    return;
  }
  SmallVector<AllocaInst *> variables;
  for (LoopRewriter &loop : loops) {
    loop.rewrite(variables);
  }
  DominatorTree dominators(function);
  PromoteMemToReg(variables, dominators);
  optimize(function, Passes::Sweep, compilation);
  optimize(function, Passes::Structure, compilation);
}

double share_of_iterations(const BasicBlock &block) {
  constexpr double usual_strip_iterations = 16;
  if (any_of(block, [](const Instruction &any) { return any.hasMetadata(short_version_mark); })) {
    return 0;
  }
  return any_of(block, is_row_copy) ? 1 / usual_strip_iterations : 1;
}

} // namespace cpudev::compiler
