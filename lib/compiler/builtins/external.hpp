// The functions that the library only declares, and their vector forms: SLEEF's, and those that
// stand for an instruction.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/Target/TargetMachine.h>

#include <optional>
#include <string>

namespace cpudev::compiler {

/// The name of a function that stands for an instruction goes on with the instruction, then "ps" or
/// "pd", then the lanes of a vector form.
inline constexpr llvm::StringLiteral instruction_prefix = "cpudev.x86.";

/// The dot product of the four bytes of two words. The name goes on with `s` or `u` for each word's
/// signedness, then the lanes of a vector form.
inline constexpr llvm::StringLiteral dot_product_prefix = "cpudev.dot.";

/// Gives a declaration the name and the attributes that it has on `machine`.
void adapt_external(llvm::Function &declaration, const llvm::TargetMachine &machine);

/// An external function that does the work of a scalar one in each lane of its vector arguments.
struct VectorForm {
  std::string name;
  unsigned lanes = 0;
};

/// The widest form of `callee` that has at most `lanes` lanes and that `machine` can call. The
/// callee may be a vector form itself.
///
/// A callee that stands for one instruction has forms that do so too.
std::optional<VectorForm> vector_form(const llvm::Function &callee, unsigned lanes,
                                      const llvm::TargetMachine &machine);

/// Does the work of `callee` for each lane of the vectors `arguments`, by as many calls as that
/// takes. Null if it has no form that is short enough.
llvm::Value *call_vector_forms(llvm::IRBuilderBase &builder, const llvm::Function &callee,
                               llvm::ArrayRef<llvm::Value *> arguments,
                               const llvm::TargetMachine &machine);

} // namespace cpudev::compiler
