// Separate compilation. An object is Clang's module as bitcode, before any pass has run.
#pragma once

#include "common/files.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Module.h>

#include <memory>
#include <vector>

namespace cpudev::compiler {

/// Fails the build if it is plainly no source either.
bool is_object(const Input &input);

/// Fails the build unless it is whole, and from a compiler like this one.
std::unique_ptr<llvm::Module> read_object(const Input &input, llvm::LLVMContext &context);

/// The same, but each function is read only once it is materialized. `bytes` must outlive that.
std::unique_ptr<llvm::Module> open_object(llvm::StringRef bytes, const std::string &name,
                                          llvm::LLVMContext &context);

std::string write_object(const llvm::Module &module);

/// Joins modules into one. LLVM's linker walks all of the module that it links into, so this joins
/// parts of equal size, as a merge sort does, to keep the cost from growing with the square.
class ObjectLinker {
public:
  /// Fails the build if it defines a name that an earlier one did.
  void add(std::unique_ptr<llvm::Module> module, const std::string &input_name);

  std::unique_ptr<llvm::Module> take();

private:
  void join_last_two();

  /// Consecutive inputs, joined. Each part holds a power of two of them, and the largest is first.
  std::vector<std::unique_ptr<llvm::Module>> parts_;
  std::size_t added_ = 0;
  /// The input that defines each external name.
  llvm::StringMap<std::string> definers_;
};

} // namespace cpudev::compiler
