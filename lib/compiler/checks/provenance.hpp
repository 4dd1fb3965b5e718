// The object that each pointer was derived from, and its offset there, as values of the program. So
// an access is judged by where its pointer came from, and not by where it lands.
//
// How it works. A variable or a kernel's parameter is an object. Address arithmetic adds to the
// offset, and phis and selects choose among both. The runtime looks up a pointer that comes from
// memory, an integer or a subroutine's caller, by its address. The compiler's own tables and
// columns, and private memory that cannot be followed, belong to an object that allows everything.
//
// Why it is correct. Offsets are computed in wrapping arithmetic from the indices, so a wild one is
// no poison even where the address is.
//
// Cost. Each pointer that is asked about, and each that it depends on, gets a few instructions.
#pragma once

#include "checks/check_calls.hpp"

namespace cpudev::compiler {

class Provenance {
public:
  struct Origin {
    llvm::Value *object;
    llvm::Value *offset;
  };

  Provenance(llvm::Function &function, CheckCalls &calls, const Compilation &compilation);

  /// Both values dominate the uses of `pointer`.
  Origin of(llvm::Value *pointer);

private:
  Origin known_or_derived(llvm::Value *pointer);
  Origin derive(llvm::Value *pointer);
  Origin of_parameter(llvm::IRBuilderBase &builder, llvm::Argument &parameter);
  Origin of_variable(CheckedObject::Kind kind, llvm::Type *type, llvm::StringRef name);
  Origin look_up(llvm::IRBuilderBase &builder, llvm::Value *pointer);
  Origin unchecked();

  llvm::Function &function_;
  CheckCalls &calls_;
  /// Null for a subroutine.
  const Signature *signature_ = nullptr;
  llvm::DenseMap<llvm::Value *, Origin> origins_;
  /// Those whose origins still lack their inputs.
  llvm::SmallVector<llvm::PHINode *> open_phis_;
};

} // namespace cpudev::compiler
