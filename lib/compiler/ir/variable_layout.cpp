#include "ir/variable_layout.hpp"

#include <llvm/IR/Constants.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr StringLiteral variable_offset_key = "cpudev.offset";
/// Its nodes are {size, alignment, initial bytes}, the pointers, and {offset, size, name} for each
/// named variable.
constexpr StringLiteral variable_layout_key = "cpudev.variables";

Metadata *as_metadata(LLVMContext &context, uint64_t number) {
  return ConstantAsMetadata::get(ConstantInt::get(Type::getInt64Ty(context), number));
}

uint64_t as_number(const MDOperand &operand) {
  return mdconst::extract<ConstantInt>(operand)->getZExtValue();
}

std::string as_text(const MDOperand &operand) { return cast<MDString>(operand)->getString().str(); }

} // namespace

void set_variable_offset(GlobalVariable &variable, uint64_t offset) {
  LLVMContext &context = variable.getContext();
  variable.setMetadata(variable_offset_key, MDNode::get(context, as_metadata(context, offset)));
}

std::optional<uint64_t> variable_offset(const GlobalVariable &variable) {
  const MDNode *node = variable.getMetadata(variable_offset_key);
  return node ? std::optional(as_number(node->getOperand(0))) : std::nullopt;
}

void set_variable_layout(Module &module, const target::Variables &layout) {
  LLVMContext &context = module.getContext();
  NamedMDNode &nodes = *module.getOrInsertNamedMetadata(variable_layout_key);
  const auto number = [&](uint64_t value) { return as_metadata(context, value); };
  const auto add = [&](uint64_t first, uint64_t second, StringRef text) {
    nodes.addOperand(
        MDNode::get(context, {number(first), number(second), MDString::get(context, text)}));
  };
  add(layout.size, layout.alignment, layout.initial_bytes);
  nodes.addOperand(MDNode::get(context, to_vector(map_range(layout.pointers, number))));
  for (const target::NamedVariable &variable : layout.named) {
    add(variable.offset, variable.size, variable.name);
  }
}

target::Variables variable_layout(const Module &module) {
  target::Variables layout;
  const NamedMDNode *nodes = module.getNamedMetadata(variable_layout_key);
  if (!nodes) {
    return layout;
  }
  const MDNode &whole = *nodes->getOperand(0);
  layout.size = as_number(whole.getOperand(0));
  layout.alignment = as_number(whole.getOperand(1));
  layout.initial_bytes = as_text(whole.getOperand(2));
  append_range(layout.pointers, map_range(nodes->getOperand(1)->operands(), as_number));
  for (const MDNode *variable : drop_begin(nodes->operands(), 2)) {
    layout.named.push_back({as_text(variable->getOperand(2)), as_number(variable->getOperand(0)),
                            as_number(variable->getOperand(1))});
  }
  return layout;
}

} // namespace cpudev::compiler
