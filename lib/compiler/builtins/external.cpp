#include "builtins/external.hpp"

#include <llvm/IR/Function.h>
#include <llvm/MC/MCSubtargetInfo.h>

namespace cpudev::compiler {
namespace {

struct VectorExtension {
  llvm::Triple::ArchType architecture;
  unsigned bits;
  llvm::StringRef features;
  llvm::StringRef sleef_suffix;
  bool has_fma;

  bool is_in(const llvm::TargetMachine &machine) const {
    return architecture == machine.getTargetTriple().getArch() &&
           machine.getMCSubtargetInfo()->checkFeatures(features);
  }
};

/// Widest first, then fastest.
constexpr VectorExtension vector_extensions[]{
    {llvm::Triple::x86_64, 512, "+avx512f,+evex512", "avx512f", true},
    {llvm::Triple::x86_64, 256, "+avx2,+fma", "avx2", true},
    {llvm::Triple::x86_64, 256, "+avx", "avx", false},
    {llvm::Triple::x86_64, 128, "+avx2,+fma", "avx2128", true},
    {llvm::Triple::x86_64, 128, "+sse4.1", "sse4", false},
    {llvm::Triple::x86_64, 128, "+sse2", "sse2", false},
    {llvm::Triple::aarch64, 128, "+neon", "advsimd", true},
};

const VectorExtension *widest_extension(const llvm::TargetMachine &machine, unsigned most_bits) {
  const auto *found = llvm::find_if(vector_extensions, [&](const VectorExtension &extension) {
    return extension.bits <= most_bits && extension.is_in(machine);
  });
  return found != std::end(vector_extensions) ? found : nullptr;
}

} // namespace

void adapt_external(llvm::Function &declaration, const llvm::TargetMachine &machine) {
  declaration.setDSOLocal(false);
  if (declaration.getName().starts_with(instruction_prefix)) {
    declaration.setSpeculatable();
  }
  // The scalar form then takes the same steps as the vector forms.
  const VectorExtension *extension = widest_extension(machine, 128);
  if (declaration.getName().starts_with("Sleef_") && extension != nullptr && extension->has_fma) {
    declaration.setName(declaration.getName().str() + "fma");
  }
}

std::optional<VectorForm> vector_form(const llvm::Function &callee, unsigned lanes,
                                      const llvm::TargetMachine &machine) {
  llvm::StringRef name = callee.getName();
  const bool is_instruction = name.starts_with(instruction_prefix);
  if (!callee.isDeclaration() || !(is_instruction || name.starts_with("Sleef_"))) {
    return std::nullopt;
  }
  const unsigned lane_bits = callee.getReturnType()->getScalarSizeInBits();
  const unsigned most_bits = name.contains("rsqrt12") ? 256 : 512;
  const VectorExtension *extension =
      widest_extension(machine, std::min(lanes * lane_bits, most_bits));
  if (extension == nullptr) {
    return std::nullopt;
  }
  const unsigned width = extension->bits / lane_bits;
  if (is_instruction) {
    return VectorForm{(name + "." + llvm::Twine(width)).str(), width};
  }
  // Sleef_sind1_u10purec becomes Sleef_sind4_u10avx2.
  const auto [function, accuracy] = name.split("purec").first.rsplit("1_");
  return VectorForm{
      (function + llvm::Twine(width) + "_" + accuracy + extension->sleef_suffix).str(), width};
}

} // namespace cpudev::compiler
