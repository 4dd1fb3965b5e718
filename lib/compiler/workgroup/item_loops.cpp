#include "workgroup/item_loops.hpp"

#include "analysis/shapes.hpp"
#include "analysis/unit_loops.hpp"
#include "ir/cloning.hpp"
#include "ir/structured_control.hpp"
#include "transforms/lower_failures.hpp"
#include "transforms/optimize.hpp"
#include "workgroup/active_count.hpp"

#include <llvm/IR/InstIterator.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// LLVM's vector loop takes about this many steps at once, and leaves fewer to scalar code.
constexpr uint64_t least_own_vector_steps = 32;

/// The arguments for the item that is `distance` further on `axis`.
Arguments moved_along(IRBuilderBase &builder, const Function &region, Arguments arguments,
                      unsigned axis, Value *distance) {
  // Where groups are joined local ids are unused, and would pass their declared range.
  const auto add = [&](unsigned index, Value *amount, bool never_wraps) {
    if (!region.getArg(index)->use_empty()) {
      arguments[index] = builder.CreateAdd(arguments[index], amount, "", never_wraps, never_wraps);
    }
  };
  arguments[field::global_id + axis] = builder.CreateAdd(
      arguments[field::global_id + axis], builder.CreateZExt(distance, builder.getInt64Ty()));
  add(field::narrow_global_id + axis, distance, false);
  add(field::local_id + axis, distance, true);
  for (unsigned lower = 0; lower < axis; ++lower) {
    distance = builder.CreateMul(distance, arguments[field::local_size + lower], "", true, true);
  }
  add(field::item_index, distance, true);
  return arguments;
}

/// Whether the ids of `count` items, from the one of `arguments` on, cross no multiple of 2^31.
Value *ids_are_consecutive(IRBuilderBase &builder, const Arguments &arguments, Value *count) {
  // A flat function works out its global ids itself.
  const Function &function = *builder.GetInsertBlock()->getParent();
  if (fact::specialized.of(function) || fact::flat.of(function)) {
    return builder.getTrue();
  }
  Value *first = builder.CreateTrunc(arguments[field::global_id], builder.getInt32Ty());
  Value *last = builder.CreateAdd(first, builder.CreateSub(count, builder.getInt32(1)));
  return builder.CreateIsNotNeg(builder.CreateXor(first, last));
}

void for_each_along(IRBuilderBase &builder, const Function &region, const Arguments &first,
                    unsigned axis, Value *count, function_ref<void(const Arguments &)> body) {
  if (count == builder.getInt32(1)) {
    body(first);
    return;
  }
  build_count(builder, count, builder.getInt32(1),
              [&](Value *index) { body(moved_along(builder, region, first, axis, index)); });
}

/// Runs `body` for every row of a group, in as few nested loops as the region allows.
void for_each_row(IRBuilderBase &builder, const Function &region, const Arguments &first,
                  const std::array<Value *, axes> &counts,
                  function_ref<void(const Arguments &)> body) {
  if (!asks_about_axis(region, 1) && !asks_about_axis(region, 2)) {
    for_each_along(builder, region, first, 1, builder.CreateMul(counts[1], counts[2]), body);
    return;
  }
  for_each_along(builder, region, first, 2, counts[2], [&](const Arguments &plane) {
    for_each_along(builder, region, plane, 1, counts[1], body);
  });
}

void emit_scalar_row(KernelFunctionBuilder &builder, Function &region, const Arguments &first,
                     Value *count) {
  for_each_along(builder, region, first, 0, count,
                 [&](const Arguments &item) { builder.call_inline(region, item); });
}

void emit_masked_block(KernelFunctionBuilder &builder, const RegionCode &code,
                       const Arguments &first, Value *count, Value *rows) {
  Value *step = builder.CreateSelect(ids_are_consecutive(builder, first, count),
                                     builder.getInt32(code.masked_lanes), builder.getInt32(1));
  build_count(builder, count, step, [&](Value *x) {
    Value *active = lesser(builder, step, builder.CreateSub(count, x));
    for_each_along(builder, *code.scalar, moved_along(builder, *code.scalar, first, 0, x), 1, rows,
                   [&](Arguments arguments) {
                     arguments.push_back(active);
                     builder.call_inline(*code.masked, arguments);
                   });
  });
}

/// Runs the items that the wide form leaves: any number of them, on one row or, in a tile, several.
/// As a function of its own, it keeps its set-up and its registers out of the wide loop.
Function *build_remainder(const RegionCode &code, Compilation &compilation) {
  Function &region = *code.scalar;
  Type *integer = Type::getInt32Ty(region.getContext());
  Function *remainder = create_extended(region, region.getReturnType(), {integer, integer},
                                        region.getName() + ".edge");
  remainder->addFnAttr(Attribute::NoInline);
  KernelFunctionBuilder builder(*remainder);
  Arguments first(make_pointer_range(remainder->args()));
  Value *rows = first.pop_back_val();
  rows = code.is_tiled ? rows : builder.getInt32(1);
  Value *count = first.pop_back_val();
  const auto in_vectors = [&] {
    return emit_masked_block(builder, code, first, count, rows), nullptr;
  };
  const auto one_by_one = [&] {
    for_each_along(builder, region, first, 1, rows,
                   [&](const Arguments &row) { emit_scalar_row(builder, region, row, count); });
    return nullptr;
  };
  if (!code.masked) {
    one_by_one();
  } else if (code.most_scalar_items == 0) {
    in_vectors();
  } else {
    build_choice(builder, builder.CreateICmpUGT(count, builder.getInt32(code.most_scalar_items)),
                 Odds::Even, in_vectors, one_by_one);
  }
  builder.CreateRetVoid();
  builder.finish(compilation, Passes::VectorLoops);
  return remainder;
}

/// For a region that has one form and no remainder.
void emit_block_in_one_form(KernelFunctionBuilder &builder, const RegionCode &code,
                            const Arguments &first, Value *count, Value *rows) {
  if (!code.wide) {
    emit_masked_block(builder, code, first, count, rows);
    return;
  }
  const auto run_column = [&](Value *x) {
    for_each_along(builder, *code.scalar, moved_along(builder, *code.scalar, first, 0, x), 1, rows,
                   [&](const Arguments &arguments) { builder.call_inline(*code.wide, arguments); });
  };
  // As straight code, a level of a tree can hand its values to the next in registers.
  constexpr uint64_t most_straight_vectors = 4;
  if (const uint64_t row = fact::narrowed_row.of(*code.scalar);
      row > code.wide_lanes && row <= most_straight_vectors * code.wide_lanes &&
      code.wide->size() == 1) {
    for (unsigned x = 0; x < row; x += code.wide_lanes) {
      run_column(builder.getInt32(x));
    }
    return;
  }
  build_count(builder, count, builder.getInt32(code.wide_lanes), run_column);
}

/// Starts the sub-groups of a flat group in order, and resumes them in turn while any has paused.
void emit_turns(KernelFunctionBuilder &builder, const RegionCode &code, const Arguments &first,
                Value *count) {
  Value *frames = builder.CreatePtrAdd(
      first[field::item_memory],
      builder.CreateMul(first[field::item_capacity],
                        builder.getInt64(fact::item_memory_size.of(*code.scalar))));
  Value *lanes = builder.getInt32(code.masked_lanes);
  AllocaInst *any_paused = add_variable(builder, builder.getInt1Ty());
  const auto go_round = [&](bool resumes) {
    builder.CreateStore(builder.getFalse(), any_paused);
    build_count(builder, count, lanes, [&](Value *x) {
      Value *place = builder.CreateMul(builder.CreateZExt(x, builder.getInt64Ty()),
                                       builder.getInt64(code.frame_size));
      Arguments arguments = moved_along(builder, *code.scalar, first, 0, x);
      arguments.append({lesser(builder, lanes, builder.CreateSub(count, x)),
                        builder.CreatePtrAdd(frames, place), builder.getInt1(resumes)});
      Value *has_paused = builder.call_inline(*code.masked, arguments);
      builder.CreateStore(builder.CreateOr(read(builder, any_paused), has_paused), any_paused);
    });
    Value *goes_on = read(builder, any_paused);
    return fact::may_fail.of(*code.scalar)
               ? builder.CreateAnd(goes_on,
                                   builder.CreateNot(has_failed(builder, first[field::failure])))
               : goes_on;
  };
  build_if(builder, go_round(false),
           [&] { build_repeat(builder, [&] { return go_round(true); }); });
}

class VectorLoops {
public:
  VectorLoops(KernelFunctionBuilder &builder, const RegionCode &code, AllocaInst &slots,
              Compilation &compilation)
      : builder_(builder), code_(code), region_(*code.scalar), slots_(slots),
        remainder_(*build_remainder(code, compilation)), lanes_(builder.getInt32(code.wide_lanes)) {
  }

  void emit_row(const Arguments &first, Value *count) {
    if (!code_.wide) {
      call_remainder(first, count, builder_.getInt32(1));
      return;
    }
    Value *whole = builder_.CreateAnd(count, -uint64_t{code_.wide_lanes});
    Value *wide_end =
        builder_.CreateSelect(ids_allow_vectors(first, count), whole, builder_.getInt32(0));
    emit_wide_loop(first, 0, lanes_, wide_end, count, [&](const Arguments &place, Value *x) {
      call_remainder(place, lesser(builder_, lanes_, builder_.CreateSub(count, x)),
                     builder_.getInt32(1));
      return lanes_;
    });
  }

  /// Runs down each column of vectors. Along a short row the innermost loop would have a single
  /// iteration, and what depends on x alone would be computed for every row.
  void emit_tile(const Arguments &first, Value *count, Value *rows) {
    if (!code_.wide) {
      call_remainder(first, count, rows);
      return;
    }
    build_count(builder_, count, lanes_, [&](Value *x) {
      const Arguments top = moved_along(builder_, region_, first, 0, x);
      Value *active = lesser(builder_, lanes_, builder_.CreateSub(count, x));
      Value *fits =
          builder_.CreateAnd(ids_allow_vectors(top, lanes_), builder_.CreateICmpEQ(active, lanes_));
      Value *wide_end = builder_.CreateSelect(fits, rows, builder_.getInt32(0));
      emit_wide_loop(top, 1, builder_.getInt32(1), wide_end, rows,
                     [&](const Arguments &place, Value *y) {
                       // If the wide form fails on one row of a tile, it mostly fails on the next
                       // too.
                       Value *left = builder_.CreateSub(rows, y);
                       call_remainder(place, active, left);
                       return left;
                     });
    });
  }

private:
  Value *ids_allow_vectors(const Arguments &first, Value *count) {
    // A stride that is carried across a barrier may have come from an id.
    const bool uses_id = !region_.getArg(field::global_id)->use_empty() ||
                         !region_.getArg(field::narrow_global_id)->use_empty() ||
                         any_of(instructions(region_), [](const Instruction &instruction) {
                           return instruction.hasMetadata(stride_metadata);
                         });
    return uses_id ? ids_are_consecutive(builder_, first, count) : builder_.getTrue();
  }

  /// Runs the wide form at each `step` along `axis` below `wide_end`. Where it fails, and from
  /// `wide_end` to `end`, `fall_back` runs instead, and returns the distance that it covered.
  void emit_wide_loop(const Arguments &first, unsigned axis, Value *step, Value *wide_end,
                      Value *end, function_ref<Value *(const Arguments &, Value *)> fall_back) {
    AllocaInst *done = add_variable(builder_, builder_.getInt32Ty());
    builder_.CreateStore(builder_.getInt32(0), done);
    const auto advance = [&](Value *distance) {
      Value *next = builder_.CreateAdd(read(builder_, done), distance, "", true, true);
      builder_.CreateStore(next, done);
      return next;
    };
    const auto place = [&] {
      return moved_along(builder_, region_, first, axis, read(builder_, done));
    };
    BasicBlock *resume = add_block(builder_, "resume");
    BasicBlock *wide = add_block(builder_, "wide");
    BasicBlock *latch = add_block(builder_, "wide.next");
    BasicBlock *wide_exit = add_block(builder_, "wide.end");
    BasicBlock *remainder = add_block(builder_, "remainder");
    BasicBlock *after = add_block(builder_, "wide.done");
    builder_.CreateBr(resume);

    builder_.SetInsertPoint(resume);
    branch_on(builder_, builder_.CreateICmpULT(read(builder_, done), wide_end), wide, remainder,
              code_.active_items.is_bounded(0) ? Odds::Even : Odds::Likely);
    builder_.SetInsertPoint(wide);
    branch_on(builder_, builder_.call_inline(*code_.wide, place()), latch, remainder, Odds::Likely);
    builder_.SetInsertPoint(latch);
    builder_.CreateCondBr(builder_.CreateICmpULT(advance(step), wide_end), wide, wide_exit);
    builder_.SetInsertPoint(wide_exit);
    branch_on(builder_, builder_.CreateICmpUGE(read(builder_, done), end), after, remainder,
              Odds::Likely);
    builder_.SetInsertPoint(remainder);
    Value *reached = advance(fall_back(place(), read(builder_, done)));
    builder_.CreateCondBr(builder_.CreateICmpULT(reached, end), resume, after);
    builder_.SetInsertPoint(after);
  }

  /// The remainder gets a copy of the slots, so that the wide loop can keep them in registers.
  void call_remainder(Arguments arguments, Value *count, Value *rows) {
    arguments.append({count, rows});
    Type *type = slots_.getAllocatedType();
    AllocaInst *copy = add_variable(builder_, type);
    arguments[field::group_slots] = copy;
    const auto transfer = [&](Value *to, Value *from) {
      if (!remainder_.getArg(field::group_slots)->use_empty()) {
        builder_.CreateStore(builder_.CreateLoad(type, from), to);
      }
    };
    transfer(copy, &slots_);
    builder_.CreateCall(&remainder_, arguments);
    transfer(&slots_, copy);
  }

  KernelFunctionBuilder &builder_;
  const RegionCode &code_;
  Function &region_;
  AllocaInst &slots_;
  Function &remainder_;
  Value *lanes_;
};

void emit_vector_loops(KernelFunctionBuilder &builder, const RegionCode &code,
                       const Arguments &first, const std::array<Value *, axes> &counts,
                       AllocaInst &slots, Compilation &compilation) {
  Function &region = *code.scalar;
  if (code.frame_size != 0) {
    emit_turns(builder, code, first, counts[0]);
    return;
  }
  const bool is_only_masked =
      !code.wide && code.most_scalar_items == 0 && fact::specialized.of(region);
  std::optional<VectorLoops> loops;
  if (!code.wide_runs_all && !is_only_masked) {
    loops.emplace(builder, code, slots, compilation);
  }
  if (code.is_tiled) {
    for_each_along(builder, region, first, 2, counts[2], [&](const Arguments &plane) {
      loops ? loops->emit_tile(plane, counts[0], counts[1])
            : emit_block_in_one_form(builder, code, plane, counts[0], counts[1]);
    });
  } else {
    for_each_row(builder, region, first, counts, [&](const Arguments &row) {
      loops ? loops->emit_row(row, counts[0])
            : emit_block_in_one_form(builder, code, row, counts[0], builder.getInt32(1));
    });
  }
}

Value *own_loops_are_short(IRBuilderBase &builder, Function &region, const Arguments &first) {
  Value *all = builder.getTrue();
  for (const UnitLoop &loop : shared_counts(region)) {
    Value *steps = builder.CreateSub(hoist_from_region(builder, loop.end, first),
                                     hoist_from_region(builder, loop.start, first));
    all = builder.CreateAnd(
        builder.CreateICmpULT(steps, ConstantInt::get(steps->getType(), least_own_vector_steps)),
        all);
  }
  return builder.CreateFreeze(all);
}

} // namespace

RegionCode::RegionCode(Function &region, const Compilation &compilation)
    : scalar(&region), active_items(region, compilation) {}

void emit_item_loops(KernelFunctionBuilder &builder, const RegionCode &code, const Arguments &first,
                     std::array<Value *, axes> counts, AllocaInst &slots,
                     Compilation &compilation) {
  assert(first.size() == code.scalar->arg_size());
  if (const uint64_t narrowed = fact::narrowed_row.of(*code.scalar); narrowed != 0) {
    counts[0] = lesser(builder, counts[0], builder.getInt32(narrowed));
  }
  Value *row_length = counts[0];
  for (unsigned axis = 0; axis < axes; ++axis) {
    counts[axis] = emit_active_count(builder, code.active_items, axis, counts[axis], first);
  }
  if (code.active_items.is_bounded(0) && code.wide && code.most_scalar_items == 0) {
    // Items that are not active do nothing, so they can fill the last vector.
    Value *filled = builder.CreateAdd(counts[0], builder.getInt32(code.wide_lanes - 1));
    counts[0] = lesser(builder, row_length, builder.CreateAnd(filled, -uint64_t{code.wide_lanes}));
  }
  const auto in_vectors = [&] {
    return emit_vector_loops(builder, code, first, counts, slots, compilation), nullptr;
  };
  const auto one_by_one = [&] {
    for_each_row(builder, *code.scalar, first, counts, [&](const Arguments &row) {
      emit_scalar_row(builder, *code.scalar, row, counts[0]);
    });
    return nullptr;
  };
  if (!code.is_vector()) {
    one_by_one();
  } else if (code.along_own_loop) {
    build_choice(builder, own_loops_are_short(builder, *code.scalar, first), Odds::Even, in_vectors,
                 one_by_one);
  } else {
    in_vectors();
  }
}

} // namespace cpudev::compiler
