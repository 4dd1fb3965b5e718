#include "codegen/add_table.hpp"

#include "analysis/private_memory.hpp"
#include "common/failure.hpp"
#include "ir/debug_marks.hpp"
#include "ir/facts.hpp"
#include "ir/kernel_abi.hpp"
#include "ir/variable_layout.hpp"
#include "support/limits.hpp"
#include "target/kernel_format.hpp"
#include "transforms/set_target_attributes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <tuple>

namespace cpudev::compiler {
namespace {

/// Without optimisation, the back end may give every value a place of its own on the stack.
std::uint64_t bytes_of_values(const llvm::Module &module) {
  std::uint64_t bytes = 0;
  for (const llvm::Function &function : module) {
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
      if (llvm::Type *type = instruction.getType(); type->isSized()) {
        bytes += llvm::alignTo(module.getDataLayout().getTypeAllocSize(type).getFixedValue(), 8);
      }
    }
  }
  return bytes;
}

struct KernelCode {
  llvm::Function *entry;
  std::uint64_t spilled_bytes;
  std::uint64_t local_memory_size = fact::local_memory_size.of(*entry);
  std::uint64_t item_memory_size = fact::item_memory_size.of(*entry);
  std::uint64_t stack_size = private_bytes(*entry) + spilled_bytes;
  std::uint64_t vector_items = fact::vector_items.of(*entry);
  bool may_wait = fact::may_wait.of(*entry);
};

class TableWriter {
public:
  explicit TableWriter(llvm::Module &module) : module_(module), builder_(module.getContext()) {}

  llvm::GlobalVariable *kernel(const Signature &signature, const KernelCode &code) {
    std::vector<llvm::Constant *> parameters;
    parameters.reserve(signature.parameters.size());
    for (const Parameter &each : signature.parameters) {
      parameters.push_back(record<cpudev_parameter>(
          std::tuple{each.kind, each.offset, each.size, each.scalar, each.lanes, each.address_space,
                     each.qualifiers, text(each.name), text(each.type_name), each.element_size}));
    }
    const auto [x, y, z] = signature.required_group_size;
    const std::uint64_t stack_size =
        code.stack_size > target::usual_stack_size ? code.stack_size : 0;
    const cpudev_kernel_flags flags = (code.may_wait ? CPUDEV_KERNEL_ORDERED_GROUPS : 0) |
                                      signature.checks << target::first_check_flag;
    return global(record<cpudev_kernel_desc>(std::tuple{
        u32(parameters.size()), text(signature.name), code.entry, array(parameters),
        text(signature.attributes), signature.argument_size, u32(code.item_memory_size), x, y, z,
        code.local_memory_size, stack_size, flags, code.vector_items, signature.sub_group_size,
        signature.required_sub_group_size, signature.required_sub_group_count}));
  }

  llvm::GlobalVariable *library(llvm::ArrayRef<llvm::Constant *> kernels,
                                const std::string &target_name) {
    return global(record<cpudev_library>(std::tuple{u32(CPUDEV_FORMAT_VERSION), u32(kernels.size()),
                                                    u32(0), text(target_name), array(kernels),
                                                    variables(variable_layout(module_))}));
  }

  llvm::Function &export_function(llvm::GlobalVariable *library) {
    auto *function =
        llvm::Function::Create(llvm::FunctionType::get(builder_.getPtrTy(), false),
                               llvm::Function::ExternalLinkage, target::table_function, module_);
    builder_.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "", function));
    builder_.CreateRet(library);
    return *function;
  }

  /// The record of the library's kernel `index`, under a symbol that all its parts see. Without a
  /// `definition`, it is another part's.
  llvm::GlobalVariable *share_record(std::size_t index, llvm::GlobalVariable *definition) {
    llvm::GlobalVariable *record = definition;
    if (record == nullptr) {
      record = new llvm::GlobalVariable(module_, builder_.getInt8Ty(), true,
                                        llvm::GlobalValue::ExternalLinkage, nullptr);
    }
    record->setName(concat("cpudev_record.", index));
    record->setLinkage(llvm::GlobalValue::ExternalLinkage);
    record->setVisibility(llvm::GlobalValue::HiddenVisibility);
    return record;
  }

  void add_target_note(const std::string &target_name) {
    const std::string descriptor_text = target_name + '\0';
    add_note(target::note_type, sizeof(std::uint32_t) + descriptor_text.size(),
             {field(u32(CPUDEV_FORMAT_VERSION)), padded(descriptor_text)});
  }

  void add_manifest_note(std::string_view manifest) {
    add_note(target::manifest_note_type, manifest.size(), {padded(manifest)});
  }

private:
  llvm::Constant *variables(const target::Variables &layout) {
    if (layout.size == 0) {
      return llvm::ConstantPointerNull::get(builder_.getPtrTy());
    }
    std::vector<llvm::Constant *> named;
    named.reserve(layout.named.size());
    for (const target::NamedVariable &each : layout.named) {
      named.push_back(
          llvm::ConstantStruct::getAnon({text(each.name), field(each.offset), field(each.size)}));
    }
    return global(record<cpudev_variables>(
        std::tuple{u32(named.size()), array(named), text(layout.initial_bytes),
                   global(llvm::ConstantDataArray::get(module_.getContext(), layout.pointers)),
                   layout.size, layout.alignment, std::uint64_t{layout.initial_bytes.size()},
                   std::uint64_t{layout.pointers.size()}}));
  }

  void add_note(std::uint32_t type, std::size_t size, llvm::ArrayRef<llvm::Constant *> descriptor) {
    std::vector fields{field(u32(target::note_owner.size())), field(u32(size)), field(type),
                       padded(target::note_owner)};
    llvm::append_range(fields, descriptor);
    llvm::GlobalVariable *note = global(llvm::ConstantStruct::getAnon(fields));
    note->setSection(target::note_section);
    note->setAlignment(llvm::Align(4));
    llvm::appendToCompilerUsed(module_, note);
  }

  static std::uint32_t u32(std::uint64_t value) { return static_cast<std::uint32_t>(value); }

  llvm::Constant *field(std::uint32_t value) { return builder_.getInt32(value); }
  llvm::Constant *field(std::uint64_t value) { return builder_.getInt64(value); }
  static llvm::Constant *field(llvm::Constant *address) { return address; }

  llvm::Constant *text(llvm::StringRef value) {
    return builder_.CreateGlobalString(value, "", 0, &module_);
  }

  /// With NULs, up to a multiple of 4 bytes.
  llvm::Constant *padded(std::string_view value) {
    std::string bytes(value);
    bytes.resize(llvm::alignTo(bytes.size(), 4));
    return llvm::ConstantDataArray::getString(module_.getContext(), bytes, false);
  }

  /// A `Record` of kernel.h: its size, then `fields`. They come as a tuple because braces fix the
  /// order of evaluation, and so that of the module's globals.
  template <class Record, class... Fields>
  llvm::Constant *record(const std::tuple<Fields...> &fields) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a pointer to a constant stands for an address.
    static_assert(sizeof(Record::struct_size) + (sizeof(Fields) + ...) == sizeof(Record),
                  "kernel.h has a field that is not written here, or has padding");
    return std::apply(
        [this](Fields... values) {
          return llvm::ConstantStruct::getAnon({field(u32(sizeof(Record))), field(values)...});
        },
        fields);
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

/// The runtime checks the same limits when it loads the kernel.
void check_limits(const Signature &signature, const KernelCode &code) {
  try {
    const auto [x, y, z] = signature.required_group_size;
    limits::group_size.check(llvm::SaturatingMultiply(x * y, z));
    limits::local_memory.check(code.local_memory_size);
    limits::stack_bytes.check(code.stack_size);
    limits::item_memory.check(
        llvm::SaturatingMultiply(code.item_memory_size, target::item_capacity(1)));
  } catch (const Error &error) {
    fail_build("the kernel '", signature.name, "': ", error.what());
  }
}

} // namespace

void add_table(llvm::Module &module, Compilation &compilation) {
  TableWriter writer(module);
  const LibraryPart &part = compilation.part;
  std::vector<llvm::Constant *> records;
  const std::uint64_t spilled_bytes = compilation.options.optimize ? 0 : bytes_of_values(module);
  for (const Signature &signature : compilation.signatures) {
    const KernelCode code{module.getFunction(signature.symbol), spilled_bytes};
    check_limits(signature, code);
    llvm::GlobalVariable *record = writer.kernel(signature, code);
    if (part.kernels_in_all_parts != 0) {
      writer.share_record(part.first_kernel + records.size(), record);
    }
    records.push_back(record);
    // A breakpoint on the kernel's name is for its work-items, and not for the loops around them.
    if (llvm::Function &entry = *module.getFunction(signature.symbol); fact::debuggable.of(entry)) {
      entry.setName(signature.symbol + ".groups");
    }
  }
  llvm::for_each(module, drop_facts);
  if (part.first_kernel != 0) {
    return;
  }
  while (records.size() < part.kernels_in_all_parts) {
    records.push_back(writer.share_record(records.size(), nullptr));
  }
  const std::string target_name = compilation.machine.name();
  const std::string &symbol = compilation.table_symbol;
  llvm::GlobalVariable *library = writer.library(records, target_name);
  if (symbol.empty()) {
    set_target_attributes(writer.export_function(library), compilation);
    writer.add_target_note(target_name);
    if (!part.manifest.empty()) {
      writer.add_manifest_note(part.manifest);
    }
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
