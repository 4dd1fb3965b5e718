#include "codegen/add_table.hpp"

#include "analysis/private_memory.hpp"
#include "common/failure.hpp"
#include "ir/facts.hpp"
#include "ir/kernel_abi.hpp"
#include "support/limits.hpp"
#include "transforms/set_target_attributes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace cpudev::compiler {
namespace {

/// Any thread has this much to spare, and the library adds a margin to more, for spilled registers.
constexpr std::uint64_t usual_stack_size = 16 << 10;

/// The private variables of `function` and of its hungriest callee.
std::uint64_t stack_bytes(llvm::Function &function) {
  std::uint64_t deepest = 0;
  for (const llvm::Instruction &instruction : llvm::instructions(function)) {
    const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (llvm::Function *callee = call ? call->getCalledFunction() : nullptr) {
      deepest = std::max(deepest, stack_bytes(*callee));
    }
  }
  return private_bytes(function) + deepest;
}

struct KernelCode {
  llvm::Function *entry;
  std::uint64_t local_memory_size = fact::local_memory_size.of(*entry);
  std::uint64_t item_memory_size = fact::item_memory_size.of(*entry);
  std::uint64_t stack_size = stack_bytes(*entry);
  bool may_wait = fact::may_wait.of(*entry);
};

class TableWriter {
public:
  explicit TableWriter(llvm::Module &module) : module_(module), builder_(module.getContext()) {}

  llvm::Constant *kernel(const Signature &signature, const KernelCode &code) {
    std::vector<llvm::Constant *> parameters;
    parameters.reserve(signature.parameters.size());
    for (const Parameter &each : signature.parameters) {
      parameters.push_back(
          record({u32(each.kind), u32(each.offset), u32(each.size), u32(each.scalar),
                  u32(each.lanes), u32(each.address_space), u32(each.qualifiers), text(each.name),
                  text(each.type_name), u64(each.element_size)}));
    }
    const auto [x, y, z] = signature.required_group_size;
    return global(
        record({u32(parameters.size()), text(signature.name), code.entry, array(parameters),
                text(signature.attributes), u32(signature.argument_size),
                u32(code.item_memory_size), u64(x), u64(y), u64(z), u64(code.local_memory_size),
                u64(code.stack_size > usual_stack_size ? code.stack_size : 0),
                u64(code.may_wait ? CPUDEV_KERNEL_ORDERED_GROUPS : 0)}));
  }

  llvm::GlobalVariable *library(llvm::ArrayRef<llvm::Constant *> kernels,
                                const std::string &target) {
    return global(record(
        {u32(CPUDEV_FORMAT_VERSION), u32(kernels.size()), u32(0), text(target), array(kernels)}));
  }

  llvm::Function &export_function(llvm::GlobalVariable *library) {
    auto *function =
        llvm::Function::Create(llvm::FunctionType::get(builder_.getPtrTy(), false),
                               llvm::Function::ExternalLinkage, "cpudev_library_table", module_);
    builder_.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "", function));
    builder_.CreateRet(library);
    return *function;
  }

  void add_note(const std::string &target) {
    constexpr std::string_view owner = "cpudev";
    constexpr std::uint32_t type = 1;
    llvm::GlobalVariable *note = global(llvm::ConstantStruct::getAnon(
        {u32(owner.size() + 1), u32(sizeof(std::uint32_t) + target.size() + 1), u32(type),
         padded(owner), u32(CPUDEV_FORMAT_VERSION), padded(target)}));
    note->setSection(".note.cpudev");
    note->setAlignment(llvm::Align(4));
    llvm::appendToCompilerUsed(module_, note);
  }

private:
  llvm::Constant *u32(std::uint64_t value) {
    return builder_.getInt32(static_cast<std::uint32_t>(value));
  }

  llvm::Constant *u64(std::uint64_t value) { return builder_.getInt64(value); }

  llvm::Constant *text(llvm::StringRef value) {
    return builder_.CreateGlobalString(value, "", 0, &module_);
  }

  /// With one to four NULs, up to a multiple of 4 bytes.
  llvm::Constant *padded(std::string_view value) {
    const std::string bytes = std::string(value).append(4 - value.size() % 4, '\0');
    return llvm::ConstantDataArray::getString(module_.getContext(), bytes, false);
  }

  /// A struct of its own size, then `fields`.
  llvm::Constant *record(std::vector<llvm::Constant *> fields) {
    fields.insert(fields.begin(), u32(0));
    llvm::StructType *type = llvm::ConstantStruct::getTypeForElements(fields);
    fields.front() = u32(module_.getDataLayout().getTypeAllocSize(type));
    return llvm::ConstantStruct::get(type, fields);
  }

  llvm::Constant *array(llvm::ArrayRef<llvm::Constant *> elements) {
    if (elements.empty()) {
      return llvm::ConstantPointerNull::get(builder_.getPtrTy());
    }
    return global(llvm::ConstantArray::get(
        llvm::ArrayType::get(elements.front()->getType(), elements.size()), elements));
  }

  llvm::GlobalVariable *global(llvm::Constant *value) {
    return new llvm::GlobalVariable(module_, value->getType(), true,
                                    llvm::GlobalValue::PrivateLinkage, value, "cpudev.table");
  }

  llvm::Module &module_;
  llvm::IRBuilder<> builder_;
};

/// Refuses now what the library would refuse to load.
void check_limits(const Signature &signature, const KernelCode &code) {
  if (code.item_memory_size > std::numeric_limits<std::uint32_t>::max()) {
    fail_build("the kernel '", signature.name, "' keeps over 4 GiB in each work-item");
  }
  try {
    const auto [x, y, z] = signature.required_group_size;
    limits::group_size.check(llvm::SaturatingMultiply(x * y, z));
    limits::local_memory.check(code.local_memory_size);
    limits::stack_bytes.check(code.stack_size);
  } catch (const Error &error) {
    fail_build("the kernel '", signature.name, "': ", error.what());
  }
}

} // namespace

void add_table(llvm::Module &module, Compilation &compilation) {
  TableWriter writer(module);
  std::vector<llvm::Constant *> records;
  for (const Signature &signature : compilation.signatures) {
    const KernelCode code{module.getFunction(signature.symbol)};
    check_limits(signature, code);
    records.push_back(writer.kernel(signature, code));
  }
  llvm::for_each(module, drop_facts);
  const std::string target = compilation.machine.name();
  const std::string &symbol = compilation.table_symbol;
  llvm::GlobalVariable *library = writer.library(records, target);
  if (symbol.empty()) {
    set_target_attributes(writer.export_function(library), compilation);
    writer.add_note(target);
    return;
  }
  if (llvm::GlobalValue *namesake = module.getNamedValue(symbol)) {
    namesake->setName(symbol + ".cl");
  }
  library->setName(symbol);
  library->setLinkage(llvm::GlobalValue::ExternalLinkage);
  // Another shared library in the process may have a table of the same name.
  library->setVisibility(llvm::GlobalValue::HiddenVisibility);
}

} // namespace cpudev::compiler
