#include "ir/folds.hpp"

#include "ir/types.hpp"
#include "ir/vector_operations.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// In the order of Fold::Kind.
constexpr StringLiteral fold_kind_names[] = {"reduce_", "scan_inclusive_", "scan_exclusive_"};

/// An instruction's opcode, or else an intrinsic.
struct Combiner {
  unsigned opcode = 0;
  Intrinsic::ID intrinsic = Intrinsic::not_intrinsic;
};

struct OperatorRow {
  StringLiteral name;
  Combiner of_integers;
  Combiner of_floats;
};

/// In the order of Fold::Operator.
constexpr OperatorRow operator_rows[] = {
    {"add", {Instruction::Add}, {Instruction::FAdd}},
    {"mul", {Instruction::Mul}, {Instruction::FMul}},
    {"min", {.intrinsic = Intrinsic::smin}, {.intrinsic = Intrinsic::minnum}},
    {"max", {.intrinsic = Intrinsic::smax}, {.intrinsic = Intrinsic::maxnum}},
    {"umin", {.intrinsic = Intrinsic::umin}, {}},
    {"umax", {.intrinsic = Intrinsic::umax}, {}},
    {"and", {Instruction::And}, {}},
    {"or", {Instruction::Or}, {}},
    {"xor", {Instruction::Xor}, {}},
};
static_assert(std::size(operator_rows) == to_underlying(Fold::Operator::Xor) + 1);

Combiner combiner_of(Fold::Operator operation, const Type *type) {
  const OperatorRow &row = operator_rows[to_underlying(operation)];
  return type->isFPOrFPVectorTy() ? row.of_floats : row.of_integers;
}

} // namespace

std::optional<Fold> Fold::take(StringRef &text) {
  StringRef rest = text;
  const auto *name =
      find_if(fold_kind_names, [&](StringRef any) { return rest.consume_front(any); });
  const auto *row =
      find_if(operator_rows, [&](const OperatorRow &any) { return rest.consume_front(any.name); });
  if (name == std::end(fold_kind_names) || row == std::end(operator_rows)) {
    return std::nullopt;
  }
  text = rest;
  return Fold{static_cast<Kind>(name - fold_kind_names),
              static_cast<Operator>(row - operator_rows)};
}

std::string Fold::text() const {
  return (fold_kind_names[to_underlying(kind)] + operator_rows[to_underlying(operation)].name)
      .str();
}

Constant *Fold::identity(Type *type) const {
  const Combiner combiner = combiner_of(operation, type);
  const bool is_exclusive = kind == Kind::ExclusiveScan;
  if (combiner.opcode != 0) {
    return ConstantExpr::getBinOpIdentity(combiner.opcode, type, false, /*NSZ=*/is_exclusive);
  }
  if (type->isIntOrIntVectorTy()) {
    const Constant *scalar =
        ConstantExpr::getIntrinsicIdentity(combiner.intrinsic, type->getScalarType());
    return ConstantInt::get(type, scalar->getUniqueInteger());
  }
  // An infinity would replace operands that are all NaN.
  return is_exclusive ? ConstantFP::getInfinity(type, operation == Operator::Max)
                      : ConstantFP::getQNaN(type);
}

Value *Fold::combine(IRBuilderBase &builder, Value *one, Value *other) const {
  const Combiner combiner = combiner_of(operation, one->getType());
  return combiner.opcode != 0
             ? builder.CreateBinOp(static_cast<Instruction::BinaryOps>(combiner.opcode), one, other)
             : builder.CreateBinaryIntrinsic(combiner.intrinsic, one, other);
}

Value *Fold::reduce(IRBuilderBase &builder, Value *vector) const {
  for (unsigned half = element_count(vector->getType()) / 2; half > 1; half /= 2) {
    Value *low = slice(builder, vector, 0, half);
    vector = combine(builder, low, slice(builder, vector, half, half));
  }
  Value *first = builder.CreateExtractElement(vector, uint64_t{0});
  return combine(builder, first, builder.CreateExtractElement(vector, 1));
}

Value *Fold::reduce_clusters(IRBuilderBase &builder, Value *vector, Value *size) const {
  const unsigned lanes = element_count(vector->getType());
  for (unsigned distance = 1; distance < lanes; distance *= 2) {
    SmallVector<int> partners;
    for (unsigned lane = 0; lane < lanes; ++lane) {
      partners.push_back(static_cast<int>(lane ^ distance));
    }
    Value *paired = combine(builder, vector, builder.CreateShuffleVector(vector, partners));
    vector = builder.CreateSelect(builder.CreateICmpUGT(size, builder.getInt32(distance)), paired,
                                  vector);
  }
  return vector;
}

Value *Fold::scan_inclusive(IRBuilderBase &builder, Value *vector) const {
  Value *nothing = identity(vector->getType());
  for (unsigned distance = 1; distance < element_count(vector->getType()); distance *= 2) {
    vector = combine(builder, shift_in(builder, nothing, vector, distance), vector);
  }
  return vector;
}

Value *shift_in(IRBuilderBase &builder, Value *before, Value *vector, unsigned distance) {
  const unsigned lanes = element_count(vector->getType());
  return builder.CreateShuffleVector(before, vector,
                                     createSequentialMask(lanes - distance, lanes, 0));
}

} // namespace cpudev::compiler
