#include "frontend/spirv_builtins.hpp"

#include "frontend/demangle.hpp"
#include "ir/address_space.hpp"
#include "ir/builtin.hpp"
#include "support/text.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Builds what takes the place of one call.
struct Replacement : IRBuilder<> {
  explicit Replacement(CallInst &replaced) : IRBuilder(&replaced), call(replaced) {}

  Value *call_builtin(StringRef symbol, FunctionType *type, ArrayRef<Value *> arguments) {
    FunctionCallee callee = call.getModule()->getOrInsertFunction(symbol, type);
    CallInst *made = CreateCall(callee, arguments);
    made->setCallingConv(CallingConv::SPIR_FUNC);
    if (auto *function = dyn_cast<Function>(callee.getCallee())) {
      function->setCallingConv(CallingConv::SPIR_FUNC);
    }
    return made;
  }

  CallInst &call;
};

/// SPIR-V has formats and strings in any address space, and OpenCL C only in the constant one.
Value *replace_printf(Replacement &builder) {
  Type *text = builder.getPtrTy(space::constant_memory);
  SmallVector<Value *> arguments(builder.call.args());
  if (arguments.empty() || !arguments.front()->getType()->isPointerTy() ||
      builder.call.getType() != builder.getInt32Ty()) {
    return nullptr;
  }
  for (Value *&argument : arguments) {
    if (argument->getType()->isPointerTy()) {
      argument = builder.CreateAddrSpaceCast(argument, text);
    }
  }
  return builder.call_builtin("printf", FunctionType::get(builder.getInt32Ty(), text, true),
                              arguments);
}

/// The arguments are the condition's text, the file, the line, the function, and six ids.
Value *replace_failed_assertion(Replacement &builder) {
  constexpr unsigned argument_count = 10;
  SmallVector<Value *> numbers;
  for (Value *argument : builder.call.args()) {
    if (argument->getType()->isPointerTy()) {
      numbers.push_back(builder.CreatePtrToInt(argument, builder.getInt64Ty()));
    } else if (argument->getType()->isIntegerTy()) {
      numbers.push_back(builder.CreateZExtOrTrunc(argument, builder.getInt64Ty()));
    }
  }
  if (numbers.size() != argument_count || !builder.call.getType()->isVoidTy()) {
    return nullptr;
  }
  const SmallVector<Type *> types(argument_count, builder.getInt64Ty());
  return builder.call_builtin(mangled_prefix("__fail_assertion") + std::string(argument_count, 'm'),
                              FunctionType::get(builder.getVoidTy(), types, false), numbers);
}

/// The translator makes a pointer of an event. Ours holds nothing, so any value will do for one.
Value *replace_async_copy(Replacement &builder) {
  SmallVector<Value *> arguments(builder.call.args());
  if (arguments.empty() || !builder.call.getType()->isPointerTy()) {
    return nullptr;
  }
  Type *event = BuiltinType{ElementKind::Event}.value_type(builder.getContext());
  arguments.back() = Constant::getNullValue(event);
  const auto types = to_vector(map_range(arguments, std::mem_fn(&Value::getType)));
  // A symbol's suffix is no part of its overload.
  builder.call_builtin(builder.call.getCalledOperand()->getName().str() + ".event",
                       FunctionType::get(event, types, false), arguments);
  return Constant::getNullValue(builder.call.getType());
}

enum class Signs : uint8_t { both, neither, first };

/// The operands have four bytes each, in a vector or packed. The result may be of any size.
template <Signs signs, bool accumulates> Value *replace_dot_product(Replacement &builder) {
  const CallInst &call = builder.call;
  Type *word = builder.getInt32Ty();
  const auto has_four_bytes = [&](unsigned index) {
    const Type *type = call.getArgOperand(index)->getType();
    return type == word || type == FixedVectorType::get(builder.getInt8Ty(), 4);
  };
  if (call.arg_size() < (accumulates ? 3 : 2) || !has_four_bytes(0) || !has_four_bytes(1) ||
      !call.getType()->isIntegerTy()) {
    return nullptr;
  }
  constexpr std::array names{"dot_4x8packed_ss_int", "dot_4x8packed_uu_uint",
                             "dot_4x8packed_su_int"};
  constexpr bool is_signed = signs != Signs::neither;
  Value *first = builder.CreateBitCast(call.getArgOperand(0), word);
  Value *second = builder.CreateBitCast(call.getArgOperand(1), word);
  Value *product = builder.CreateIntCast(
      builder.call_builtin(mangled_prefix(names[to_underlying(signs)]) + "jj",
                           FunctionType::get(word, {word, word}, false), {first, second}),
      call.getType(), is_signed);
  return accumulates
             ? builder.CreateBinaryIntrinsic(is_signed ? Intrinsic::sadd_sat : Intrinsic::uadd_sat,
                                             product, call.getArgOperand(2))
             : product;
}

struct ReplacedFunction {
  StringLiteral name;
  /// Gives null if the call does not fit, which then stays.
  Value *(*replace)(Replacement &);
  /// DPC++ links in a definition for devices that have none, which only sets a flag.
  bool overrides_definition = false;
};

constexpr ReplacedFunction replaced_functions[]{
    {"printf", replace_printf},
    {"__spirv_ocl_printf", replace_printf},
    {"async_work_group_strided_copy", replace_async_copy},
    {"__spirv_SDotKHR", replace_dot_product<Signs::both, false>},
    {"__spirv_UDotKHR", replace_dot_product<Signs::neither, false>},
    {"__spirv_SUDotKHR", replace_dot_product<Signs::first, false>},
    {"__spirv_SDotAccSatKHR", replace_dot_product<Signs::both, true>},
    {"__spirv_UDotAccSatKHR", replace_dot_product<Signs::neither, true>},
    {"__spirv_SUDotAccSatKHR", replace_dot_product<Signs::first, true>},
    {"__devicelib_assert_fail", replace_failed_assertion, true},
};

/// Without its parameters, and without the result's type that the translator may append.
StringRef plain_name(StringRef symbol) {
  if (size_t size = 0; symbol.consume_front("_Z") && !symbol.consumeInteger(10, size)) {
    symbol = symbol.take_front(size);
  }
  return symbol.split("_R").first;
}

const ReplacedFunction *find_replaced(const Function &function) {
  const StringRef name = plain_name(function.getName());
  const auto *row =
      find_if(replaced_functions, [&](const ReplacedFunction &any) { return any.name == name; });
  return row != std::end(replaced_functions) &&
                 (function.isDeclaration() || row->overrides_definition)
             ? row
             : nullptr;
}

/// OpenCL C has work_group_reduce_and where the translator has work_group_reduce_bitwise_and.
void rename_bitwise_fold(Function &function) {
  const StringRef name = plain_name(function.getName());
  const auto [fold, operation] = name.split("_bitwise_");
  if (function.isDeclaration() && fold.contains("_group_") && !operation.empty()) {
    function.setName(mangled_prefix(concat(fold, '_', operation)) +
                     function.getName().split(name).second.str());
  }
}

} // namespace

void adapt_spirv_builtins(Module &module) {
  SmallVector<std::pair<CallInst *, const ReplacedFunction *>> calls;
  for (Function &function : module) {
    rename_bitwise_fold(function);
    if (const ReplacedFunction *row = find_replaced(function)) {
      for (User *user : function.users()) {
        if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledOperand() == &function) {
          calls.emplace_back(call, row);
        }
      }
    }
  }
  for (const auto &[call, row] : calls) {
    Replacement builder(*call);
    if (Value *result = row->replace(builder)) {
      call->replaceAllUsesWith(result);
      call->eraseFromParent();
    }
  }
}

} // namespace cpudev::compiler
