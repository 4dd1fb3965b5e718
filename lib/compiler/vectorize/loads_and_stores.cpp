#include "vectorize/loads_and_stores.hpp"

#include "ir/structured_control.hpp"
#include "vectorize/block_access.hpp"
#include "vectorize/choose_gather_or_block.hpp"
#include "vectorize/gather.hpp"
#include "vectorize/lane_by_lane.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A stride seldom fails, so a vector of several registers gets the shorter code for that case.
bool prefers_short_fallback(const LaneBuilder &builder) {
  return builder.lanes() > builder.unit().native_lanes();
}

} // namespace

void widen_load(LaneValues &values, LoadInst &load, Value *mask) {
  LaneBuilder &builder = values.builder();
  const Access kind = classify_access(load, values.shapes());
  const auto lane_by_lane = [&] { return run_lane_by_lane(values, load, mask); };
  Value *result = nullptr;
  if (kind == Access::LaneByLane) {
    result = lane_by_lane();
  } else if (kind == Access::Scattered) {
    result = gather(values, load, mask);
  } else {
    result = build_choice(
        builder, values.holds(load.getPointerOperand()), Odds::Likely,
        [&] {
          return kind == Access::Uniform ? builder.splat(values.copy_on_bases(load))
                                         : load_block(values, load, mask);
        },
        [&] {
          return prefers_short_fallback(builder) || load.getType()->isIntOrIntVectorTy(1)
                     ? lane_by_lane()
                     : gather(values, load, mask);
        });
  }
  values.define(&load).vector = result;
}

void widen_store(LaneValues &values, StoreInst &store, Value *mask) {
  LaneBuilder &builder = values.builder();
  const Access kind = classify_access(store, values.shapes());
  const auto lane_by_lane = [&] { return run_lane_by_lane(values, store, mask); };
  if (kind == Access::Uniform && values.shape(store.getPointerOperand()).is_uniform() &&
      values.shape(store.getValueOperand()).is_uniform()) {
    values.copy_on_bases(store);
  } else if (kind == Access::Uniform || accesses_each_lane(kind)) {
    lane_by_lane();
  } else {
    build_choice(
        builder, values.holds(store.getPointerOperand()), Odds::Likely,
        [&] { return store_block(values, store, mask), nullptr; }, lane_by_lane);
  }
}

} // namespace cpudev::compiler
