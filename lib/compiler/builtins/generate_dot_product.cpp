// The functions of cl_khr_integer_dot_product. Each calls a function of two words, which the
// vectorizer widens and lower-dot-products replaces.
#include "builtins/external.hpp"
#include "builtins/generate.hpp"

#include <llvm/IR/Module.h>

namespace cpudev::compiler {
namespace {

/// `s` or `u` for each operand, from `suffix` or from their types. Empty if they do not fit.
std::string signs_of_operands(const Definition &body, llvm::StringRef suffix) {
  if (suffix.consume_front("_4x8packed_")) {
    const bool fits = llvm::is_contained({"uu_uint", "ss_int", "us_int", "su_int"}, suffix) &&
                      body.parameter(0) == BuiltinType{ElementKind::UInt} &&
                      body.parameter(1) == body.parameter(0);
    return fits ? suffix.take_front(2).str() : "";
  }
  std::string signs;
  for (const BuiltinType &type : llvm::ArrayRef(body.overload.parameters).take_front(2)) {
    signs += type == BuiltinType{ElementKind::Char, 4}    ? "s"
             : type == BuiltinType{ElementKind::UChar, 4} ? "u"
                                                          : "";
  }
  return suffix.empty() && signs.size() == 2 ? signs : "";
}

llvm::FunctionCallee declare_dot_product(Definition &body, const std::string &signs) {
  llvm::Type *word = body.getInt32Ty();
  llvm::FunctionCallee callee = body.function.getParent()->getOrInsertFunction(
      (dot_product_prefix + signs).str(), word, word, word);
  auto &function = *llvm::cast<llvm::Function>(callee.getCallee());
  function.setDoesNotAccessMemory();
  function.setDoesNotThrow();
  function.setWillReturn();
  function.setSpeculatable();
  return callee;
}

} // namespace

llvm::Value *generate_dot_product(Definition &body) {
  llvm::StringRef name = body.overload.name;
  const bool accumulates = name.consume_front("dot_acc_sat");
  llvm::Type *word = body.getInt32Ty();
  if ((!accumulates && !name.consume_front("dot")) || body.result_type() != word ||
      body.function.arg_size() != (accumulates ? 3 : 2) ||
      (accumulates && body.argument(2)->getType() != word)) {
    return nullptr;
  }
  const std::string signs = signs_of_operands(body, name);
  if (signs.empty()) {
    return nullptr;
  }
  llvm::Value *product = body.CreateCall(
      declare_dot_product(body, signs),
      {body.CreateBitCast(body.argument(0), word), body.CreateBitCast(body.argument(1), word)});
  const auto add = signs == "uu" ? llvm::Intrinsic::uadd_sat : llvm::Intrinsic::sadd_sat;
  return accumulates ? body.CreateBinaryIntrinsic(add, product, body.argument(2)) : product;
}

} // namespace cpudev::compiler
