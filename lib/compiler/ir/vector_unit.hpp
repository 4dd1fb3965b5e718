// What the target's vector instructions can do.
#pragma once

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>

namespace cpudev::compiler {

/// Independent chains of vector instructions that keep two units busy at a latency of four.
inline constexpr double enough_chains = 8;

class VectorUnit {
public:
  VectorUnit(const llvm::TargetMachine &machine, const llvm::Function &function)
      : machine_(machine), costs_(machine.getTargetTransformInfo(function)) {}

  const llvm::TargetMachine &machine() const { return machine_; }

  unsigned register_bits() const {
    return costs_.getRegisterBitWidth(llvm::TargetTransformInfo::RGK_FixedWidthVector)
        .getFixedValue();
  }
  /// The 32-bit lanes of one register.
  unsigned native_lanes() const { return register_bits() / 32; }
  unsigned registers() const {
    return costs_.getNumberOfRegisters(costs_.getRegisterClassForType(true));
  }

  /// `feature` is as in "+avx2".
  bool has_x86_feature(llvm::StringRef feature) const {
    return machine_.getTargetTriple().isX86() &&
           machine_.getMCSubtargetInfo()->checkFeatures(feature);
  }

  /// Without them, a mask is a vector of integers, and a masked store is slow.
  bool has_mask_registers() const { return register_bits() == 512; }
  bool can_mask(llvm::Type *vector) const {
    return machine_.getTargetTriple().isX86() && costs_.isLegalMaskedLoad(vector, llvm::Align(1));
  }
  /// Gather instructions lose to separate loads on AMD's CPUs, and on Intel's that have the
  /// microcode against Gather Data Sampling. That leaves those from Sapphire Rapids on, known by
  /// AVX512-FP16.
  bool has_fast_gather() const { return has_mask_registers() && has_x86_feature("+avx512fp16"); }
  bool can_gather(llvm::VectorType &vector) const {
    return machine_.getTargetTriple().isX86() &&
           costs_.isLegalMaskedGather(&vector, llvm::Align(1)) &&
           !costs_.forceScalarizeMaskedGather(&vector, llvm::Align(1));
  }

private:
  const llvm::TargetMachine &machine_;
  llvm::TargetTransformInfo costs_;
};

} // namespace cpudev::compiler
