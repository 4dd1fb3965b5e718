#include "frontend/spirv_builtins.hpp"

#include "frontend/demangle.hpp"
#include "ir/address_space.hpp"
#include "ir/builtin.hpp"
#include "ir/types.hpp"
#include "support/text.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Without its parameters, and without the result's type that the translator may append.
StringRef plain_name(StringRef symbol) {
  if (size_t size = 0; symbol.consume_front("_Z") && !symbol.consumeInteger(10, size)) {
    symbol = symbol.take_front(size);
  }
  return symbol.split("_R").first;
}

/// A type that OpenCL C lacks becomes `void`, which fits no built-in.
std::string mangled_number(const Type *type, bool is_signed) {
  const std::string vector = type->isVectorTy() ? concat("Dv", element_count(type), '_') : "";
  const unsigned bits = type->getScalarSizeInBits();
  if (type->isFPOrFPVectorTy()) {
    return vector + (bits == 16 ? "Dh" : bits == 32 ? "f" : "d");
  }
  return vector + (is_contained({8U, 16U, 32U, 64U}, bits)
                       ? (is_signed ? "csil" : "htjm")[Log2_32(bits / 8)]
                       : 'v');
}

bool has_signed_operand(StringRef symbol, StringRef name) {
  const StringRef element = symbol.split(name).second.ltrim("Dv0123456789_");
  return element.find_first_of("acsil") == 0;
}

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

  /// The first `signed_count` arguments are signed, if they are integers.
  Value *call_overload(StringRef name, Type *result, ArrayRef<Value *> arguments,
                       size_t signed_count = 0) {
    const auto types = to_vector(map_range(arguments, std::mem_fn(&Value::getType)));
    std::string symbol = mangled_prefix(name);
    for (const auto [index, type] : enumerate(types)) {
      symbol += mangled_number(type, index < signed_count);
    }
    return call_builtin(symbol, FunctionType::get(result, types, false), arguments);
  }

  /// False if one is no integer.
  bool resize_integers(MutableArrayRef<Value *> values, Type *type) {
    if (!all_of(values, [](const Value *value) { return value->getType()->isIntegerTy(); })) {
      return false;
    }
    for (Value *&value : values) {
      value = CreateZExtOrTrunc(value, type);
    }
    return true;
  }

  StringRef name() const { return plain_name(call.getCalledOperand()->getName()); }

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

/// The translator passes a pointer for the pair of results. The second is what the first cannot
/// hold.
template <Instruction::BinaryOps operation, bool is_signed = false>
Value *replace_extended_arithmetic(Replacement &builder) {
  const CallInst &call = builder.call;
  Type *type = call.arg_size() == 3 ? call.getArgOperand(1)->getType() : nullptr;
  auto *pair = type ? dyn_cast_or_null<StructType>(call.getParamStructRetType(0)) : nullptr;
  if (!pair || !type->isIntOrIntVectorTy() || call.getArgOperand(2)->getType() != type ||
      pair->elements() != ArrayRef{type, type}) {
    return nullptr;
  }
  Value *left = call.getArgOperand(1);
  Value *right = call.getArgOperand(2);
  Value *low = builder.CreateBinOp(operation, left, right);
  Value *high = nullptr;
  if (operation == Instruction::Mul) {
    high = builder.call_overload("mul_hi", type, {left, right}, is_signed ? 2 : 0);
  } else {
    high = builder.CreateZExt(operation == Instruction::Add ? builder.CreateICmpULT(low, left)
                                                            : builder.CreateICmpULT(left, right),
                              type);
  }
  builder.CreateStore(low, builder.CreateStructGEP(pair, call.getArgOperand(0), 0));
  return builder.CreateStore(high, builder.CreateStructGEP(pair, call.getArgOperand(0), 1));
}

/// The result may be of another size than the operand.
Value *replace_bit_count(Replacement &builder) {
  const CallInst &call = builder.call;
  Value *operand = call.arg_size() == 1 ? call.getArgOperand(0) : nullptr;
  if (!operand || !operand->getType()->isIntOrIntVectorTy() ||
      !call.getType()->isIntOrIntVectorTy() ||
      element_count(operand->getType()) != element_count(call.getType())) {
    return nullptr;
  }
  return builder.CreateZExtOrTrunc(builder.CreateUnaryIntrinsic(Intrinsic::ctpop, operand),
                                   call.getType());
}

/// These are OpenCL C's max and min of floating-point numbers.
Value *replace_common_extreme(Replacement &builder) {
  return builder.call_overload(builder.name().drop_front().take_front(3), builder.call.getType(),
                               to_vector_of<Value *>(builder.call.args()));
}

/// The last two arguments are the offset and the count, which may be of any size.
Value *replace_bit_field(Replacement &builder) {
  SmallVector<Value *> arguments(builder.call.args());
  if (arguments.size() < 3) {
    return nullptr;
  }
  const auto range = MutableArrayRef(arguments).take_back(2);
  if (!builder.resize_integers(range, builder.getInt32Ty())) {
    return nullptr;
  }
  // The signs of the operands do not matter to these.
  return builder.call_overload(builder.name(), builder.call.getType(), arguments);
}

/// SPIR-V's group instructions take vectors, booleans and ids of any size. OpenCL C's functions
/// take one number, and ids of one type.
Value *replace_group_function(Replacement &builder) {
  SmallVector<Value *> arguments(builder.call.args());
  Value *operand = arguments.empty() ? nullptr : arguments.front();
  const StringRef name = builder.name();
  const bool is_vote = name.ends_with("all_equal");
  if (!operand || builder.call.getType() != (is_vote ? builder.getInt32Ty() : operand->getType()) ||
      !builder.resize_integers(MutableArrayRef(arguments).drop_front(),
                               builder.getIntNTy(name.starts_with("work_") ? 64 : 32))) {
    return nullptr;
  }
  const size_t signed_count =
      has_signed_operand(builder.call.getCalledOperand()->getName(), name) ? 1 : 0;
  const auto apply = [&](Value *element) {
    const bool is_boolean = element->getType()->isIntegerTy(1);
    arguments.front() = is_boolean ? builder.CreateZExt(element, builder.getInt32Ty()) : element;
    Value *result =
        builder.call_overload(name, is_vote ? builder.getInt32Ty() : arguments.front()->getType(),
                              arguments, signed_count);
    return is_boolean && !is_vote ? builder.CreateIsNotNull(result) : result;
  };
  if (!operand->getType()->isVectorTy()) {
    return apply(operand);
  }
  Value *whole = Constant::getAllOnesValue(builder.call.getType());
  for (unsigned index = 0; index < element_count(operand->getType()); ++index) {
    Value *result = apply(builder.CreateExtractElement(operand, index));
    whole = is_vote ? builder.CreateAnd(whole, result)
                    : builder.CreateInsertElement(whole, result, index);
  }
  return whole;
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
    {"__spirv_IAddCarry", replace_extended_arithmetic<Instruction::Add>},
    {"__spirv_ISubBorrow", replace_extended_arithmetic<Instruction::Sub>},
    {"__spirv_UMulExtended", replace_extended_arithmetic<Instruction::Mul>},
    {"__spirv_SMulExtended", replace_extended_arithmetic<Instruction::Mul, true>},
    {"popcount", replace_bit_count},
    {"fmax_common", replace_common_extreme},
    {"fmin_common", replace_common_extreme},
    {"bitfield_insert", replace_bit_field},
    {"bitfield_extract_signed", replace_bit_field},
    {"bitfield_extract_unsigned", replace_bit_field},
    {"__devicelib_assert_fail", replace_failed_assertion, true},
};

bool is_group_function(StringRef name) {
  constexpr StringLiteral operations[]{"reduce_", "scan_", "broadcast", "shuffle", "all_equal"};
  return (name.starts_with("work_group_") || name.starts_with("sub_group_")) &&
         any_of(operations, [&](StringRef operation) { return name.contains(operation); });
}

const ReplacedFunction *find_replaced(const Function &function) {
  static constexpr ReplacedFunction group_function{"", replace_group_function};
  const StringRef name = plain_name(function.getName());
  if (function.isDeclaration() && is_group_function(name)) {
    return &group_function;
  }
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
      if (!call->use_empty()) {
        call->replaceAllUsesWith(result);
      }
      call->eraseFromParent();
    }
  }
}

} // namespace cpudev::compiler
