// What the passes of checked mode share: the calls into the runtime that target/checks.hpp
// describes, and the constants that those take.
#pragma once

#include "ir/compilation.hpp"
#include "ir/intrinsics.hpp"
#include "target/checks.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {

using target::CheckedObject;
using target::CheckSite;

/// The functions of target::CheckServices.
enum class CheckService : uint8_t {
  Argument,
  Find,
  RefuseAccess,
  RefusePixel,
  Access,
  Fence,
  Arrive,
  Depart,
  LoadShadow,
  StoreShadow,
  CopyShadow,
  FillShadow,
  UseUndefined,
  StoreUndefined
};

/// Makes a constant once for each use that must be told apart, and no more often.
class CheckCalls {
public:
  explicit CheckCalls(llvm::Module &module) : module_(module) {}

  /// Sites and objects are passed as they are, other pointers as addresses, and integers in 64
  /// bits.
  llvm::Value *call(llvm::IRBuilderBase &builder, CheckService service,
                    llvm::ArrayRef<llvm::Value *> arguments);

  /// All the copies of one place in the source share a site.
  llvm::Constant *site(const llvm::DILocation *place, uint32_t flags, llvm::StringRef name = "");
  llvm::Constant *own_site(const llvm::DILocation *place, uint32_t flags,
                           llvm::StringRef name = "");

  llvm::Constant *variable(CheckedObject::Kind kind, uint64_t size, llvm::StringRef name);

  /// The object of what is not checked. With `middle_offset`, it allows every access.
  llvm::Constant *anything();
  static constexpr uint64_t middle_offset = uint64_t{1} << 62;

private:
  llvm::Function &caller_of(CheckService service);
  llvm::Constant *record(llvm::StringRef bytes);
  llvm::Constant *shared_record(const std::string &key, llvm::StringRef bytes);
  std::string site_bytes(const llvm::DILocation *place, uint32_t flags, llvm::StringRef name);

  llvm::Module &module_;
  llvm::StringMap<llvm::Constant *> records_;
  llvm::DenseMap<const llvm::DIFile *, llvm::SmallVector<llvm::StringRef, 0>> lines_;
};

/// For an intrinsic without parameters, such as the work-item's linear ids.
llvm::Value *ask_item(llvm::IRBuilderBase &builder, ItemIntrinsic intrinsic);

/// Loads the field of a CheckedObject that has this offset.
llvm::Value *object_field(llvm::IRBuilderBase &builder, llvm::Value *object, size_t offset);

/// Makes `builder` write code that runs only if `condition` holds, which it seldom does, and then
/// goes on where it was.
void build_rarely(llvm::IRBuilderBase &builder, llvm::Value *condition,
                  llvm::function_ref<void()> body);

/// The instructions that checks add are not checked themselves.
void mark_as_check(llvm::Instruction &instruction);
bool is_check(const llvm::Instruction &instruction);

/// The kernels and their subroutines, or none if no check of `wanted` is on.
llvm::SmallVector<llvm::Function *>
functions_to_check(llvm::Module &module, const Compilation &compilation, target::Checks wanted);

} // namespace cpudev::compiler
