#include "ir/facts.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr StringLiteral fact_prefix = "cpudev.";
constexpr fact::Text stage_fact{"cpudev.stage"};
constexpr StringLiteral stage_names[] = {"kernel", "item", "region", "entry", "subroutine"};

} // namespace

void set_stage(Function &function, Stage stage) {
  stage_fact.set(function, stage_names[to_underlying(stage)]);
}

void clear_stage(Function &function) { stage_fact.set(function, ""); }

bool is_at(Stage stage, const Function &function) {
  return stage_fact.of(function) == stage_names[to_underlying(stage)];
}

SmallVector<Function *> functions_at(Stage stage, Module &module) {
  return to_vector(make_pointer_range(make_filter_range(
      module, [stage](const Function &function) { return is_at(stage, function); })));
}

void drop_facts(Function &function) {
  for (const Attribute attribute : function.getAttributes().getFnAttrs()) {
    if (attribute.isStringAttribute() && attribute.getKindAsString().starts_with(fact_prefix)) {
      function.removeFnAttr(attribute.getKindAsString());
    }
  }
  fact::scope.set(function, nullptr);
}

namespace fact {

void Flag::set(Function &function, bool value) const {
  value ? function.addFnAttr(key) : function.removeFnAttr(key);
}

uint64_t Number::of(const Function &function) const {
  return function.getFnAttributeAsParsedInteger(key);
}

void Number::set(Function &function, uint64_t value) const {
  Text{key}.set(function, value != 0 ? utostr(value) : "");
}

SmallVector<uint64_t> Numbers::of(const Function &function) const {
  SmallVector<uint64_t> values;
  StringRef rest = Text{key}.of(function);
  for (uint64_t value = 0; !rest.consumeInteger(10, value); rest.consume_front(",")) {
    values.push_back(value);
  }
  return values;
}

void Numbers::set(Function &function, ArrayRef<uint64_t> values) const {
  std::string text;
  raw_string_ostream stream(text);
  interleave(values, stream, ",");
  Text{key}.set(function, text);
}

StringRef Text::of(const Function &function) const {
  return function.getFnAttribute(key).getValueAsString();
}

void Text::set(Function &function, StringRef value) const {
  value.empty() ? function.removeFnAttr(key) : function.addFnAttr(key, value);
}

Function *Link::of(const Function &function) const {
  const MDNode *node = function.getMetadata(key);
  return node ? mdconst::extract<Function>(node->getOperand(0)) : nullptr;
}

void Link::set(Function &function, Function &linked) const {
  function.setMetadata(key, MDNode::get(function.getContext(), ConstantAsMetadata::get(&linked)));
}

DISubprogram *Scope::of(const Function &function) const {
  return cast_or_null<DISubprogram>(function.getMetadata(key));
}

void Scope::set(Function &function, DISubprogram *value) const { function.setMetadata(key, value); }

} // namespace fact

} // namespace cpudev::compiler
