// How a value differs from one lane to the next, and how each operation carries that on.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// No local or private array is this long, so offsets within one have room to spare in 32 bits.
inline constexpr uint64_t small_array_bytes = 1 << 30;

/// A strided value is its base plus `stride` times the lane's number, in wrapping arithmetic, in
/// each active lane where it is not poison. The base is a scalar. It is worked out even when the
/// first lane is inactive or overflows, so it carries no flag that could make it poison.
struct Shape {
  enum class Kind : uint8_t { Unknown, Strided, Varying };

  static Shape varying() { return {Kind::Varying}; }
  static Shape strided(int64_t stride) { return {Kind::Strided, stride}; }
  /// Strided, with lanes that pass neither end of the type's range.
  static Shape unwrapped(int64_t stride) { return {Kind::Strided, stride, false, true, true}; }
  static Shape uniform() { return unwrapped(0); }

  bool is_strided() const { return kind == Kind::Strided; }
  bool is_exact() const { return is_strided() && !conditional; }
  bool is_uniform() const { return is_exact() && stride == 0; }
  bool never_wraps(bool is_signed) const { return is_signed ? no_signed_wrap : no_unsigned_wrap; }
  bool operator==(const Shape &) const = default;

  Kind kind = Kind::Unknown;
  int64_t stride = 0;
  /// The stride holds only when a test at run time says so.
  bool conditional = false;
  /// These hold from the base to the last lane that has a work-item, active or not. They come from
  /// the ids and from checks, never from `nsw` or `nuw`: LLVM runs an instruction with those flags
  /// for items that overflow, as long as they do not use the result.
  bool no_signed_wrap = false;
  bool no_unsigned_wrap = false;
};

/// What is true of a value that is sometimes `one` and sometimes `other`, in all lanes alike.
Shape join(const Shape &one, const Shape &other);

/// What must hold of an instruction's strided operand for its result to be strided too.
enum class Check : uint8_t {
  None,
  /// The lanes do not wrap around.
  InRange,
  /// The operation is monotonic, and gives the first lane and the last the same result.
  SameResult,
  /// The results of the first lane and the last are as far apart as the lanes are.
  SameDistance,
  /// A minimum, maximum or absolute value leaves all lanes as they are.
  Unclamped,
  /// No lane equals the other operand.
  Misses,
  /// The other operand has zeros in all the bits that differ between lanes.
  BitsClear,
  /// It has ones there.
  BitsSet,
  /// A select takes the operand.
  Selected,
};

struct Derivation {
  Shape shape = Shape::varying();
  Check check = Check::None;
  /// Of the check, or of an extension.
  bool is_signed = false;
  unsigned operand = 0;
};

using ShapeLookup = llvm::function_ref<Shape(const llvm::Value *)>;

/// For an instruction without effects that is not a phi. The shape leaves out its own check.
Derivation derive(const llvm::Instruction &instruction, ShapeLookup shape_of, unsigned lanes);

/// The base of a strided instruction, from the bases of its operands.
llvm::Value *emit_base(llvm::IRBuilderBase &builder, const llvm::Instruction &instruction,
                       const Derivation &derivation, llvm::ArrayRef<llvm::Value *> bases);

/// Whether the check holds. `checked` is the shape of its operand.
llvm::Value *emit_check(llvm::IRBuilderBase &builder, const llvm::Instruction &instruction,
                        const Derivation &derivation, llvm::ArrayRef<llvm::Value *> bases,
                        const Shape &checked, unsigned lanes);

/// True only if the lanes do not wrap and `compare` gives `result` in all of them. Its check is
/// SameResult. This costs one comparison in a loop, where the check and the base cost three.
/// `distance` is from the first lane of the operand that moves to the last.
llvm::Value *emit_all_give(llvm::IRBuilderBase &builder, const llvm::ICmpInst &compare, bool result,
                           const Derivation &derivation, llvm::ArrayRef<llvm::Value *> bases,
                           int64_t distance);

} // namespace cpudev::compiler
