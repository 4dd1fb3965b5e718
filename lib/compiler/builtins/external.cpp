#include "builtins/external.hpp"

#include "ir/types.hpp"
#include "ir/vector_operations.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>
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
  const bool is_instruction =
      name.starts_with(instruction_prefix) || name.starts_with(dot_product_prefix);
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
    name = callee.getReturnType()->isVectorTy() ? name.rsplit('.').first : name;
    return VectorForm{(name + "." + llvm::Twine(width)).str(), width};
  }
  // Sleef_sind1_u10purec and Sleef_sind2_u10sse4 become Sleef_sind4_u10avx2.
  const auto [function, variant] = name.rsplit('_');
  const llvm::StringRef accuracy =
      variant.take_while([](char letter) { return letter == 'u' || llvm::isDigit(letter); });
  return VectorForm{
      (function.rtrim("0123456789") + llvm::Twine(width) + "_" + accuracy + extension->sleef_suffix)
          .str(),
      width};
}

llvm::Value *call_vector_forms(llvm::IRBuilderBase &builder, const llvm::Function &callee,
                               llvm::ArrayRef<llvm::Value *> arguments,
                               const llvm::TargetMachine &machine) {
  const unsigned lanes = element_count(arguments.front()->getType());
  const std::optional<VectorForm> form = vector_form(callee, lanes, machine);
  if (!form) {
    return nullptr;
  }
  const auto narrow = [&](llvm::Type *type) -> llvm::Type * {
    return llvm::FixedVectorType::get(type->getScalarType(), form->lanes);
  };
  const auto parameters = to_vector(map_range(callee.getFunctionType()->params(), narrow));
  const llvm::FunctionCallee target = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      form->name, llvm::FunctionType::get(narrow(callee.getReturnType()), parameters, false),
      llvm::AttributeList::get(builder.getContext(), callee.getAttributes().getFnAttrs(), {}, {}));
  llvm::SmallVector<llvm::Value *> pieces;
  for (unsigned first = 0; first < lanes; first += form->lanes) {
    pieces.push_back(
        builder.CreateCall(target, to_vector(map_range(arguments, [&](llvm::Value *argument) {
                             return slice(builder, argument, first, form->lanes);
                           }))));
  }
  return pieces.size() == 1 ? pieces.front() : concatenateVectors(builder, pieces);
}

} // namespace cpudev::compiler
