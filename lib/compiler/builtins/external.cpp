#include "builtins/external.hpp"

#include "builtins/builtins.hpp"

#include <llvm/IR/IRBuilder.h>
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

/// Such a name goes on with the instruction, then "ps" or "pd", then the lanes of a vector form.
constexpr llvm::StringRef instruction_prefix = "cpudev.";

std::string intrinsic_name(llvm::StringRef instruction, llvm::StringRef precision, unsigned bits) {
  if (instruction == "rsqrt12") {
    return bits == 128 ? "llvm.x86.sse.rsqrt.ps" : "llvm.x86.avx.rsqrt.ps.256";
  }
  return (llvm::Twine("llvm.x86.avx512.") + (instruction.ends_with("14") ? "" : "mask.") +
          instruction + "." + precision + "." + llvm::Twine(bits))
      .str();
}

llvm::Value *emit_instruction(llvm::CallInst &call) {
  llvm::SmallVector<llvm::StringRef, 4> parts;
  call.getCalledFunction()->getName().split(parts, '.');
  const bool scalar = !call.getType()->isVectorTy();
  const unsigned bits = scalar ? 128 : call.getType()->getPrimitiveSizeInBits().getFixedValue();
  llvm::Function *intrinsic = llvm::Intrinsic::getDeclaration(
      call.getModule(),
      llvm::Function::lookupIntrinsicID(intrinsic_name(parts[1], parts[2], bits)));

  llvm::IRBuilder<> builder(&call);
  llvm::SmallVector<llvm::Value *, 5> arguments;
  for (llvm::Value *argument : call.args()) {
    const unsigned lanes = bits / argument->getType()->getScalarSizeInBits();
    arguments.push_back(scalar ? builder.CreateVectorSplat(lanes, argument) : argument);
  }
  if (parts[1] == "getmant") {
    constexpr unsigned from_1_to_2_and_nan_if_negative = 0b1100;
    arguments.push_back(builder.getInt32(from_1_to_2_and_nan_if_negative));
  }
  // There may follow a value for the lanes that are masked off, a mask, and a rounding mode.
  for (llvm::Type *type : intrinsic->getFunctionType()->params().drop_front(arguments.size())) {
    constexpr unsigned current_rounding = 4;
    arguments.push_back(type->isVectorTy()      ? llvm::Constant::getNullValue(type)
                        : type->isIntegerTy(32) ? builder.getInt32(current_rounding)
                                                : llvm::Constant::getAllOnesValue(type));
  }
  llvm::Value *result = builder.CreateCall(intrinsic, arguments);
  return scalar ? builder.CreateExtractElement(result, uint64_t{0}) : result;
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

void emit_instructions(llvm::Module &module) {
  for (llvm::Function &function : llvm::make_early_inc_range(module)) {
    if (function.isDeclaration() && function.getName().starts_with(instruction_prefix)) {
      while (!function.use_empty()) {
        auto *call = llvm::cast<llvm::CallInst>(function.user_back());
        call->replaceAllUsesWith(emit_instruction(*call));
        call->eraseFromParent();
      }
      function.eraseFromParent();
    }
  }
}

} // namespace cpudev::compiler
