#include "builtins.hpp"

#include <llvm/MC/MCSubtargetInfo.h>

namespace cpudev::cc {
namespace {

struct Extension {
  llvm::Triple::ArchType architecture;
  const char *features;
  unsigned bits;
  const char *suffix;
};

/// Widest first, then fastest.
constexpr Extension extensions[] = {
    {llvm::Triple::x86_64, "+avx512f,+evex512", 512, "avx512f"},
    {llvm::Triple::x86_64, "+avx2,+fma", 256, "avx2"},
    {llvm::Triple::x86_64, "+avx", 256, "avx"},
    {llvm::Triple::x86_64, "+avx2,+fma", 128, "avx2128"},
    {llvm::Triple::x86_64, "+sse4.1", 128, "sse4"},
    {llvm::Triple::x86_64, "+sse2", 128, "sse2"},
    {llvm::Triple::aarch64, "+neon", 128, "advsimd"},
};

} // namespace

// A scalar name such as Sleef_sind1_u10purec holds the lanes and the extension.
std::optional<VectorForm> vector_form(const llvm::Function &callee, unsigned lanes,
                                      const llvm::TargetMachine &machine) {
  llvm::StringRef name = callee.getName();
  name.consume_back("fma");
  if (!name.starts_with("Sleef_") || !name.consume_back("purec")) {
    return std::nullopt;
  }
  const auto [function, accuracy] = name.rsplit("1_");
  for (const Extension &extension : extensions) {
    const unsigned width = extension.bits / callee.getReturnType()->getScalarSizeInBits();
    if (width <= lanes && extension.architecture == machine.getTargetTriple().getArch() &&
        machine.getMCSubtargetInfo()->checkFeatures(extension.features)) {
      return VectorForm{(function + llvm::Twine(width) + "_" + accuracy + extension.suffix).str(),
                        width};
    }
  }
  return std::nullopt;
}

} // namespace cpudev::cc
