#include "builtins/collectives.hpp"

#include "ir/item.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

std::optional<BuiltinType> type_for_letter(const Definition &body, char letter) {
  constexpr std::pair<char, BuiltinType> fixed_types[] = {{'i', {ElementKind::Int}},
                                                          {'u', {ElementKind::UInt}},
                                                          {'z', {ElementKind::ULong}},
                                                          {'m', {ElementKind::UInt, 4}},
                                                          {'s', {ElementKind::MemoryScope}}};
  const auto *row = find_if(fixed_types, [&](const auto &any) { return any.first == letter; });
  if (row != std::end(fixed_types)) {
    return row->second;
  }
  const BuiltinType &first = body.parameter(0);
  return first.is_number() && (letter == 'T' || first.element_count == 1) ? std::optional(first)
                                                                          : std::nullopt;
}

} // namespace

Value *call_intrinsic(Definition &body, ItemIntrinsic intrinsic, ArrayRef<Value *> arguments) {
  return body.CreateCall(declare_intrinsic(*body.function.getParent(), intrinsic), arguments);
}

Value *count_items(Definition &body, ItemIntrinsic size) {
  Value *count = body.getInt32(1);
  for (unsigned axis = 0; axis < axes; ++axis) {
    Value *length = call_intrinsic(body, size, body.getInt32(axis));
    count = body.CreateMul(count, body.CreateTrunc(length, count->getType()), "", true, true);
  }
  return count;
}

bool has_prototype(const Definition &body, StringRef prototype) {
  const StringRef letters = prototype.drop_front(2);
  const auto is_of_letter = [&](const BuiltinType &type, char letter) {
    return type == type_for_letter(body, letter);
  };
  if (!std::ranges::equal(body.overload.parameters, letters, is_of_letter)) {
    return false;
  }
  if (prototype[0] == 'v') {
    return body.result_type()->isVoidTy();
  }
  const std::optional<BuiltinType> result = type_for_letter(body, prototype[0]);
  return result && body.result_type() == result->value_type(body.getContext());
}

std::optional<NamedFold> NamedFold::parse(const Definition &body, StringRef text) {
  const auto [before, after] = text.split("logical_");
  const std::string plain = (before + after).str();
  StringRef rest = plain;
  std::optional<Fold> fold = Fold::take(rest);
  if (!fold || !rest.empty() || body.overload.parameters.empty()) {
    return std::nullopt;
  }
  using enum Fold::Operator;
  const BuiltinType &type = body.parameter(0);
  const bool is_bitwise = fold->operation >= And;
  const bool is_logical = !after.empty();
  if (fold->operation == UnsignedMin || fold->operation == UnsignedMax ||
      (is_bitwise && !type.has_integers()) ||
      (is_logical && (!is_bitwise || type != BuiltinType{ElementKind::Int}))) {
    return std::nullopt;
  }
  if (type.has_integers() && !type.has_signed_integers() &&
      (fold->operation == Min || fold->operation == Max)) {
    fold->operation = fold->operation == Min ? UnsignedMin : UnsignedMax;
  }
  return NamedFold{*fold, is_logical};
}

Value *NamedFold::apply(Definition &body, function_ref<Value *(Value *)> emit) const {
  Value *operand = body.argument(0);
  if (!is_logical) {
    return emit(operand);
  }
  // The identity of `and` has all bits set.
  return body.CreateAnd(emit(body.CreateZExt(body.CreateIsNotNull(operand), operand->getType())),
                        1);
}

} // namespace cpudev::compiler
