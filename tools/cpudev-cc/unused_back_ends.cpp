// lld readies every back end that LLVM was built with, though it needs none to link machine code.
// These empty definitions keep the archives of the unused ones out of the program, and their
// constructors out of each run.

// LLVM's lists call the macros below with these two names too, which then stand for others.
#define X86 UnusedX86
#define AArch64 UnusedAArch64

#define EMPTY_FUNCTION(back_end, part)                                                             \
  extern "C" void LLVMInitialize##back_end##part() {}

#define LLVM_TARGET(back_end)                                                                      \
  EMPTY_FUNCTION(back_end, TargetInfo)                                                             \
  EMPTY_FUNCTION(back_end, Target)                                                                 \
  EMPTY_FUNCTION(back_end, TargetMC)
#include <llvm/Config/Targets.def>

#define LLVM_ASM_PRINTER(back_end) EMPTY_FUNCTION(back_end, AsmPrinter)
#include <llvm/Config/AsmPrinters.def>

#define LLVM_ASM_PARSER(back_end) EMPTY_FUNCTION(back_end, AsmParser)
#include <llvm/Config/AsmParsers.def>

#undef X86
#undef AArch64
