// Divides a finished module among several runs of the back end, so that threads can share a single
// kernel.
//
// Terms. A piece is a module with some of the functions. Piece 0 also has all variables, and is
// what remains of the original.
//
// How it works. Each function, from the longest down, goes to the piece that has least. LLVM lets
// only one thread use a context, so the other pieces are read from bitcode into contexts of their
// own.
//
// Why it is correct. The back end looks at one function at a time. Every symbol that code uses
// becomes hidden instead of internal, so the linker joins the pieces and exports no more than
// before. The pieces depend on the module alone, and so the output does not depend on the threads.
//
// Cost. Linear in the module, and a few milliseconds for each piece.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {

class ModulePieces {
public:
  /// Leaves piece 0 in `module`, which must hold no assembly of the program's own.
  explicit ModulePieces(llvm::Module &module);

  /// The instructions in each piece. There is only one piece if more would gain little.
  llvm::ArrayRef<std::uint64_t> sizes() const { return sizes_; }

  /// For any piece but 0. Threads may call this at once.
  std::unique_ptr<llvm::Module> read(std::size_t piece, llvm::LLVMContext &context) const;

private:
  struct Definition {
    std::size_t piece = 0;
    /// Which blocks split-long-blocks has marked, since bitcode does not say.
    std::vector<bool> is_marked;
  };

  void keep_only(std::size_t piece, llvm::Module &module) const;

  std::vector<std::uint64_t> sizes_;
  llvm::StringMap<Definition> definitions_;
  std::string bitcode_;
};

} // namespace cpudev::compiler
