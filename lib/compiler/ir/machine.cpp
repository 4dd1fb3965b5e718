#include "ir/machine.hpp"

#include "common/failure.hpp"
#include "support/error.hpp"
#include "target/isa.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include <cstdlib>

namespace cpudev::compiler {
namespace {

using target::Architecture;

struct UsedFeature {
  target::Feature feature;
  const char *llvm_name;
};

/// The features that generated code can use, if its target names them.
constexpr UsedFeature used_features[]{
    {"cx16", "+cx16"},
    {"lahf_lm", "+sahf"},
    {"popcnt", "+popcnt"},
    {"sse3", "+sse3"},
    {"ssse3", "+ssse3"},
    {"sse4a", "+sse4a"},
    {"sse4_1", "+sse4.1"},
    {"sse4_2", "+sse4.2"},
    {"movbe", "+movbe"},
    {"lzcnt", "+lzcnt"},
    {"bmi1", "+bmi"},
    {"bmi2", "+bmi2"},
    {"gfni", "+gfni"},
    {"avx", "+avx"},
    {"f16c", "+f16c"},
    {"fma4", "+fma4"},
    {"xop", "+xop"},
    {"fma", "+fma"},
    {"avx2", "+avx2"},
    {"avx_ifma", "+avxifma"},
    {"avx_vnni", "+avxvnni"},
    {"avx512f", "+avx512f"},
    {"avx512f", "+evex512"},
    {"avx512cd", "+avx512cd"},
    {"avx512dq", "+avx512dq"},
    {"avx512bw", "+avx512bw"},
    {"avx512vl", "+avx512vl"},
    {"avx512ifma", "+avx512ifma"},
    {"avx512_vpopcntdq", "+avx512vpopcntdq"},
    {"avx512_bitalg", "+avx512bitalg"},
    {"avx512vbmi", "+avx512vbmi"},
    {"avx512_vbmi2", "+avx512vbmi2"},
    {"avx512_vnni", "+avx512vnni"},
    {"avx512_fp16", "+avx512fp16"},

    {"asimd", "+neon"},
    {"frint", "+fptoint"},
    {"lrcpc", "+rcpc"},
    {"atomics", "+lse"},
    {"cssc", "+cssc"},
    {"asimdrdm", "+rdm"},
    {"fcma", "+complxnum"},
    {"asimdhp", "+fullfp16"},
    {"asimddp", "+dotprod"},
    {"i8mm", "+i8mm"},
    {"sve", "+sve"},
    {"sve2", "+sve2"},
};

bool is_native(llvm::StringRef target) { return target.trim().equals_insensitive("native"); }

target::Target this_cpu() {
  const char *ceiling = std::getenv("CPUDEV_MAX_ISA");
  return target::Isa::from(os::capture_cpu_report())
      .lowered_to(ceiling != nullptr ? ceiling : "")
      .build_target();
}

target::Target resolve_target(std::string_view text) {
  try {
    const target::Target target = is_native(text) ? this_cpu() : target::Target::parse(text);
    return target.architecture != Architecture::other
               ? target
               : target::Target::parse(target::base_name(os::capture_cpu_report().architecture));
  } catch (const Error &error) {
    fail_usage(error.what());
  }
}

/// Readies that back end alone, and returns its triple.
const char *initialize_back_end(Architecture architecture) {
  if (architecture == Architecture::x86_64) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    return "x86_64-unknown-linux-gnu";
  }
  if (architecture == Architecture::aarch64) {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
    LLVMInitializeAArch64AsmParser();
    return "aarch64-unknown-linux-gnu";
  }
  fail_build("this CPU is neither x86-64 nor AArch64; name one of those with --target");
}

std::string cpu_name(const target::Target &target) {
  if (target.architecture == Architecture::aarch64) {
    return "generic";
  }
  const std::uint32_t level = target::x86_64_level(target.features);
  return level > 1 ? concat("x86-64-v", level) : "x86-64";
}

std::string feature_string(const target::Target &target) {
  std::vector<llvm::StringRef> names;
  for (const UsedFeature &used : used_features) {
    if (target.features[used.feature.row]) {
      names.emplace_back(used.llvm_name);
    }
  }
  if (target.architecture == Architecture::x86_64) {
    names.emplace_back("-prefer-256-bit");
    // Lowering decides which gathers stay instructions.
    names.emplace_back("+fast-gather");
  }
  return llvm::join(names, ",");
}

/// LLVM takes some features to bring others, as avx512f does fma. The code then needs those too.
void add_implied_features(target::Target &target, const llvm::MCSubtargetInfo &subtarget) {
  for (const UsedFeature &used : used_features) {
    if (target::feature_table[used.feature.row].architecture() == target.architecture &&
        subtarget.checkFeatures(used.llvm_name)) {
      target.features.set(used.feature.row);
    }
  }
}

} // namespace

Machine::Machine(std::string_view target, bool optimize) : target_(resolve_target(target)) {
  const char *triple = initialize_back_end(target_.architecture);
  std::string error;
  const llvm::Target *back_end = llvm::TargetRegistry::lookupTarget(triple, error);
  if (back_end == nullptr) {
    fail_build(error);
  }
  machine_.reset(back_end->createTargetMachine(
      triple, cpu_name(target_), feature_string(target_), {}, llvm::Reloc::PIC_, std::nullopt,
      optimize ? llvm::CodeGenOptLevel::Default : llvm::CodeGenOptLevel::None));
  add_implied_features(target_, *machine_->getMCSubtargetInfo());
  if (is_native(target)) {
    tuning_ = llvm::sys::getHostCPUName();
  } else {
    tuning_ = cpu_name(target_) == "x86-64" ? "generic" : cpu_name(target_);
  }
}

Machine::Machine(const Machine &other, llvm::CodeGenOptLevel level)
    : target_(other.target_), tuning_(other.tuning_) {
  const llvm::TargetMachine &model = other.llvm();
  machine_.reset(model.getTarget().createTargetMachine(
      model.getTargetTriple().str(), model.getTargetCPU(), model.getTargetFeatureString(), {},
      llvm::Reloc::PIC_, std::nullopt, level));
}

bool Machine::has_fma() const {
  return target::Isa{.features = target_.features, .identity{}}.has_fma();
}

} // namespace cpudev::compiler
