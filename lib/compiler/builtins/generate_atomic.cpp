// The atomic functions: atom_* and atomic_* of OpenCL C 1.2, and those of 3.0.
#include "builtins/generate.hpp"

namespace cpudev::compiler {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

struct AtomicUpdate {
  llvm::StringRef name;
  AtomicRMWInst::BinOp if_signed;
  AtomicRMWInst::BinOp if_unsigned = if_signed;
};

constexpr AtomicUpdate atomic_updates[]{
    {"add", AtomicRMWInst::Add},
    {"sub", AtomicRMWInst::Sub},
    {"and", AtomicRMWInst::And},
    {"or", AtomicRMWInst::Or},
    {"xor", AtomicRMWInst::Xor},
    {"min", AtomicRMWInst::Min, AtomicRMWInst::UMin},
    {"max", AtomicRMWInst::Max, AtomicRMWInst::UMax},
    {"xchg", AtomicRMWInst::Xchg},
    {"exchange", AtomicRMWInst::Xchg},
};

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

/// `operands` counts the arguments that precede any orders and scope.
llvm::Value *emit_atomic(Definition &body, llvm::StringRef operation, unsigned operands,
                         AtomicOrdering ordering) {
  const auto is = [&](llvm::StringRef name, unsigned arity) {
    return operation == name && operands == arity;
  };
  const auto update = [&](AtomicRMWInst::BinOp how, llvm::Value *value) {
    return body.CreateAtomicRMW(how, body.argument(0), value, {}, ordering);
  };
  for (const AtomicUpdate &each : atomic_updates) {
    if (is(each.name, 2)) {
      return update(body.overload.first_is_signed() ? each.if_signed : each.if_unsigned,
                    body.argument(1));
    }
  }
  if (is("inc", 1) || is("dec", 1)) {
    return update(operation == "inc" ? AtomicRMWInst::Add : AtomicRMWInst::Sub,
                  llvm::ConstantInt::get(body.result_type(), 1));
  }
  if (is("load", 1)) {
    llvm::LoadInst *load = body.CreateLoad(body.result_type(), body.argument(0));
    load->setAtomic(ordering);
    return load;
  }
  if (is("cmpxchg", 3)) {
    return body.CreateExtractValue(compare_and_swap(body, body.argument(1), ordering), 0);
  }
  if (is("compare_exchange_strong", 3) || is("compare_exchange_weak", 3)) {
    return compare_and_exchange(body, ordering);
  }
  if (is("flag_test_and_set", 1)) {
    return body.CreateIsNotNull(update(AtomicRMWInst::Xchg, body.getInt32(1)));
  }
  return is("flag_clear", 1) ? store_atomically(body, body.getInt32(0), ordering)
         : is("store", 2)    ? store_atomically(body, body.argument(1), ordering)
         : is("init", 2)     ? body.CreateStore(body.argument(1), body.argument(0))
                             : nullptr;
}

/// Any order but the relaxed one is met by the strongest. The choice goes once this is inlined.
llvm::Value *emit_explicit_atomic(Definition &body, llvm::StringRef operation) {
  const llvm::StringRef parameters = body.overload.parameters;
  const unsigned orders = operation.starts_with("compare_") ? 2 : 1;
  const unsigned trailing = orders + (parameters.ends_with("memory_scope") ? 1 : 0);
  if (body.function.arg_size() <= trailing) {
    return nullptr;
  }
  const unsigned operands = body.function.arg_size() - trailing;
  llvm::BasicBlock *relaxed = llvm::BasicBlock::Create(body.getContext(), "", &body.function);
  llvm::BasicBlock *ordered = llvm::BasicBlock::Create(body.getContext(), "", &body.function);
  llvm::Value *any_order = body.argument(operands);
  if (orders == 2) {
    any_order = body.CreateOr(body.CreateIsNotNull(any_order),
                              body.CreateIsNotNull(body.argument(operands + 1)));
  }
  body.CreateCondBr(body.CreateIsNull(any_order), relaxed, ordered);

  body.SetInsertPoint(relaxed);
  llvm::Value *result = emit_atomic(body, operation, operands, AtomicOrdering::Monotonic);
  body.CreateRet(body.result_type()->isVoidTy() ? nullptr : result);
  body.SetInsertPoint(ordered);
  return emit_atomic(body, operation, operands, AtomicOrdering::SequentiallyConsistent);
}

} // namespace

llvm::Value *define_atomic(Definition &body) {
  llvm::StringRef operation = body.overload.name;
  if (!(operation.consume_front("atomic_") || operation.consume_front("atom_")) ||
      !body.overload.parameters.starts_with('P')) {
    return nullptr;
  }
  operation.consume_front("fetch_");
  if (operation.consume_back("_explicit")) {
    return emit_explicit_atomic(body, operation);
  }
  const bool is_of_version_3 = llvm::StringRef(body.overload.parameters).contains("_Atomic");
  return emit_atomic(body, operation, body.function.arg_size(),
                     is_of_version_3 ? AtomicOrdering::SequentiallyConsistent
                                     : AtomicOrdering::Monotonic);
}

} // namespace cpudev::compiler
