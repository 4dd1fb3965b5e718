#include "vectorize/loads_and_stores.hpp"

#include "ir/address_space.hpp"
#include "ir/structured_control.hpp"
#include "vectorize/block_access.hpp"
#include "vectorize/choose_gather_or_block.hpp"
#include "vectorize/gather.hpp"
#include "vectorize/lane_by_lane.hpp"
#include "vectorize/permuted_blocks.hpp"
#include "vectorize/short_arrays.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A stride seldom fails, so a vector of several registers gets the shorter code for that case.
/// That of `i ^ k` fails for every small `k`.
bool prefers_short_fallback(const LaneValues &values, Instruction &access) {
  return values.builder().lanes() > values.builder().unit().native_lanes() &&
         !may_be_permuted_block(values, access);
}

/// Gathers and masked accesses cannot be volatile. These fences keep them in their place instead.
void keep_order(LaneBuilder &builder, Instruction &access, Access kind) {
  if (access.isVolatile() && kind != Access::LaneByLane &&
      getLoadStoreAddressSpace(&access) != space::private_memory) {
    builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  }
}

} // namespace

void widen_load(LaneValues &values, LoadInst &load, Value *mask) {
  LaneBuilder &builder = values.builder();
  const Access kind = classify_access(load, values.shapes());
  const auto lane_by_lane = [&] { return run_lane_by_lane(values, load, mask); };
  Value *result = nullptr;
  keep_order(builder, load, kind);
  if (kind == Access::LaneByLane) {
    result = lane_by_lane();
  } else if (kind == Access::Scattered) {
    result = short_array_length(load, values.shapes(), builder.unit()) != 0
                 ? load_from_short_array(values, load)
                 : gather(values, load, mask);
  } else {
    result = build_choice(
        builder, values.holds(load.getPointerOperand()), Odds::Likely,
        [&] {
          return kind == Access::Uniform ? builder.splat(values.copy_on_bases(load))
                                         : load_block(values, load, mask);
        },
        [&] {
          return prefers_short_fallback(values, load) || load.getType()->isIntOrIntVectorTy(1)
                     ? lane_by_lane()
                     : gather(values, load, mask);
        });
  }
  keep_order(builder, load, kind);
  values.define(&load).vector = result;
}

void widen_store(LaneValues &values, StoreInst &store, Value *mask) {
  LaneBuilder &builder = values.builder();
  const Access kind = classify_access(store, values.shapes());
  const auto lane_by_lane = [&] { return run_lane_by_lane(values, store, mask); };
  keep_order(builder, store, kind);
  if (kind == Access::Uniform && values.shape(store.getPointerOperand()).is_uniform() &&
      values.shape(store.getValueOperand()).is_uniform()) {
    values.copy_on_bases(store);
  } else if (kind == Access::Uniform || kind == Access::LaneByLane) {
    lane_by_lane();
  } else if (kind == Access::Scattered &&
             short_array_length(store, values.shapes(), builder.unit()) != 0) {
    store_to_short_array(values, store, mask);
  } else if (kind == Access::Scattered) {
    scatter(values, store, mask);
  } else {
    build_choice(
        builder, values.holds(store.getPointerOperand()), Odds::Likely,
        [&] { return store_block(values, store, mask), nullptr; },
        [&] {
          return may_be_permuted_block(values, store) ? (scatter(values, store, mask), nullptr)
                                                      : lane_by_lane();
        });
  }
  keep_order(builder, store, kind);
}

} // namespace cpudev::compiler
