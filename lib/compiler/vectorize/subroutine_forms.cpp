#include "vectorize/subroutine_forms.hpp"

#include "ir/cloning.hpp"
#include "ir/subroutine.hpp"
#include "transforms/interleave_webs.hpp"

#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr size_t most_exact_forms = 3;

/// For each parameter that the subroutine uses.
using Pattern = SmallVector<AttributeSet>;

auto used_parameters(const Function &subroutine) {
  return make_filter_range(subroutine.args(),
                           [](const Argument &parameter) { return !parameter.use_empty(); });
}

Pattern pattern_of_call(const CallInst &call, const Shapes &shapes) {
  Pattern pattern;
  for (const Argument &parameter : used_parameters(*call.getCalledFunction())) {
    const unsigned number = parameter.getArgNo();
    AttrBuilder attributes(call.getContext());
    state_shape(shapes.of(call.getArgOperand(number)), attributes);
    if (const Attribute granule = call.getParamAttr(number, interleaved_key); granule.isValid()) {
      attributes.addAttribute(granule);
    }
    pattern.push_back(AttributeSet::get(call.getContext(), attributes));
  }
  return pattern;
}

Pattern pattern_of_form(const Function &form) {
  Pattern pattern;
  for (const Argument &parameter : drop_end(form.args())) {
    pattern.push_back(form.getAttributes().getParamAttrs(parameter.getArgNo()));
  }
  return pattern;
}

/// Makes varying each argument of `pattern` that `other` does not have in the same shape.
void generalize(Pattern &pattern, const Pattern &other, LLVMContext &context) {
  for (auto [own, others] : zip_equal(pattern, other)) {
    if (stated_shape(own) != stated_shape(others)) {
      const Attribute granule = own.getAttribute(interleaved_key);
      own = granule.isValid() ? AttributeSet::get(context, granule) : AttributeSet();
    }
  }
}

bool have_same_granules(const Pattern &one, const Pattern &other) {
  return std::ranges::equal(one, other, [](AttributeSet left, AttributeSet right) {
    return left.getAttribute(interleaved_key) == right.getAttribute(interleaved_key);
  });
}

Function *declare_form(Function &subroutine, const Pattern &pattern, const std::string &name,
                       LaneBuilder &builder) {
  SmallVector<Type *> types;
  for (const auto &[parameter, attributes] : zip(used_parameters(subroutine), pattern)) {
    Type *type = parameter.getType();
    types.push_back(stated_shape(attributes).is_exact() ? type : builder.widened(type));
  }
  // The calling conventions pass vectors of bits in forms that take long to unpack.
  types.push_back(builder.widened(builder.getInt32Ty()));
  Type *result = subroutine.getReturnType();
  Function *form = create_sibling(
      subroutine,
      FunctionType::get(result->isVoidTy() ? result : builder.widened(result), types, false), name);
  form->setLinkage(GlobalValue::ExternalLinkage);
  for (const auto &[number, attributes] : enumerate(pattern)) {
    form->addParamAttrs(number, AttrBuilder(form->getContext(), attributes));
  }
  // Vectors of pointers do not count as arguments' memory.
  form->setMemoryEffects(MemoryEffects(subroutine.getMemoryEffects().getModRef()));
  fact::form_of.set(*form, subroutine);
  fact::masked_lanes.set(*form, builder.lanes());
  return form;
}

Function *find_form(Function &subroutine, Pattern pattern, LaneBuilder &builder) {
  const auto name = [&](size_t number) {
    return (subroutine.getName() + ".x" + Twine(builder.lanes()) + "." + Twine(number)).str();
  };
  SmallVector<Function *> similar;
  size_t count = 0;
  for (; Function *form = subroutine.getParent()->getFunction(name(count)); ++count) {
    if (have_same_granules(pattern, pattern_of_form(*form))) {
      similar.push_back(form);
    }
  }
  const auto matches = [&](const Function *form) { return pattern_of_form(*form) == pattern; };
  if (similar.size() >= most_exact_forms && none_of(similar, matches)) {
    for (const Function *form : similar) {
      generalize(pattern, pattern_of_form(*form), subroutine.getContext());
    }
  }
  const auto *found = find_if(similar, matches);
  return found != similar.end() ? *found : declare_form(subroutine, pattern, name(count), builder);
}

} // namespace

Value *call_vector_form(LaneValues &values, CallInst &call, Value *mask) {
  LaneBuilder &builder = values.builder();
  Function &subroutine = *call.getCalledFunction();
  Function *form = find_form(subroutine, pattern_of_call(call, values.shapes()), builder);
  SmallVector<Value *> arguments;
  for (const auto &[parameter, attributes] :
       zip(used_parameters(subroutine), pattern_of_form(*form))) {
    Value *argument = call.getArgOperand(parameter.getArgNo());
    arguments.push_back(stated_shape(attributes).is_exact() ? values.base(argument)
                                                            : values.vector(argument));
  }
  arguments.push_back(
      builder.CreateSExt(builder.or_all_lanes(mask), builder.widened(builder.getInt32Ty())));
  return builder.CreateCall(form, arguments);
}

void state_pattern(const Function &form, Function &copy) {
  for (const auto &[parameter, attributes] : zip(used_parameters(copy), pattern_of_form(form))) {
    copy.addParamAttrs(parameter.getArgNo(), AttrBuilder(copy.getContext(), attributes));
  }
}

Value *receive_arguments(LaneValues &values, const Function &copy) {
  LaneBuilder &builder = values.builder();
  Function &form = *builder.GetInsertBlock()->getParent();
  for (auto [original, given] : zip(used_parameters(*fact::form_of.of(form)), form.args())) {
    const Argument *parameter = copy.getArg(original.getArgNo());
    Forms &forms = values.define(parameter);
    (values.shape(parameter).is_exact() ? forms.base : forms.vector) = &given;
  }
  return builder.CreateIsNeg(form.getArg(form.arg_size() - 1));
}

} // namespace cpudev::compiler
