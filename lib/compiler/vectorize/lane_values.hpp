// What each value of a region has become in its vector code.
#pragma once

#include "analysis/shapes.hpp"
#include "vectorize/lane_builder.hpp"

namespace cpudev::compiler {

/// The forms of one value. Those that go unused are deleted later.
struct Forms {
  /// Of a strided value.
  llvm::Value *base = nullptr;
  /// Of a conditional one: whether the stride holds.
  llvm::Value *holds = nullptr;
  /// Of any value that is not exactly strided, unless it has components.
  llvm::Value *vector = nullptr;
  /// Of an OpenCL vector that was put together, or read, element by element.
  llvm::SmallVector<llvm::Value *, 0> components;
};

/// A form that does not exist yet is built where the builder is.
class LaneValues {
public:
  LaneValues(LaneBuilder &builder, const Shapes &shapes) : builder_(builder), shapes_(shapes) {}

  LaneBuilder &builder() const { return builder_; }
  const Shapes &shapes() const { return shapes_; }
  Shape shape(const llvm::Value *value) const { return shapes_.of(value); }

  Forms &define(const llvm::Value *value) { return forms_[value]; }

  llvm::Value *base(llvm::Value *value) const;
  llvm::Value *holds(llvm::Value *value) const;
  llvm::Value *vector(llvm::Value *value);
  llvm::Value *component(llvm::Value *value, unsigned index);

  /// A copy of `instruction` on the bases of its operands.
  llvm::Instruction *copy_on_bases(const llvm::Instruction &instruction);

private:
  const Forms &forms_of(const llvm::Value *value) const;

  LaneBuilder &builder_;
  const Shapes &shapes_;
  llvm::DenseMap<const llvm::Value *, Forms> forms_;
};

} // namespace cpudev::compiler
