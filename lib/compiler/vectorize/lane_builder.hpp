// Builds operations on values that have a lane for each of several work-items.
#pragma once

#include "ir/vector_unit.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// A scalar becomes a vector, an OpenCL vector one that holds each item's elements side by side,
/// and a struct a struct of those. A null mask means all lanes.
class LaneBuilder : public llvm::IRBuilder<> {
public:
  LaneBuilder(llvm::Function &function, unsigned lanes, const VectorUnit &unit);

  unsigned lanes() const { return lanes_; }
  const VectorUnit &unit() const { return unit_; }
  const llvm::DataLayout &layout() const { return GetInsertBlock()->getDataLayout(); }

  llvm::Type *widened(llvm::Type *type) const;
  llvm::Value *splat(llvm::Value *value);
  /// 0, `stride`, twice that, and so on.
  llvm::Constant *steps(llvm::Type *integer, int64_t stride) const;

  llvm::Value *both(llvm::Value *mask, llvm::Value *condition);
  llvm::Value *or_all_lanes(llvm::Value *mask);
  llvm::Value *mask_bits(llvm::Value *mask);
  llvm::Value *any_lane(llvm::Value *mask);
  llvm::Value *all_lanes(llvm::Value *mask);
  /// Each lane of `vector` `times` over.
  llvm::Value *stretch(llvm::Value *vector, unsigned times);
  llvm::Value *blend(llvm::Value *mask, llvm::Value *chosen, llvm::Value *otherwise);

  /// Element `index` of every item's OpenCL vector.
  llvm::Value *component(llvm::Value *wide, unsigned index);
  /// The same with an index of 32 bits for each item. The count of elements is a power of two.
  llvm::Value *component_at(llvm::Value *wide, llvm::Value *indices);
  /// The reverse of component(): takes an element from each of `components` in turn.
  llvm::Value *interleave(llvm::ArrayRef<llvm::Value *> components);

  llvm::Value *concatenate(llvm::ArrayRef<llvm::Value *> vectors);

private:
  /// Whether small elements move in whole words, which shifts take apart.
  bool transposes_words(const llvm::Type *element, unsigned count) const;
  /// A transposition by halves shares its steps among the components: n log n shuffles, not n^2.
  bool transposes_by_halves(const llvm::Type *element, unsigned count) const;
  /// AVX2 shuffles quickly only within the halves of a register, each of which holds a float4.
  bool transposes_in_blocks(const llvm::Type *element, unsigned count) const;
  /// Pairs items 4 apart in a register, and then transposes both halves at once.
  llvm::Value *component_of_four(llvm::Value *wide, unsigned index);
  llvm::Value *interleave_four(llvm::ArrayRef<llvm::Value *> components);
  llvm::Value *permute_components(llvm::Value *wide, llvm::Value *indices);

  unsigned lanes_;
  const VectorUnit &unit_;
};

} // namespace cpudev::compiler
