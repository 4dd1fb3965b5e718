#include "vectorize/gather.hpp"

#include "ir/address_space.hpp"
#include "ir/structured_control.hpp"
#include "ir/types.hpp"
#include "ir/vector_operations.hpp"
#include "vectorize/choose_gather_or_block.hpp"
#include "vectorize/lane_by_lane.hpp"
#include "vectorize/permuted_blocks.hpp"
#include "vectorize/unravelled_blocks.hpp"
#include "vectorize/window_loads.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A longer function scatters in loops over the lanes, which compile more quickly.
constexpr unsigned most_instructions_to_scatter_in_line = 300;

/// Each lane's address is `base + index * scale`, with a signed index. One of 32 bits takes half
/// the registers and instructions that pointers would.
struct Addresses {
  Value *base = nullptr;
  Value *index = nullptr;
  uint64_t scale = 1;
};

using Terms = MapVector<Value *, APInt>;

/// Strips from `pointer` all the steps that differ between lanes.
Value *collect_terms(const LaneValues &values, Value *pointer, Terms &terms, APInt &constant) {
  auto *step = dyn_cast<GetElementPtrInst>(pointer);
  if (!step || values.shape(step).is_uniform()) {
    return pointer;
  }
  step->collectOffset(step->getDataLayout(), 64, terms, constant);
  return collect_terms(values, step->getPointerOperand(), terms, constant);
}

bool stays_in_bounds(const Value *pointer, const Value *root) {
  const auto *step = dyn_cast<GetElementPtrInst>(pointer);
  return pointer == root ||
         (step && step->isInBounds() && stays_in_bounds(step->getPointerOperand(), root));
}

/// Moves the uniform part of `row + column` to the base. The indices then stay the same from one
/// iteration of a loop to the next.
Value *without_uniform_part(LaneValues &values, Value *term, Addresses &addresses) {
  using namespace PatternMatch;
  Value *left = nullptr;
  Value *right = nullptr;
  if (!match(term, m_SExt(m_NSWAddLike(m_Value(left), m_Value(right))))) {
    return term;
  }
  if (values.shape(left).is_uniform()) {
    std::swap(left, right);
  }
  if (!values.shape(right).is_uniform()) {
    return term;
  }
  addresses.base =
      values.builder().CreateGEP(ArrayType::get(values.builder().getInt8Ty(), addresses.scale),
                                 addresses.base, values.base(right));
  return left;
}

/// The index of a lone term, in 32 bits if it fits.
Value *narrow_index(LaneValues &values, Value *term) {
  LaneBuilder &builder = values.builder();
  const auto *extension = dyn_cast<ZExtInst>(term);
  const bool fits = ComputeMaxSignificantBits(term, builder.layout()) <= 32 ||
                    (extension && extension->hasNonNeg() && extension->getSrcTy()->isIntegerTy(32));
  Value *index = values.vector(term);
  return fits ? builder.CreateSExtOrTrunc(index, builder.widened(builder.getInt32Ty())) : index;
}

Addresses evenly_spaced(LaneValues &values, Value *pointer) {
  LaneBuilder &builder = values.builder();
  const int64_t stride = values.shape(pointer).stride;
  const unsigned shift = countr_zero<uint64_t>(stride | 8);
  Type *integer = builder.getIntNTy(isInt<32>(stride * builder.lanes()) ? 32 : 64);
  return {values.base(pointer), builder.steps(integer, stride >> shift), uint64_t{1} << shift};
}

Addresses split_address(LaneValues &values, Value *pointer) {
  if (values.shape(pointer).is_exact()) {
    return evenly_spaced(values, pointer);
  }
  LaneBuilder &builder = values.builder();
  Terms terms;
  APInt constant(64, 0);
  Value *root = collect_terms(values, pointer, terms, constant);
  const Shape root_shape = values.shape(root);
  if (!root_shape.is_exact()) {
    return {};
  }
  Value *uniform = builder.getInt(constant);
  terms.remove_if([&](const auto &term) {
    if (!values.shape(term.first).is_uniform()) {
      return false;
    }
    Value *index = builder.CreateSExtOrTrunc(values.base(term.first), builder.getInt64Ty());
    uniform = builder.CreateAdd(builder.CreateMul(index, builder.getInt(term.second)), uniform);
    return true;
  });
  Addresses addresses{builder.CreatePtrAdd(values.base(root), uniform)};

  // Steps that stay within a local or private array are short. Those that leave a private array
  // come back to it, so their sum is short.
  const bool in_bounds = stays_in_bounds(pointer, root);
  const bool small =
      isa<AllocaInst>(root) ||
      (in_bounds && pointer->getType()->getPointerAddressSpace() == space::local_memory &&
       static_cast<uint64_t>(std::abs(root_shape.stride)) * builder.lanes() < small_array_bytes);
  if (terms.size() == 1 && root_shape.stride == 0 && !small) {
    addresses.scale = terms.front().second.getZExtValue();
    addresses.index =
        narrow_index(values, without_uniform_part(values, terms.front().first, addresses));
    return addresses;
  }
  uint64_t scale_bits = root_shape.stride | 8;
  for (const auto &[term, scale] : terms) {
    scale_bits |= scale.getZExtValue();
  }
  const unsigned shift = countr_zero(scale_bits);
  addresses.scale = uint64_t{1} << shift;
  Type *integer = builder.getIntNTy(small ? 32 : 64);
  addresses.index = builder.steps(integer, root_shape.stride >> shift);
  if (small && !in_bounds) {
    addresses.base =
        builder.CreatePtrAdd(values.base(root), builder.CreateAnd(uniform, addresses.scale - 1));
    Value *whole = builder.CreateTrunc(builder.CreateAShr(uniform, shift), integer);
    addresses.index = builder.CreateAdd(builder.splat(whole), addresses.index);
  }
  for (const auto &[term, scale] : terms) {
    Value *index = builder.CreateSExtOrTrunc(values.vector(term), builder.widened(integer));
    Value *factor = ConstantInt::getSigned(index->getType(), scale.getSExtValue() >> shift);
    addresses.index = builder.CreateAdd(builder.CreateMul(index, factor), addresses.index);
  }
  return addresses;
}

/// `index` is a vector, or one lane of it.
Value *address_at(LaneBuilder &builder, const Addresses &addresses, Value *index) {
  if (!addresses.base) {
    return index;
  }
  return builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), addresses.scale), addresses.base,
                           index);
}

Addresses find_addresses(LaneValues &values, Value *pointer) {
  Addresses addresses = split_address(values, pointer);
  if (addresses.base) {
    // Or LLVM would fold the base's own steps into the vector.
    addresses.base = values.builder().CreateFreeze(addresses.base);
  } else {
    addresses.index = values.vector(pointer);
  }
  return addresses;
}

/// For elements that no gather instruction has room for, such as float4.
Value *gather_vectors(LaneBuilder &builder, const Addresses &addresses, LoadInst &load,
                      Value *mask) {
  Value *index = mask ? redirect_inactive(builder, addresses.index, mask) : addresses.index;
  SmallVector<Value *> loaded;
  LaneExtractor indices(builder, index);
  for (unsigned lane = 0; lane < builder.lanes(); ++lane) {
    Value *address = address_at(builder, addresses, indices.next());
    loaded.push_back(builder.CreateAlignedLoad(load.getType(), address, load.getAlign()));
  }
  return builder.concatenate(loaded);
}

/// The same for a store, with all lanes active. They store in order, as in a loop over them.
void scatter_vectors(LaneValues &values, const Addresses &addresses, StoreInst &store) {
  LaneBuilder &builder = values.builder();
  Value *all = values.vector(store.getValueOperand());
  const unsigned count = element_count(store.getValueOperand()->getType());
  LaneExtractor indices(builder, addresses.index);
  for (unsigned lane = 0; lane < builder.lanes(); ++lane) {
    Value *own = builder.CreateShuffleVector(all, createSequentialMask(lane * count, count, 0));
    builder.CreateAlignedStore(own, address_at(builder, addresses, indices.next()),
                               store.getAlign());
  }
}

/// What a gather or scatter instruction moves in one lane, or null if none has room for `type`.
Type *lane_type(LaneBuilder &builder, Type *type) {
  if (!type->isVectorTy()) {
    return type;
  }
  const uint64_t bits = builder.layout().getTypeSizeInBits(type);
  return type->isPtrOrPtrVectorTy() || bits > 64 || !isPowerOf2_64(bits) ? nullptr
                                                                         : builder.getIntNTy(bits);
}

Value *gather_anywhere(LaneBuilder &builder, const Addresses &addresses, LoadInst &load,
                       Value *mask) {
  Type *element = lane_type(builder, load.getType());
  if (!element) {
    return gather_vectors(builder, addresses, load, mask);
  }
  Value *loaded = builder.CreateMaskedGather(builder.widened(element),
                                             address_at(builder, addresses, addresses.index),
                                             load.getAlign(), mask);
  return builder.CreateBitCast(loaded, builder.widened(load.getType()));
}

void scatter_anywhere(LaneValues &values, const Addresses &addresses, StoreInst &store,
                      Value *mask) {
  LaneBuilder &builder = values.builder();
  const Type *type = store.getValueOperand()->getType();
  if (classify_access(store, values.shapes()) != Access::Scattered ||
      !hasNItemsOrLess(instructions(store.getFunction()), most_instructions_to_scatter_in_line)) {
    run_lane_by_lane(values, store, mask);
  } else if (mask) {
    // A test of an index's bounds passes in all lanes, and counting is faster than finding bits.
    build_choice(
        builder, builder.all_lanes(mask), Odds::Even,
        [&] { return run_lane_by_lane(values, store, nullptr); },
        [&] { return run_lane_by_lane(values, store, mask); });
  } else if (type->isVectorTy() && type->getPrimitiveSizeInBits() == 128 &&
             type->getScalarSizeInBits() <= 64 && !store.isVolatile() &&
             values.shape(store.getPointerOperand()).is_exact()) {
    scatter_vectors(values, addresses, store);
  } else if ((type->isIntegerTy() || type->isFloatTy() || type->isDoubleTy()) &&
             type->getScalarSizeInBits() <= 64) {
    builder.CreateMaskedScatter(values.vector(store.getValueOperand()),
                                address_at(builder, addresses, addresses.index), store.getAlign());
  } else {
    run_lane_by_lane(values, store, nullptr);
  }
}

/// As in `seen[label[i]] = 1`. Neighbours often set the same flag, and so do other threads.
bool sets_flags(const LaneValues &values, const StoreInst &store) {
  return store.isSimple() && store.getPointerAddressSpace() == space::global_memory &&
         values.shape(store.getValueOperand()).is_uniform() &&
         !values.shape(store.getPointerOperand()).is_strided();
}

/// If all lanes are active and store their one value at one address, a single store does for them.
Value *try_one_store(LaneValues &values, const Addresses &addresses, StoreInst &store, Value *mask,
                     function_ref<Value *()> otherwise) {
  LaneBuilder &builder = values.builder();
  // An inactive lane may hold poison.
  Value *indices = builder.CreateFreeze(addresses.index);
  Value *first = builder.CreateExtractElement(indices, uint64_t{0});
  Value *agrees = builder.both(mask, builder.CreateICmpEQ(indices, builder.splat(first)));
  const auto once = [&] {
    builder.CreateAlignedStore(values.base(store.getValueOperand()),
                               address_at(builder, addresses, first), store.getAlign());
    return nullptr;
  };
  return build_choice(builder, builder.all_lanes(agrees), Odds::Even, once, otherwise);
}

Value *try_block_first(LaneValues &values, const Addresses &addresses, Instruction &access,
                       Value *mask, function_ref<Value *()> otherwise) {
  if (addresses.base && may_be_unravelled_block(values, access, addresses.scale)) {
    return access_unravelled_block(values, access, addresses.base, addresses.index, mask,
                                   otherwise);
  }
  return (!addresses.base || addresses.scale == 4) && may_be_permuted_block(values, access)
             ? access_permuted_block(values, access, addresses.base, addresses.index, mask,
                                     otherwise)
             : otherwise();
}

bool has_window(const LaneValues &values, const Addresses &addresses, const LoadInst &load) {
  return addresses.base && addresses.index->getType()->isIntOrIntVectorTy(32) &&
         8 * addresses.scale == load.getType()->getPrimitiveSizeInBits() &&
         may_load_window(values, load);
}

} // namespace

Value *gather(LaneValues &values, LoadInst &load, Value *mask) {
  const Addresses addresses = find_addresses(values, load.getPointerOperand());
  const auto anywhere = [&] { return gather_anywhere(values.builder(), addresses, load, mask); };
  return has_window(values, addresses, load)
             ? load_window(values, load, addresses.base, addresses.index, mask, anywhere)
             : try_block_first(values, addresses, load, mask, anywhere);
}

void scatter(LaneValues &values, StoreInst &store, Value *mask) {
  const Addresses addresses = find_addresses(values, store.getPointerOperand());
  const auto anywhere = [&] { return scatter_anywhere(values, addresses, store, mask), nullptr; };
  try_block_first(values, addresses, store, mask, [&]() -> Value * {
    return sets_flags(values, store) ? try_one_store(values, addresses, store, mask, anywhere)
                                     : anywhere();
  });
}

} // namespace cpudev::compiler
