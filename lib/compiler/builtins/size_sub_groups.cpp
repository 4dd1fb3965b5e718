#include "builtins/size_sub_groups.hpp"

#include "ir/builtin.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

void size_sub_groups(Module &module, Compilation &compilation) {
  SetVector<const Function *> users;
  for (const Function &function : module) {
    if (const StringRef name = function.getName();
        name.starts_with(builtin_prefix) && name.contains("sub_group")) {
      users.insert(&function);
    }
  }
  for (size_t next = 0; next < users.size(); ++next) {
    for (const User *user : users[next]->users()) {
      if (const auto *call = dyn_cast<Instruction>(user)) {
        users.insert(call->getFunction());
      }
    }
  }
  for (Signature &signature : compilation.signatures) {
    signature.sub_group_size = signature.required_sub_group_size;
    if (signature.sub_group_size == 0 && (signature.required_sub_group_count != 0 ||
                                          users.contains(module.getFunction(signature.symbol)))) {
      signature.sub_group_size = compilation.options.sub_group_size;
    }
  }
}

} // namespace cpudev::compiler
