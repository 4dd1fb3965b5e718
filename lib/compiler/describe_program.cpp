#include "describe_program.hpp"

#include "analysis/kernel_summary.hpp"
#include "ir/address_space.hpp"
#include "ir/variable_layout.hpp"
#include "support/limits.hpp"
#include "target/kernel_format.hpp"

#include <llvm/IR/Module.h>

namespace cpudev::compiler {
namespace {

/// Inlining gives up on a function of a few million instructions, once they are simplified.
constexpr std::uint64_t most_inlined_instructions = 4'000'000;
/// A kernel with sub-groups must be vectorized, which has lower limits: see
/// is_too_long_to_vectorize.
constexpr std::uint64_t most_instructions_with_sub_groups = 16'000;
/// Vector forms have up to 64 copies of a private variable, and a kernel has several forms.
constexpr std::uint64_t most_deferred_bytes = limits::stack_bytes.most / 256;
/// With up to four times this much kept across barriers, a kernel still takes the largest group.
constexpr std::uint64_t most_deferred_bytes_at_barriers =
    limits::item_memory.most / target::item_capacity(limits::group_size.most) / 4;

bool is_far_from_limits(const Signature &signature, const KernelSummary &summary) {
  const auto [x, y, z] = signature.required_group_size;
  return llvm::SaturatingMultiply(x * y, z) <= limits::group_size.most &&
         summary.local_bytes <= limits::local_memory.most / 2 &&
         summary.inlined_instructions <= (signature.sub_group_size != 0
                                              ? most_instructions_with_sub_groups
                                              : most_inlined_instructions) &&
         summary.private_bytes <= (summary.has_barrier || signature.sub_group_size != 0
                                       ? most_deferred_bytes_at_barriers
                                       : most_deferred_bytes);
}

/// The kernels would each get their own copy of it.
bool is_shared_state(const llvm::GlobalVariable &variable) {
  return !variable.isConstant() && !variable.hasAppendingLinkage() && !variable_offset(variable) &&
         variable.getAddressSpace() != space::local_memory;
}

/// Each part, and each form of a kernel, would run them again.
bool has_destructors(const llvm::Module &module) {
  return module.getNamedGlobal("llvm.global_dtors") != nullptr;
}

std::string options_after_front_end(const target::BuildOptions &options) {
  return concat(
      options.has_debug_info ? "-g " : "", options.optimize ? "" : "-O0 ",
      options.vectorize ? "" : "--no-vectorize ", "--sub-group-size=", options.sub_group_size, ' ',
      options.checks != 0 ? concat("--check=", target::text_of_checks(options.checks), ' ') : "",
      options.layout ? concat("--layout=", options.layout->text(), ' ') : "",
      options.width != 0 ? concat("--width=", options.width) : "");
}

} // namespace

ProgramDescription describe_program(const llvm::Module &module, const Compilation &compilation) {
  std::vector<const llvm::Function *> kernels;
  kernels.reserve(compilation.signatures.size());
  for (const Signature &signature : compilation.signatures) {
    kernels.push_back(module.getFunction(signature.symbol));
  }
  const std::vector<KernelSummary> summaries = summarize_kernels(kernels);

  ProgramDescription program;
  program.manifest.target = compilation.machine.name();
  program.manifest.options = options_after_front_end(compilation.options);
  program.manifest.variables = variable_layout(module);
  program.is_divisible = module.getModuleInlineAsm().empty() && !has_destructors(module) &&
                         llvm::none_of(module.globals(), is_shared_state);
  for (const auto &[signature, summary] : llvm::zip(compilation.signatures, summaries)) {
    program.is_divisible &= !summary.has_unchecked_code;
    program.is_sure_to_compile &= is_far_from_limits(signature, summary);
    // The variables of a kernel with barriers mostly live across one, and so leave the stack.
    const std::uint64_t item_bytes = summary.has_barrier ? summary.stack_bytes : 0;
    const std::uint64_t stack_bytes = summary.stack_bytes - item_bytes;
    program.manifest.kernels.push_back(
        {.signature = signature,
         .local_memory_size = summary.local_bytes,
         .stack_size = stack_bytes > target::usual_stack_size ? stack_bytes : 0,
         .item_memory_size =
             static_cast<std::uint32_t>(std::min(item_bytes, most_deferred_bytes_at_barriers)),
         .instructions = std::clamp(summary.inlined_instructions, summary.instructions,
                                    4 * summary.instructions),
         .sees_groups = summary.sees_groups});
  }
  program.is_sure_to_compile &= program.is_divisible;
  return program;
}

} // namespace cpudev::compiler
