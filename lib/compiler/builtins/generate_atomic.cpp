// The atomic functions: atom_* and atomic_* of OpenCL C 1.2, those of 3.0, and those of
// cl_ext_float_atomics.
#include "builtins/generate.hpp"

#include "ir/address_space.hpp"

#include <array>

namespace cpudev::compiler {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

llvm::Value *compare_and_swap(Definition &body, llvm::Value *expected, AtomicOrdering ordering) {
  llvm::Type *bits = body.getIntNTy(expected->getType()->getScalarSizeInBits());
  return body.CreateAtomicCmpXchg(body.argument(0), body.CreateBitCast(expected, bits),
                                  body.CreateBitCast(body.argument(2), bits), {}, ordering,
                                  ordering);
}

llvm::Value *compare_and_exchange(Definition &body, AtomicOrdering ordering) {
  llvm::Value *expected = body.CreateLoad(body.argument(2)->getType(), body.argument(1));
  llvm::Value *outcome = compare_and_swap(body, expected, ordering);
  llvm::Value *swapped = body.CreateExtractValue(outcome, 1);
  // After a success, the expected value may be another work-item's to read.
  llvm::BasicBlock *failed = llvm::BasicBlock::Create(body.getContext(), "", &body.function);
  llvm::BasicBlock *done = llvm::BasicBlock::Create(body.getContext(), "", &body.function);
  body.CreateCondBr(swapped, done, failed);
  body.SetInsertPoint(failed);
  body.CreateStore(body.CreateExtractValue(outcome, 0), body.argument(1));
  body.CreateBr(done);
  body.SetInsertPoint(done);
  return swapped;
}

llvm::Value *store_atomically(Definition &body, llvm::Value *value, AtomicOrdering ordering) {
  llvm::StoreInst *store = body.CreateStore(value, body.argument(0));
  store->setAtomic(ordering);
  return store;
}

llvm::Value *update_atomically(Definition &body, AtomicRMWInst::BinOp how, llvm::Value *value,
                               AtomicOrdering ordering) {
  return body.CreateAtomicRMW(how, body.argument(0), value, {}, ordering);
}

template <AtomicRMWInst::BinOp if_signed, AtomicRMWInst::BinOp if_unsigned = if_signed>
llvm::Value *emit_update(Definition &body, AtomicOrdering ordering) {
  return update_atomically(body, body.parameter(0).has_signed_integers() ? if_signed : if_unsigned,
                           body.argument(1), ordering);
}

template <AtomicRMWInst::BinOp if_real, AtomicRMWInst::BinOp... if_integer>
llvm::Value *emit_arithmetic(Definition &body, AtomicOrdering ordering) {
  return body.parameter(0).has_integers() ? emit_update<if_integer...>(body, ordering)
                                          : emit_update<if_real>(body, ordering);
}

template <AtomicRMWInst::BinOp how>
llvm::Value *emit_update_by_one(Definition &body, AtomicOrdering ordering) {
  return update_atomically(body, how, llvm::ConstantInt::get(body.result_type(), 1), ordering);
}

llvm::Value *emit_cmpxchg(Definition &body, AtomicOrdering ordering) {
  return body.CreateExtractValue(compare_and_swap(body, body.argument(1), ordering), 0);
}

llvm::Value *emit_atomic_load(Definition &body, AtomicOrdering ordering) {
  llvm::LoadInst *load = body.CreateLoad(body.result_type(), body.argument(0));
  load->setAtomic(ordering);
  return load;
}

llvm::Value *emit_atomic_store(Definition &body, AtomicOrdering ordering) {
  return store_atomically(body, body.argument(1), ordering);
}

llvm::Value *emit_atomic_init(Definition &body, AtomicOrdering) {
  return body.CreateStore(body.argument(1), body.argument(0));
}

llvm::Value *emit_flag_set(Definition &body, AtomicOrdering ordering) {
  return body.CreateIsNotNull(
      update_atomically(body, AtomicRMWInst::Xchg, body.getInt32(1), ordering));
}

llvm::Value *emit_flag_clear(Definition &body, AtomicOrdering ordering) {
  return store_atomically(body, body.getInt32(0), ordering);
}

struct AtomicOperation {
  /// What the first parameter may point to. An arithmetic object is an integer or of an atomic
  /// type.
  enum Object : uint8_t { Number, Arithmetic, Integer, Flag };
  enum Gives : uint8_t { Nothing, Value, Truth };

  llvm::StringLiteral name;
  Object object;
  Gives gives;
  /// The number of parameters between the first and any orders.
  unsigned operands;
  llvm::Value *(*emit)(Definition &, AtomicOrdering);
  /// The first operand points to the expected value, and a second order applies on failure.
  bool may_fail = false;
};

constexpr auto atomic_operations = [] {
  using enum AtomicOperation::Object;
  using enum AtomicOperation::Gives;
  return std::to_array<AtomicOperation>({
      {"add", Arithmetic, Value, 1, emit_arithmetic<AtomicRMWInst::FAdd, AtomicRMWInst::Add>},
      {"sub", Arithmetic, Value, 1, emit_arithmetic<AtomicRMWInst::FSub, AtomicRMWInst::Sub>},
      {"and", Integer, Value, 1, emit_update<AtomicRMWInst::And>},
      {"or", Integer, Value, 1, emit_update<AtomicRMWInst::Or>},
      {"xor", Integer, Value, 1, emit_update<AtomicRMWInst::Xor>},
      {"min", Arithmetic, Value, 1,
       emit_arithmetic<AtomicRMWInst::FMin, AtomicRMWInst::Min, AtomicRMWInst::UMin>},
      {"max", Arithmetic, Value, 1,
       emit_arithmetic<AtomicRMWInst::FMax, AtomicRMWInst::Max, AtomicRMWInst::UMax>},
      {"xchg", Number, Value, 1, emit_update<AtomicRMWInst::Xchg>},
      {"exchange", Number, Value, 1, emit_update<AtomicRMWInst::Xchg>},
      {"inc", Integer, Value, 0, emit_update_by_one<AtomicRMWInst::Add>},
      {"dec", Integer, Value, 0, emit_update_by_one<AtomicRMWInst::Sub>},
      {"cmpxchg", Integer, Value, 2, emit_cmpxchg},
      {"compare_exchange_strong", Number, Truth, 2, compare_and_exchange, true},
      {"compare_exchange_weak", Number, Truth, 2, compare_and_exchange, true},
      {"load", Number, Value, 0, emit_atomic_load},
      {"store", Number, Nothing, 1, emit_atomic_store},
      {"init", Number, Nothing, 1, emit_atomic_init},
      {"flag_test_and_set", Flag, Truth, 0, emit_flag_set},
      {"flag_clear", Flag, Nothing, 0, emit_flag_clear},
  });
}();

bool fits_object(const BuiltinType &pointer, AtomicOperation::Object object) {
  if (object == AtomicOperation::Arithmetic) {
    object = pointer.is_atomic ? AtomicOperation::Number : AtomicOperation::Integer;
  }
  return pointer.is_pointer() && pointer.address_space != space::constant_memory &&
         pointer.element_count == 1 &&
         (object == AtomicOperation::Flag      ? pointer.element == ElementKind::Int
          : object == AtomicOperation::Integer ? pointer.has_integers()
                                               : pointer.has_numbers());
}

/// Whether the parameters after the operands are `orders` orders, and then perhaps a scope.
bool fits_orders(llvm::ArrayRef<BuiltinType> rest, unsigned orders) {
  if (orders != 0 && !rest.empty() && rest.back() == BuiltinType{ElementKind::MemoryScope}) {
    rest = rest.drop_back();
  }
  return rest.size() == orders &&
         llvm::count(rest, BuiltinType{ElementKind::MemoryOrder}) == std::ssize(rest);
}

bool fits_atomic(Definition &body, const AtomicOperation &operation, bool is_explicit) {
  const llvm::ArrayRef<BuiltinType> parameters = body.overload.parameters;
  if (parameters.size() <= operation.operands || !fits_object(parameters[0], operation.object)) {
    return false;
  }
  llvm::Type *value = parameters[0].value_type(body.getContext());
  for (unsigned index = 1; index <= operation.operands; ++index) {
    if (parameters[index].value_type(body.getContext()) != value ||
        parameters[index].is_pointer() != (operation.may_fail && index == 1)) {
      return false;
    }
  }
  const llvm::Type *results[] = {body.getVoidTy(), value, body.getInt1Ty()};
  const unsigned orders = operation.may_fail ? 2 : 1;
  return body.result_type() == results[operation.gives] &&
         fits_orders(parameters.drop_front(1 + operation.operands), is_explicit ? orders : 0);
}

/// Any order but the relaxed one is met by the strongest. The choice goes once this is inlined.
llvm::Value *emit_explicit_atomic(Definition &body, const AtomicOperation &operation) {
  llvm::BasicBlock *relaxed = llvm::BasicBlock::Create(body.getContext(), "", &body.function);
  llvm::BasicBlock *ordered = llvm::BasicBlock::Create(body.getContext(), "", &body.function);
  llvm::Value *any_order = body.argument(operation.operands + 1);
  if (operation.may_fail) {
    any_order = body.CreateOr(body.CreateIsNotNull(any_order),
                              body.CreateIsNotNull(body.argument(operation.operands + 2)));
  }
  body.CreateCondBr(body.CreateIsNull(any_order), relaxed, ordered);

  body.SetInsertPoint(relaxed);
  llvm::Value *result = operation.emit(body, AtomicOrdering::Monotonic);
  body.CreateRet(body.result_type()->isVoidTy() ? nullptr : result);
  body.SetInsertPoint(ordered);
  return operation.emit(body, AtomicOrdering::SequentiallyConsistent);
}

} // namespace

llvm::Value *generate_atomic(Definition &body) {
  llvm::StringRef name = body.overload.name;
  if (!name.consume_front("atomic_") && !name.consume_front("atom_")) {
    return nullptr;
  }
  name.consume_front("fetch_");
  const bool is_explicit = name.consume_back("_explicit");
  const auto *operation = llvm::find_if(
      atomic_operations, [&](const AtomicOperation &any) { return any.name == name; });
  if (operation == atomic_operations.end() || !fits_atomic(body, *operation, is_explicit)) {
    return nullptr;
  }
  if (is_explicit) {
    return emit_explicit_atomic(body, *operation);
  }
  // The functions of OpenCL C 1.2 take plain integers, and order nothing.
  return operation->emit(body, body.parameter(0).is_atomic ? AtomicOrdering::SequentiallyConsistent
                                                           : AtomicOrdering::Monotonic);
}

} // namespace cpudev::compiler
