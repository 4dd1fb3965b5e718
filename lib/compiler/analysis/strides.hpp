// Stride rules: the shape of an operation's result, from the shapes of its operands. shapes.hpp
// defines the terms, and applies the rules to a whole function.
//
// Terms. A strided value is its base plus its stride times the lane's number, in wrapping
// arithmetic, in each active lane where it is not poison. The base is a scalar. The span is the
// distance from the first lane to the last.
//
// How it works. Sums, constant multiples, truncations and addresses carry a stride exactly.
// Extensions, shifts, divisions, masks, comparisons and clamps carry one for most vectors. Their
// rules name a Check, which scalar code can make on the first lane and the last. A select carries
// the stride of the operand that its weights say it takes, even if the other has none.
//
// Why it is correct. A rule relies only on what holds for every lane, inactive ones included. The
// flags `nsw`, `nuw` and `inbounds` speak only of the items that use a result. In
// `if (i >= k) a[i - k]` the first lane may overflow, and LLVM may have moved the subtraction out
// of its guard. So:
// - The exact rules are identities of wrapping arithmetic. A base is computed without flags
//   (transforms/stride_bases.hpp), so an overflow in the first lane does not make it poison.
// - That lanes do not wrap is known only from the ids and from checks, never from a flag. A span
//   must fit half of its type's range, so the first and last lanes are in order exactly if none
//   wraps. What a monotonic operation then gives at both ends, it gives between them.
// - `or disjoint` counts as a sum, and `zext nneg` as a sign extension. They differ from those only
//   in lanes where they are poison.
// - A 32-bit index that serves only `inbounds` addresses in local or private memory needs no check.
//   One lane uses it, the array is under 1 GiB, and the other lanes are within a span of that one.
//   A generic pointer may reach a larger buffer, and so gets the check.
//
// Cost. A rule looks at an instruction's operands, and at most at its direct users.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Instruction.h>

namespace cpudev::compiler {

/// No local or private array is this long, so offsets within one have room to spare in 32 bits.
inline constexpr uint64_t small_array_bytes = 1 << 30;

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
  /// These hold from the base to the last lane that has a work-item, active or not.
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
  /// The other operand has ones in all those bits.
  BitsSet,
  /// A select takes the operand.
  Selected,
};

struct Derivation {
  Shape shape = Shape::varying();
  Check check = Check::None;
  /// Of the check, or of an extension.
  bool is_signed = false;
  /// The operand that the check is about.
  unsigned operand = 0;
};

using ShapeLookup = llvm::function_ref<Shape(const llvm::Value *)>;

/// For an instruction without effects that is not a phi. The shape supposes that its check passes.
Derivation derive(const llvm::Instruction &instruction, ShapeLookup shape_of, unsigned lanes);

} // namespace cpudev::compiler
