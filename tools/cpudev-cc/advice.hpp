// What to write in place of an unknown option.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace cpudev::compiler {

/// The end of a sentence.
std::string advice_for(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> known_names);

} // namespace cpudev::compiler
