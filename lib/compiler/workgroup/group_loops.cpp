#include "workgroup/group_loops.hpp"

#include "ir/structured_control.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Cancellation is looked for between boxes.
constexpr uint64_t most_box_items = 1 << 16;
/// A cache line of floats.
constexpr uint64_t band_rows = 16;
/// A smaller launch in bands would have too few parts to share out.
constexpr uint64_t least_banded_items = 1 << 16;

/// Repeats `step`, which gets the number of groups left and returns how many it ran.
void until_done(IRBuilderBase &builder, const Launch &launch, function_ref<Value *(Value *)> step) {
  const auto may_go_on = [&](Value *left) {
    LoadInst *cancelled =
        builder.CreateAlignedLoad(builder.getInt32Ty(), launch.cancelled, Align(4));
    cancelled->setAtomic(AtomicOrdering::Monotonic);
    return builder.CreateAnd(builder.CreateIsNotNull(left), builder.CreateIsNull(cancelled));
  };
  AllocaInst *left = add_variable(builder, builder.getInt64Ty());
  builder.CreateStore(builder.CreateSub(launch.end_group, launch.first_group), left);
  build_if(builder, may_go_on(read(builder, left)), [&] {
    build_repeat(builder, [&] {
      Value *before = read(builder, left);
      Value *after = builder.CreateSub(before, step(before));
      builder.CreateStore(after, left);
      return may_go_on(after);
    });
  });
}

Value *most_joined_groups(IRBuilderBase &builder, const Launch &launch) {
  Value *zeros =
      builder.CreateBinaryIntrinsic(Intrinsic::ctlz, launch.group_items, builder.getTrue());
  return builder.CreateLShr(builder.getInt64(most_box_items), builder.CreateXor(zeros, 63));
}

/// Sets `box` on `axis` to `groups` groups from `id`, or as much of them as the launch has.
void cover(IRBuilderBase &builder, const Launch &launch, unsigned axis, Value *id, Value *groups,
           Box &box) {
  Value *whole = builder.CreateMul(groups, launch.local_size[axis]);
  box.group_id[axis] = id;
  box.start[axis] = builder.CreateMul(id, launch.local_size[axis]);
  box.size[axis] =
      whole == builder.getInt64(1)
          ? whole
          : lesser(builder, whole, builder.CreateSub(launch.global_size[axis], box.start[axis]));
}

void walk_rows(IRBuilderBase &builder, const Launch &launch, bool joins, BoxRunner run) {
  std::array<AllocaInst *, axes> id{};
  for (unsigned axis = 0; axis < axes; ++axis) {
    id[axis] = add_variable(builder, builder.getInt64Ty());
    builder.CreateStore(axis == 0 ? launch.first_group : builder.getInt64(0), id[axis]);
  }
  // Never so in a 1-D launch, which is spared the divisions.
  build_if(builder, builder.CreateICmpUGE(launch.first_group, launch.group_count[0]), [&] {
    Value *row = builder.CreateUDiv(launch.first_group, launch.group_count[0]);
    builder.CreateStore(builder.CreateURem(launch.first_group, launch.group_count[0]), id[0]);
    builder.CreateStore(builder.CreateURem(row, launch.group_count[1]), id[1]);
    builder.CreateStore(builder.CreateUDiv(row, launch.group_count[1]), id[2]);
  });
  until_done(builder, launch, [&](Value *left) {
    Value *one = builder.getInt64(1);
    Value *groups = one;
    if (joins) {
      groups = lesser(builder, lesser(builder, left, most_joined_groups(builder, launch)),
                      builder.CreateSub(launch.group_count[0], read(builder, id[0])));
    }
    Box box;
    for (unsigned axis = 0; axis < axes; ++axis) {
      cover(builder, launch, axis, read(builder, id[axis]), axis == 0 ? groups : one, box);
    }
    run(box);
    Value *carry = groups;
    for (unsigned axis = 0; axis < axes; ++axis) {
      Value *next = builder.CreateAdd(box.group_id[axis], carry);
      Value *wraps = builder.CreateICmpEQ(next, launch.group_count[axis]);
      builder.CreateStore(builder.CreateSelect(wraps, builder.getInt64(0), next), id[axis]);
      carry = builder.CreateZExt(wraps, builder.getInt64Ty());
    }
    return groups;
  });
}

} // namespace

Launch without_groups(IRBuilderBase &builder, const Launch &launch) {
  const auto volume = [&](const AxisValues &sizes) {
    return builder.CreateMul(builder.CreateMul(sizes[0], sizes[1]), sizes[2]);
  };
  Value *items = volume(launch.global_size);
  Value *groups = volume(launch.group_count);
  Value *each = builder.CreateUDiv(items, groups);
  Value *left_over = builder.CreateURem(items, groups);
  const auto items_before = [&](Value *group) {
    return builder.CreateAdd(builder.CreateMul(group, each), lesser(builder, group, left_over));
  };
  Launch single = launch;
  single.group_items = builder.getInt64(1);
  single.local_size.fill(single.group_items);
  single.group_count = launch.global_size;
  single.first_group = items_before(launch.first_group);
  single.end_group = items_before(launch.end_group);
  return single;
}

void walk_groups(IRBuilderBase &builder, const Launch &launch, BoxRunner run) {
  walk_rows(builder, launch, false, run);
}

void walk_spans(IRBuilderBase &builder, const Launch &launch, BoxRunner run) {
  walk_rows(builder, launch, true, run);
}

void walk_bands(IRBuilderBase &builder, const Launch &launch, unsigned lanes, BoxRunner run) {
  Value *one = builder.getInt64(1);
  Value *across = launch.group_count[0];
  Value *is_large =
      builder.CreateICmpUGE(builder.CreateMul(launch.global_size[0], launch.global_size[1]),
                            builder.getInt64(least_banded_items));
  // In rows of groups.
  Value *band_height = builder.CreateSelect(
      is_large,
      builder.CreateAdd(builder.CreateUDiv(builder.getInt64(band_rows - 1), launch.local_size[1]),
                        one),
      one);
  until_done(builder, launch, [&](Value *left) {
    Value *group = builder.CreateSub(launch.end_group, left);
    Value *row = builder.CreateUDiv(group, across);
    Value *y = builder.CreateURem(row, launch.group_count[1]);
    Value *below_top = builder.CreateURem(y, band_height);
    Value *top = builder.CreateSub(y, below_top);
    Value *height = lesser(builder, band_height, builder.CreateSub(launch.group_count[1], top));

    Value *band_groups = builder.CreateMul(height, across);
    Value *place =
        builder.CreateAdd(builder.CreateMul(below_top, across), builder.CreateURem(group, across));
    Value *groups = lesser(builder, lesser(builder, left, most_joined_groups(builder, launch)),
                           builder.CreateSub(band_groups, place));
    const auto column_at = [&](Value *position) {
      Value *even = builder.CreateUDiv(builder.CreateMul(position, launch.local_size[0]), height);
      Value *step = builder.CreateSelect(is_large, builder.getInt64(lanes), one);
      Value *column =
          lesser(builder, builder.CreateAnd(even, builder.CreateNeg(step)), launch.global_size[0]);
      return builder.CreateSelect(builder.CreateICmpEQ(position, band_groups),
                                  launch.global_size[0], column);
    };
    Box box;
    box.group_id[0] = builder.getInt64(0);
    box.start[0] = column_at(place);
    box.size[0] = builder.CreateSub(column_at(builder.CreateAdd(place, groups)), box.start[0]);
    cover(builder, launch, 1, top, height, box);
    cover(builder, launch, 2, builder.CreateUDiv(row, launch.group_count[1]), one, box);
    build_if(builder, builder.CreateIsNotNull(box.size[0]), [&] { run(box); });
    return groups;
  });
}

} // namespace cpudev::compiler
