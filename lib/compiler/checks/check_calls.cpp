#include "checks/check_calls.hpp"

#include "ir/address_space.hpp"
#include "ir/kernel_abi.hpp"
#include "ir/subroutine.hpp"
#include "support/text.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

enum class Effects : uint8_t { None, OnRuntime, Any };

struct ServiceRow {
  StringLiteral name;
  size_t offset;
  /// The result and the parameters: `r` for a site or an object, `n` for a number, `v` for void.
  StringLiteral prototype;
  Effects effects;
};

#define SERVICE(name) #name, offsetof(target::CheckServices, name)
/// In the order of CheckService.
constexpr ServiceRow service_rows[] = {
    {SERVICE(argument), "rn", Effects::None},
    {SERVICE(find), "rn", Effects::None},
    {SERVICE(refuse_access), "vrnrnn", Effects::OnRuntime},
    {SERVICE(refuse_pixel), "vrnnnnn", Effects::OnRuntime},
    {SERVICE(access), "vrnrnnnn", Effects::Any},
    {SERVICE(fence), "vn", Effects::OnRuntime},
    {SERVICE(arrive), "vrnn", Effects::OnRuntime},
    {SERVICE(depart), "nrn", Effects::OnRuntime},
    {SERVICE(load_shadow), "nrnrnnn", Effects::OnRuntime},
    {SERVICE(store_shadow), "nnnn", Effects::OnRuntime},
    {SERVICE(copy_shadow), "vnnn", Effects::OnRuntime},
    {SERVICE(fill_shadow), "vnnn", Effects::OnRuntime},
    {SERVICE(use_undefined), "vrnr", Effects::OnRuntime},
    {SERVICE(store_undefined), "vnnnr", Effects::OnRuntime},
};
#undef SERVICE
static_assert(std::size(service_rows) == to_underlying(CheckService::StoreUndefined) + 1);

void state_effects(Function &function, Effects effects) {
  function.setDoesNotThrow();
  function.setWillReturn();
  if (effects == Effects::OnRuntime) {
    function.setOnlyAccessesInaccessibleMemory();
  } else if (effects == Effects::None) {
    // With these, LLVM moves the call and the loads from its object out of the loops over items.
    function.setDoesNotAccessMemory();
    function.setSpeculatable();
    function.addRetAttrs(AttrBuilder(function.getContext())
                             .addDereferenceableAttr(sizeof(CheckedObject))
                             .addAlignmentAttr(alignof(CheckedObject)));
  }
}

/// After `#line`, a line's number no longer tells where its text is.
bool renumbers_lines(StringRef line) {
  line = line.ltrim();
  return line.consume_front("#") &&
         (line.ltrim().starts_with("line") || line.ltrim().find_first_of("0123456789") == 0);
}

template <class Record> std::string bytes_of(const Record &record) {
  return {reinterpret_cast<const char *>(&record), sizeof record};
}

} // namespace

/// Being outlined, it runs lane by lane.
Function &CheckCalls::caller_of(CheckService service) {
  const ServiceRow &row = service_rows[to_underlying(service)];
  const std::string name = concat(reserved_prefix, "check.", row.name);
  if (Function *known = module_.getFunction(name)) {
    return *known;
  }
  IRBuilder<> builder(module_.getContext());
  const auto type_of = [&](char letter) -> Type * {
    return letter == 'r'   ? builder.getPtrTy(space::constant_memory)
           : letter == 'n' ? cast<Type>(builder.getInt64Ty())
                           : builder.getVoidTy();
  };
  SmallVector<Type *> parameters{builder.getPtrTy()};
  append_range(parameters, map_range(row.prototype.drop_front(), type_of));
  auto *type = FunctionType::get(type_of(row.prototype.front()), parameters, false);
  Function &function = *Function::Create(type, Function::InternalLinkage, name, module_);
  fact::outlined.set(function);
  function.addFnAttr(Attribute::NoInline);
  state_effects(function, row.effects);

  builder.SetInsertPoint(BasicBlock::Create(module_.getContext(), "", &function));
  const auto load_pointer = [&](Value *record, size_t offset) {
    return builder.CreateLoad(builder.getPtrTy(),
                              builder.CreateConstGEP1_64(builder.getInt8Ty(), record, offset));
  };
  SmallVector<Value *> arguments(make_pointer_range(function.args()));
  Value *checks = load_pointer(arguments[0], offsetof(cpudev_kernel_services, checks));
  CallInst *result = builder.CreateCall(type, load_pointer(checks, row.offset), arguments);
  result->setTailCall();
  builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
  return function;
}

Value *CheckCalls::call(IRBuilderBase &builder, CheckService service, ArrayRef<Value *> arguments) {
  Function &callee = caller_of(service);
  SmallVector<Value *> passed{ask_item(builder, ItemIntrinsic::Services)};
  for (Value *argument : arguments) {
    Type *type = callee.getArg(passed.size())->getType();
    passed.push_back(argument->getType()->isPointerTy()
                         ? builder.CreateBitOrPointerCast(argument, type)
                         : builder.CreateZExt(argument, type));
  }
  CallInst *result = builder.CreateCall(&callee, passed);
  mark_as_check(*result);
  return result;
}

Constant *CheckCalls::record(StringRef bytes) {
  Constant *value = ConstantDataArray::getString(module_.getContext(), bytes);
  auto *global = new GlobalVariable(module_, value->getType(), true, GlobalValue::PrivateLinkage,
                                    value, "cpudev.checked", nullptr, GlobalValue::NotThreadLocal,
                                    space::constant_memory);
  global->setAlignment(Align(alignof(CheckedObject)));
  return global;
}

Constant *CheckCalls::shared_record(const std::string &key, StringRef bytes) {
  Constant *&known = records_[key + bytes.str()];
  return known = known ? known : record(bytes);
}

std::string CheckCalls::site_bytes(const DILocation *place, uint32_t flags, StringRef name) {
  constexpr size_t longest_text = 200;
  // LLVM gives no line to an instruction that it has merged from several.
  while (place && place->getLine() == 0 && place->getInlinedAt()) {
    place = place->getInlinedAt();
  }
  const uint32_t line = place ? place->getLine() : 0;
  StringRef text;
  if (const DIFile *file = place ? place->getFile() : nullptr; file) {
    auto &lines = lines_[file];
    if (lines.empty()) {
      file->getSource().value_or("").split(lines, '\n');
      if (any_of(lines, renumbers_lines)) {
        lines = {""};
      }
    }
    text = line >= 1 && line <= lines.size() ? lines[line - 1].trim() : "";
    text = text.take_front(std::min(longest_text, text.find('\0')));
  }
  return concat(bytes_of(CheckSite{flags, line}), place ? place->getFilename() : "", '\0', text,
                '\0', name);
}

Constant *CheckCalls::site(const DILocation *place, uint32_t flags, StringRef name) {
  return shared_record(concat(place ? place->getColumn() : 0, ':'), site_bytes(place, flags, name));
}

Constant *CheckCalls::own_site(const DILocation *place, uint32_t flags, StringRef name) {
  return record(site_bytes(place, flags, name));
}

Constant *CheckCalls::variable(CheckedObject::Kind kind, uint64_t size, StringRef name) {
  const uint64_t writable = kind == CheckedObject::Kind::constant_variable ? 0 : size;
  return shared_record("",
                       bytes_of(CheckedObject{0, size, writable, UINT64_MAX, kind}) + name.str());
}

Constant *CheckCalls::anything() {
  return shared_record("", bytes_of(CheckedObject{0, 2 * middle_offset, 2 * middle_offset, 0,
                                                  CheckedObject::Kind::private_variable}));
}

Value *ask_item(IRBuilderBase &builder, ItemIntrinsic intrinsic) {
  return builder.CreateCall(declare_intrinsic(*builder.GetInsertBlock()->getModule(), intrinsic));
}

Value *object_field(IRBuilderBase &builder, Value *object, size_t offset) {
  LoadInst *field = builder.CreateAlignedLoad(
      builder.getInt64Ty(), builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), object, offset),
      Align(alignof(CheckedObject)));
  field->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
  mark_as_check(*field);
  return field;
}

void build_rarely(IRBuilderBase &builder, Value *condition, function_ref<void()> body) {
  if (condition == builder.getFalse()) {
    return;
  }
  Instruction &next = *builder.GetInsertPoint();
  const DebugLoc place = builder.getCurrentDebugLocation();
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      condition, &next, false, MDBuilder(builder.getContext()).createUnlikelyBranchWeights()));
  builder.SetCurrentDebugLocation(place);
  body();
  builder.SetInsertPoint(&next);
  builder.SetCurrentDebugLocation(place);
}

void mark_as_check(Instruction &instruction) { instruction.setNoSanitizeMetadata(); }

bool is_check(const Instruction &instruction) {
  return instruction.hasMetadata(LLVMContext::MD_nosanitize);
}

SmallVector<Function *> functions_to_check(Module &module, const Compilation &compilation,
                                           target::Checks wanted) {
  if ((compilation.options.checks & wanted) == 0) {
    return {};
  }
  SmallVector<Function *> functions = functions_at(Stage::Kernel, module);
  append_range(functions, subroutines_below(functions));
  return functions;
}

} // namespace cpudev::compiler
