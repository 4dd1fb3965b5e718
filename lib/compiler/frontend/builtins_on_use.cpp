#include "frontend/builtins_on_use.hpp"

#include <clang/Sema/Sema.h>

namespace cpudev::compiler {

void BuiltinsOnUse::withhold(clang::IdentifierTable &identifiers) {
  if (language_.CPlusPlus) {
    return;
  }
  language_.DeclareOpenCLBuiltins = false;
  for (const char *name : {"to_global", "to_local", "to_private", "read_pipe", "write_pipe"}) {
    clang::IdentifierInfo &identifier = identifiers.get(name);
    numbers_[&identifier] = identifier.getBuiltinID();
    identifier.clearBuiltinID();
  }
}

bool BuiltinsOnUse::declare(clang::LookupResult &found, clang::IdentifierInfo &name) {
  if (language_.CPlusPlus || name.getName().starts_with("__")) {
    return false;
  }
  if (const unsigned number = numbers_.lookup(&name)) {
    name.setBuiltinID(number);
  }
  language_.DeclareOpenCLBuiltins = true;
  found.getSema().LookupBuiltin(found);
  language_.DeclareOpenCLBuiltins = false;
  return !found.empty();
}

} // namespace cpudev::compiler
