#include "workgroup/group_loops.hpp"

#include "ir/structured_control.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Joined groups have about this many items at most, as the test for cancellation is between
/// ranges.
constexpr uint64_t most_range_items = 1 << 16;
/// A cache line of floats.
constexpr uint64_t band_rows = 16;
/// A smaller launch in bands would have too few parts to share out.
constexpr uint64_t least_banded_items = 1 << 16;

/// Repeats `step`, which gets the number of groups left and returns how many it ran.
void emit_cancellable_loop(IRBuilderBase &builder, const LaunchGeometry &launch,
                           function_ref<Value *(Value *)> step) {
  const auto may_continue = [&](Value *left) {
    LoadInst *cancelled =
        builder.CreateAlignedLoad(builder.getInt32Ty(), launch.cancelled, Align(4));
    cancelled->setAtomic(AtomicOrdering::Monotonic);
    cancelled->setMetadata(between_groups_metadata, MDNode::get(builder.getContext(), {}));
    return builder.CreateAnd(builder.CreateIsNotNull(left), builder.CreateIsNull(cancelled));
  };
  AllocaInst *left = add_variable(builder, builder.getInt64Ty());
  builder.CreateStore(builder.CreateSub(launch.end_group, launch.first_group), left);
  build_if(builder, may_continue(read(builder, left)), [&] {
    build_repeat(builder, [&] {
      Value *before = read(builder, left);
      Value *after = builder.CreateSub(before, step(before));
      builder.CreateStore(after, left);
      return may_continue(after);
    });
  });
}

Value *most_joined_groups(IRBuilderBase &builder, const LaunchGeometry &launch) {
  Value *zeros =
      builder.CreateBinaryIntrinsic(Intrinsic::ctlz, launch.group_items, builder.getTrue());
  return builder.CreateLShr(builder.getInt64(most_range_items), builder.CreateXor(zeros, 63));
}

/// Sets `range` on `axis` to `groups` groups from `id`, or as much of them as the launch has.
void cover(IRBuilderBase &builder, const LaunchGeometry &launch, unsigned axis, Value *id,
           Value *groups, ItemRange &range) {
  Value *whole = builder.CreateMul(groups, launch.local_size[axis]);
  range.group_id[axis] = id;
  range.start[axis] = builder.CreateMul(id, launch.local_size[axis]);
  range.size[axis] =
      launch.has_whole_groups || whole == builder.getInt64(1)
          ? whole
          : lesser(builder, whole, builder.CreateSub(launch.global_size[axis], range.start[axis]));
}

void for_each_in_rows(IRBuilderBase &builder, const LaunchGeometry &launch, Value *most_groups,
                      RangeRunner run) {
  std::array<AllocaInst *, axes> id{};
  for (unsigned axis = 0; axis < axes; ++axis) {
    id[axis] = add_variable(builder, builder.getInt64Ty());
    builder.CreateStore(axis == 0 ? launch.first_group : builder.getInt64(0), id[axis]);
  }
  Value *one = builder.getInt64(1);
  const bool is_one_row = launch.group_count[1] == one && launch.group_count[2] == one;
  if (!is_one_row) {
    // A 1-D launch never takes this branch, and so avoids the divisions.
    build_if(builder, builder.CreateICmpUGE(launch.first_group, launch.group_count[0]), [&] {
      Value *row = builder.CreateUDiv(launch.first_group, launch.group_count[0]);
      builder.CreateStore(builder.CreateURem(launch.first_group, launch.group_count[0]), id[0]);
      builder.CreateStore(builder.CreateURem(row, launch.group_count[1]), id[1]);
      builder.CreateStore(builder.CreateUDiv(row, launch.group_count[1]), id[2]);
    });
  }
  emit_cancellable_loop(builder, launch, [&](Value *left) {
    Value *groups = one;
    if (most_groups != one) {
      groups = lesser(builder, lesser(builder, left, most_groups),
                      builder.CreateSub(launch.group_count[0], read(builder, id[0])));
    }
    ItemRange range{.groups = groups};
    for (unsigned axis = 0; axis < axes; ++axis) {
      cover(builder, launch, axis, read(builder, id[axis]), axis == 0 ? groups : one, range);
    }
    run(range);
    if (is_one_row) {
      builder.CreateStore(builder.CreateAdd(range.group_id[0], groups), id[0]);
      return groups;
    }
    Value *carry = groups;
    for (unsigned axis = 0; axis < axes; ++axis) {
      Value *next = builder.CreateAdd(range.group_id[axis], carry);
      Value *wraps = builder.CreateICmpEQ(next, launch.group_count[axis]);
      builder.CreateStore(builder.CreateSelect(wraps, builder.getInt64(0), next), id[axis]);
      carry = builder.CreateZExt(wraps, builder.getInt64Ty());
    }
    return groups;
  });
}

} // namespace

LaunchGeometry without_groups(IRBuilderBase &builder, const LaunchGeometry &launch,
                              Value *condition) {
  const auto volume = [&](const AxisValues &sizes) {
    return builder.CreateMul(builder.CreateMul(sizes[0], sizes[1]), sizes[2]);
  };
  // The branch spares other launches the divisions.
  const auto renumbered = [&](Value *group) {
    const auto items_before = [&] {
      Value *items = volume(launch.global_size);
      Value *groups = volume(launch.group_count);
      return builder.CreateAdd(builder.CreateMul(group, builder.CreateUDiv(items, groups)),
                               lesser(builder, group, builder.CreateURem(items, groups)));
    };
    return build_choice(builder, condition, Odds::Even, items_before, [&] { return group; });
  };
  LaunchGeometry single = launch;
  single.first_group = renumbered(launch.first_group);
  single.end_group = renumbered(launch.end_group);
  const auto replace = [&](Value *&value, Value *replacement) {
    value = condition == builder.getTrue() ? replacement
                                           : builder.CreateSelect(condition, replacement, value);
  };
  replace(single.group_items, builder.getInt64(1));
  for (unsigned axis = 0; axis < axes; ++axis) {
    replace(single.local_size[axis], builder.getInt64(1));
    replace(single.group_count[axis], launch.global_size[axis]);
  }
  return single;
}

void for_each_group(IRBuilderBase &builder, const LaunchGeometry &launch, RangeRunner run) {
  for_each_in_rows(builder, launch, builder.getInt64(1), run);
}

void for_each_span(IRBuilderBase &builder, const LaunchGeometry &launch, RangeRunner run) {
  for_each_in_rows(builder, launch, most_joined_groups(builder, launch), run);
}

void for_each_short_span(IRBuilderBase &builder, const LaunchGeometry &launch, uint64_t most_groups,
                         RangeRunner run) {
  for_each_in_rows(builder, launch, builder.getInt64(most_groups), run);
}

void for_each_band_part(IRBuilderBase &builder, const LaunchGeometry &launch, unsigned lanes,
                        RangeRunner run) {
  Value *one = builder.getInt64(1);
  Value *row_groups = launch.group_count[0];
  Value *is_large =
      builder.CreateICmpUGE(builder.CreateMul(launch.global_size[0], launch.global_size[1]),
                            builder.getInt64(least_banded_items));
  // In rows of groups.
  Value *band_height = builder.CreateSelect(
      is_large,
      builder.CreateAdd(builder.CreateUDiv(builder.getInt64(band_rows - 1), launch.local_size[1]),
                        one),
      one);
  emit_cancellable_loop(builder, launch, [&](Value *left) {
    Value *group = builder.CreateSub(launch.end_group, left);
    Value *row = builder.CreateUDiv(group, row_groups);
    Value *y = builder.CreateURem(row, launch.group_count[1]);
    Value *below_top = builder.CreateURem(y, band_height);
    Value *top = builder.CreateSub(y, below_top);
    Value *height = lesser(builder, band_height, builder.CreateSub(launch.group_count[1], top));

    Value *band_groups = builder.CreateMul(height, row_groups);
    Value *place = builder.CreateAdd(builder.CreateMul(below_top, row_groups),
                                     builder.CreateURem(group, row_groups));
    Value *groups = lesser(builder, lesser(builder, left, most_joined_groups(builder, launch)),
                           builder.CreateSub(band_groups, place));
    // Maps a position among the band's groups to a column. It never decreases, and ends at the
    // width.
    const auto column_at = [&](Value *position) {
      Value *even = builder.CreateUDiv(builder.CreateMul(position, launch.local_size[0]), height);
      Value *step = builder.CreateSelect(is_large, builder.getInt64(lanes), one);
      Value *column =
          lesser(builder, builder.CreateAnd(even, builder.CreateNeg(step)), launch.global_size[0]);
      return builder.CreateSelect(builder.CreateICmpEQ(position, band_groups),
                                  launch.global_size[0], column);
    };
    ItemRange range;
    range.group_id[0] = builder.getInt64(0);
    range.start[0] = column_at(place);
    range.size[0] = builder.CreateSub(column_at(builder.CreateAdd(place, groups)), range.start[0]);
    cover(builder, launch, 1, top, height, range);
    cover(builder, launch, 2, builder.CreateUDiv(row, launch.group_count[1]), one, range);
    build_if(builder, builder.CreateIsNotNull(range.size[0]), [&] { run(range); });
    return groups;
  });
}

} // namespace cpudev::compiler
