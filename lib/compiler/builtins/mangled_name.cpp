#include "builtins/mangled_name.hpp"

namespace cpudev::compiler {
namespace {

/// Skips the mark of a vector or of an address space.
bool skip_shape(llvm::StringRef &text) {
  unsigned number = 0;
  if (text.consume_front("Dv")) {
    return !text.consumeInteger(10, number) && text.consume_front("_");
  }
  if (text.consume_front("U3AS")) {
    text = text.substr(1);
    return true;
  }
  return false;
}

} // namespace

std::optional<MangledName> MangledName::parse(llvm::StringRef symbol) {
  size_t size = 0;
  if (!symbol.consume_front("_Z") || symbol.consumeInteger(10, size) || size >= symbol.size()) {
    return std::nullopt;
  }
  return MangledName{symbol.take_front(size).str(), symbol.drop_front(size).str()};
}

std::string MangledName::symbol() const {
  return "_Z" + std::to_string(name.size()) + name + parameters;
}

MangledName MangledName::scalar() const {
  MangledName result{name, ""};
  for (llvm::StringRef rest = parameters; !rest.empty();) {
    // This repeats the first vector type, whose elements are always the first parameter's.
    if (rest.consume_front("S_")) {
      result.parameters += first_element();
    } else if (!skip_shape(rest) && !rest.empty()) {
      result.parameters += rest.front();
      rest = rest.drop_front();
    }
  }
  return result;
}

char MangledName::first_element() const {
  llvm::StringRef rest = parameters;
  while (skip_shape(rest) || rest.consume_front("P") || rest.consume_front("V") ||
         rest.consume_front("K") || rest.consume_front("U7_Atomic")) {
  }
  return rest.empty() ? 'v' : rest.front();
}

} // namespace cpudev::compiler
