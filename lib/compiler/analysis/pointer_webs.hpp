// Pointer webs: all the uses of a private variable, in its function and in the subroutines that get
// its address. They say whether its layout may change, and in what units.
//
// Terms. A web is a set of pointers in one function that must agree on a layout: those that are
// derived from one another, meet in a phi or a select, are compared, or are passed for parameters
// of one web. Its roots are variables and a subroutine's parameters. An access is narrow if it is
// of one byte, or of two that are aligned. An offset is loose if only narrow accesses use it. The
// granule is the largest power of two, up to 8, that divides every variable's size, every other
// offset, and the size of every other access. With a narrow access it is at most 4.
//
// How it works. A search goes from a root to its users, and from each pointer back to its sources.
// At a call it takes in the web of the callee's parameter, which is found once. A web has no
// granule if a pointer may come from anything but a root, or has any other use: if it is stored,
// returned or turned into an integer, for example.
//
// Why it is correct. Each use of each pointer is either understood or rules the web out, and each
// source is a root or null. So a web with a granule holds every access to its variables, and no
// access to other memory.
//
// Cost. Linear in the uses of the pointers, in the function and in all that it calls.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

#include <map>

namespace cpudev::compiler {

struct PointerWeb {
  llvm::SmallSetVector<llvm::Value *, 8> pointers;
  /// In bytes. Zero if the layout must stay as it is.
  uint64_t granule = 0;
};

class PointerWebs {
public:
  PointerWeb web_of(llvm::Value &root);

private:
  struct ParameterWeb {
    uint64_t granule = 0;
    /// The numbers of all the parameters in the web.
    llvm::SmallVector<unsigned, 2> parameters;
  };

  /// Each of these adds to `web`, and returns a number that the granule must divide, or nothing if
  /// the web can have none.
  static std::optional<uint64_t> follow_sources(llvm::Value &pointer, PointerWeb &web);
  std::optional<uint64_t> follow_use(const llvm::Use &use, PointerWeb &web);
  std::optional<uint64_t> follow_call(llvm::CallInst &call, llvm::Argument &parameter,
                                      PointerWeb &web);

  std::map<const llvm::Argument *, ParameterWeb> parameters_;
};

/// Whether it is an offset that only narrow accesses use, so that it may end within a granule.
bool is_loose_offset(const llvm::Value &pointer);

} // namespace cpudev::compiler
