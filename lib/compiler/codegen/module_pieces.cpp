#include "codegen/module_pieces.hpp"

#include "common/failure.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>

#include <algorithm>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Fewer instructions take the back end little longer than it takes to start.
constexpr uint64_t smallest_piece = 500;
constexpr uint64_t most_pieces = 8;

struct SizedFunction {
  Function *function;
  uint64_t size;
};

std::vector<SizedFunction> longest_first(Module &module) {
  std::vector<SizedFunction> functions;
  for (Function &function : module) {
    if (!function.isDeclaration()) {
      functions.push_back({&function, function.getInstructionCount()});
    }
  }
  std::ranges::sort(functions, std::greater{}, &SizedFunction::size);
  return functions;
}

/// No piece can be shorter than the longest function, so the others need not be either.
uint64_t count_pieces(ArrayRef<SizedFunction> functions) {
  uint64_t rest = 0;
  for (const SizedFunction &each : drop_begin(functions)) {
    rest += each.size;
  }
  return std::min(
      {most_pieces, 1 + rest / smallest_piece, 1 + divideCeil(rest, functions.front().size)});
}

/// An alias, or the address of a label, must be in the same module as its function.
bool ties_functions_to_data(const Module &module) {
  const auto has_used_address = [](const BasicBlock &block) {
    const BlockAddress *address = BlockAddress::lookup(&block);
    return address != nullptr && !address->use_empty();
  };
  return !module.alias_empty() || !module.ifunc_empty() ||
         any_of(module, [&](const Function &each) { return any_of(each, has_used_address); });
}

bool is_used_by_code(const Value &value) {
  return any_of(value.users(), [](const User *user) {
    return isa<Instruction>(user) || (!isa<GlobalValue>(user) && is_used_by_code(*user));
  });
}

void share_between_pieces(GlobalObject &object) {
  if (!object.hasLocalLinkage()) {
    return;
  }
  // The linker gives names such as _init a meaning. name-symbols has freed those of C's functions.
  if (!object.hasName() || object.getName().starts_with("_")) {
    object.setName(object.getName() + ".shared");
  }
  object.setLinkage(GlobalValue::ExternalLinkage);
  object.setVisibility(GlobalValue::HiddenVisibility);
  object.setComdat(nullptr);
}

void keep_no_variables(Module &module) {
  for (GlobalVariable &variable : module.globals()) {
    variable.setInitializer(nullptr);
  }
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    variable.removeDeadConstantUsers();
    if (variable.use_empty()) {
      variable.eraseFromParent();
    }
  }
}

} // namespace

ModulePieces::ModulePieces(Module &module) : sizes_{module.getInstructionCount()} {
  const std::vector<SizedFunction> functions = longest_first(module);
  if (functions.empty() || count_pieces(functions) == 1 || ties_functions_to_data(module) ||
      !module.debug_compile_units().empty()) {
    return;
  }
  sizes_.assign(count_pieces(functions), 0);
  for (const auto &[function, size] : functions) {
    share_between_pieces(*function);
    Definition &definition = definitions_[function->getName()];
    definition.piece = min_element(sizes_) - sizes_.begin();
    sizes_[definition.piece] += size;
    for (const BasicBlock &block : *function) {
      definition.is_marked.push_back(block.hasAddressTaken());
    }
  }
  for (GlobalVariable &variable : module.globals()) {
    if (is_used_by_code(variable)) {
      share_between_pieces(variable);
    }
  }
  raw_string_ostream stream(bitcode_);
  WriteBitcodeToFile(module, stream);
  keep_only(0, module);
}

void ModulePieces::keep_only(size_t piece, Module &module) const {
  for (const auto &[name, definition] : definitions_) {
    if (definition.piece != piece) {
      module.getFunction(name)->deleteBody();
    }
  }
}

std::unique_ptr<Module> ModulePieces::read(size_t piece, LLVMContext &context) const {
  std::unique_ptr<Module> module = or_fail(getLazyBitcodeModule({bitcode_, "piece"}, context));
  keep_only(piece, *module);
  or_fail(module->materializeAll());
  keep_no_variables(*module);
  for (Function &function : *module) {
    if (function.isDeclaration()) {
      continue;
    }
    for (auto [block, is_marked] : zip(function, definitions_.at(function.getName()).is_marked)) {
      if (is_marked) {
        BlockAddress::get(&block);
      }
    }
  }
  return module;
}

} // namespace cpudev::compiler
