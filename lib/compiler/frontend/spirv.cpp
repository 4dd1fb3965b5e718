#include "frontend/spirv.hpp"

#include "common/failure.hpp"
#include "frontend/clang_module.hpp"
#include "frontend/spirv_builtins.hpp"
#include "frontend/spirv_functions.hpp"
#include "os/subprocess.hpp"
#include "support/error.hpp"
#include "support/parse.hpp"
#include "target/spirv.hpp"
#include "target/spirv_translator.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Verifier.h>

namespace cpudev::compiler {
namespace {

/// A damaged module can make the translator loop or allocate without end. A sound one takes it
/// under a tenth of this.
os::Subprocess::Allowance allowance_for(const Input &input) {
  return {.cpu_seconds = 3 + input.bytes.size() / 100'000,
          .data_bytes = (std::uint64_t{512} << 20) + 1000 * input.bytes.size()};
}

std::string run_translator(const Input &input, const std::string &translator) {
  constexpr std::uint64_t day_ns = 86'400'000'000'000;
  constexpr std::size_t longest_reason = 1000;
  os::Subprocess process;
  process.allowance = allowance_for(input);
  const auto module = process.share(input.bytes);
  const auto bitcode = process.share();
  const os::Subprocess::Result result = process.run(
      // The default, CL1.2, would drop the orders and scopes of atomics.
      {translator, "-r", "--spirv-target-env=CL2.0", "--spirv-gen-kernel-arg-name-md",
       "--preserve-ocl-kernel-arg-type-metadata-through-string",
       // Its storage classes would become address spaces that no pass knows.
       "--spirv-ext=-SPV_INTEL_usm_storage_classes", module.path, "-o", bitcode.path},
      "", day_ns, longest_reason);
  if (process.size_of(bitcode) == 0) {
    std::string_view output = result.output;
    const std::string_view reason = parse::trim(parse::take_until(output, '\n'));
    fail_build(input.name(), ": the SPIR-V module is invalid, or uses what the device lacks: ",
               reason.empty() || reason.starts_with("PLEASE submit")
                   ? concat(translator, ' ', result.ending)
                   : std::string(reason));
  }
  return process.read(bitcode);
}

void name_variables_for_host(llvm::Module &module, const Input &input) {
  for (const auto &[symbol, name] : target::find_host_accesses(input.bytes)) {
    if (llvm::GlobalVariable *variable = module.getNamedGlobal(symbol)) {
      variable->addAttribute(host_name_attribute, name);
      // Only then does it get a place in the program's block.
      variable->setConstant(false);
    }
  }
}

/// LLVM's sizes wrap around, so a variable that is far too large could pass for a small one.
void check_variable_sizes(const llvm::Module &module, const Input &input) {
  constexpr std::uint64_t most_bytes = std::uint64_t{1} << 44;
  llvm::SetVector<llvm::Type *> types;
  for (const llvm::GlobalVariable &variable : module.globals()) {
    types.insert(variable.getValueType());
  }
  for (const llvm::Function &function : module) {
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
      if (const auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
        types.insert(variable->getAllocatedType());
      }
    }
  }
  for (std::size_t next = 0; next < types.size(); ++next) {
    llvm::Type *type = types[next];
    types.insert(type->subtype_begin(), type->subtype_end());
    const bool is_array = type->isArrayTy();
    if (type->isSized() &&
        llvm::SaturatingMultiply<std::uint64_t>(
            module.getDataLayout().getTypeAllocSize(is_array ? type->getArrayElementType() : type),
            is_array ? type->getArrayNumElements() : 1) > most_bytes) {
      fail_build(input.name(), ": a variable has more than ", most_bytes, " bytes");
    }
  }
}

/// The translator leaves these execution modes in a list of (kernel, mode, value).
void keep_sub_group_counts(llvm::Module &module) {
  constexpr std::uint64_t subgroups_per_workgroup = 36, subgroups_per_workgroup_id = 37;
  for (const llvm::MDNode *entry :
       module.getOrInsertNamedMetadata("spirv.ExecutionMode")->operands()) {
    if (entry->getNumOperands() != 3) {
      continue;
    }
    auto *kernel = llvm::mdconst::dyn_extract_or_null<llvm::Function>(entry->getOperand(0));
    const std::uint64_t mode =
        llvm::mdconst::extract<llvm::ConstantInt>(entry->getOperand(1))->getZExtValue();
    if (kernel && (mode == subgroups_per_workgroup || mode == subgroups_per_workgroup_id)) {
      kernel->setMetadata(sub_group_count_metadata,
                          llvm::MDNode::get(module.getContext(), entry->getOperand(2).get()));
    }
  }
}

void describe_as_clang(llvm::Module &module) {
  module.setTargetTriple("spir64");
  module.setDataLayout("e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-"
                       "v1024:1024-G1");
  for (llvm::NamedMDNode &node : llvm::make_early_inc_range(module.named_metadata())) {
    if (!node.getName().starts_with("llvm.")) {
      node.eraseFromParent();
    }
  }
}

} // namespace

std::unique_ptr<llvm::Module> translate_spirv(const Input &input, const SpirvOptions &options,
                                              llvm::LLVMContext &context) try {
  target::check_spirv(input.bytes);
  if (options.translator.empty()) {
    fail_build(input.name(), " is SPIR-V, which needs a translator; ",
               target::spirv_translator_advice);
  }
  const std::string bitcode = run_translator(input, options.translator);
  std::unique_ptr<llvm::Module> module =
      or_fail(llvm::parseBitcodeFile({bitcode, input.name()}, context),
              "cannot read the output of ", options.translator, ", which must be for LLVM 19: ");
  if (!options.debug_info) {
    llvm::StripDebugInfo(*module);
  }
  keep_sub_group_counts(*module);
  describe_as_clang(*module);
  check_variable_sizes(*module, input);
  name_variables_for_host(*module, input);
  adapt_spirv_builtins(*module);
  for (llvm::Function &function : *module) {
    adapt_spirv_function(function);
  }
  std::string faults;
  if (llvm::raw_string_ostream stream(faults); llvm::verifyModule(*module, &stream)) {
    fail_build(input.name(), ": the SPIR-V module is invalid: ", faults);
  }
  return module;
} catch (const Error &error) {
  fail_build(input.name(), ": ", error.what());
}

} // namespace cpudev::compiler
