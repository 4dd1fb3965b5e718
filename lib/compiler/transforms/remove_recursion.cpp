#include "transforms/remove_recursion.hpp"

#include "analysis/private_memory.hpp"
#include "common/failure.hpp"
#include "ir/address_space.hpp"
#include "ir/cloning.hpp"
#include "ir/intrinsics.hpp"
#include "ir/source_name.hpp"
#include "ir/structured_control.hpp"
#include "ir/sub_group.hpp"
#include "ir/subroutine.hpp"
#include "transforms/inline_calls.hpp"
#include "transforms/optimize.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Scalar/TailRecursionElimination.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Of each work-item, for all the frames of a cycle.
constexpr uint64_t frame_budget = 64 << 10;
constexpr uint64_t least_depth = 64;
constexpr uint64_t largest_frame = 1 << 20;

using CallCycle = SmallSetVector<Function *, 4>;

/// Each comes after those that it calls.
std::vector<CallCycle> cycles_of(Module &module) {
  std::vector<CallCycle> cycles;
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    if (component.hasCycle()) {
      CallCycle &cycle = cycles.emplace_back();
      for (const CallGraphNode *node : reverse(*component)) {
        cycle.insert(node->getFunction());
      }
    }
  }
  return cycles;
}

Function *direct_callee(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call ? call->getCalledFunction() : nullptr;
}

std::string describe_cycle(const CallCycle &cycle) {
  std::string text = "the recursion of ";
  for (const auto &[index, function] : enumerate(cycle)) {
    const char *separator = index + 1 == cycle.size() ? " and " : ", ";
    text += concat(index == 0 ? "" : separator, '\'', source_name(*function), '\'');
  }
  return text;
}

void check_cycle(const CallCycle &cycle) {
  for (Function *function : cycle) {
    if (function->isVarArg() ||
        !all_of(private_variables(*function), std::mem_fn(&AllocaInst::isStaticAlloca))) {
      fail_build(describe_cycle(cycle), " cannot be built: '", source_name(*function),
                 "' needs a stack whose size is not constant");
    }
  }
  for (auto [reached, next] = std::pair(cycle, size_t{0}); next < reached.size(); ++next) {
    for (const Instruction &instruction : instructions(*reached[next])) {
      if (is_sub_group_operation(instruction)) {
        fail_build(describe_cycle(cycle),
                   " cannot be built: it calls a sub-group or work-group function");
      }
      if (Function *callee = direct_callee(instruction)) {
        reached.insert(callee);
      }
    }
  }
}

/// A kernel keeps its body, and its callers get a copy.
Function &helper_for(Function &kernel) {
  ValueToValueMapTy copies;
  Function &helper = *CloneFunction(&kernel, copies);
  clear_stage(helper);
  helper.setLinkage(Function::InternalLinkage);
  fact::name_in_source.set(helper, source_name(kernel));
  kernel.replaceUsesWithIf(&helper, [](const Use &use) { return isa<CallInst>(use.getUser()); });
  return helper;
}

void remove_tail_calls(Function &function, Compilation &compilation) {
  function.removeFnAttr(Attribute::OptimizeNone);
  function.removeFnAttr(Attribute::NoRecurse);
  // `restrict` speaks of one call, and the loop has many.
  for (Argument &parameter : function.args()) {
    parameter.removeAttr(Attribute::NoAlias);
  }
  optimize(function, Passes::Promote, compilation);
  TailCallElimPass().run(function, compilation.function_analyses);
  compilation.function_analyses.clear();
}

/// Its last parameter points to a byte that it sets if it goes too deep.
Function &declare_driver(Function &entered) {
  SmallVector<Type *> types(entered.getFunctionType()->params());
  types.push_back(PointerType::get(entered.getContext(), space::private_memory));
  Function &driver =
      *create_sibling(entered, FunctionType::get(entered.getReturnType(), types, false),
                      entered.getName() + ".driver");
  driver.addFnAttr(Attribute::NoInline);
  fact::name_in_source.set(driver, source_name(entered));
  fact::keeps_frames.set(driver);
  return driver;
}

/// Only a kernel can fail, so this part is inlined while the driver stays a call.
Function &wrap_driver(Function &driver, Function &entered, const std::string &message) {
  Function &wrapper = *create_sibling(entered, entered.getFunctionType(), "");
  wrapper.setAttributes(entered.getAttributes());
  IRBuilder<> builder(BasicBlock::Create(wrapper.getContext(), "", &wrapper));
  Value *is_too_deep = builder.CreateAlloca(builder.getInt8Ty());
  builder.CreateStore(builder.getInt8(0), is_too_deep);
  SmallVector<Value *> arguments(make_pointer_range(wrapper.args()));
  arguments.push_back(is_too_deep);
  Value *result = builder.CreateCall(&driver, arguments);
  build_if(builder, builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), is_too_deep)),
           [&] {
             builder.CreateCall(declare_intrinsic(*wrapper.getParent(), ItemIntrinsic::Fail),
                                builder.CreateGlobalString(message, "", space::constant_memory));
           });
  builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
  return wrapper;
}

class DriverBuilder {
public:
  DriverBuilder(const CallCycle &cycle, Function &entered)
      : cycle_(cycle), entered_(entered), driver_(declare_driver(entered)),
        builder_(add_block("entry")) {}

  /// Returns the function that takes the place of the entered one.
  Function &build() {
    begin();
    for (Function *function : cycle_) {
      add_body(*function);
    }
    for (Instruction *instruction : to_vector(make_pointer_range(instructions(driver_)))) {
      if (instruction->isLifetimeStartOrEnd()) {
        instruction->eraseFromParent();
      } else if (cycle_.contains(direct_callee(*instruction))) {
        replace_call(*cast<CallInst>(instruction));
      }
    }
    save_live_values();
    const uint64_t frames = index_frames();
    finish(frames);
    return wrap_driver(driver_, entered_,
                       concat(describe_cycle(cycle_), " is over ", frames, " calls deep"));
  }

private:
  struct Places {
    SmallVector<Value *> parameters;
    AllocaInst *result = nullptr;
    ConstantInt *start = nullptr;
  };

  BasicBlock *add_block(StringRef name) {
    return BasicBlock::Create(driver_.getContext(), name, &driver_);
  }

  /// One for all depths.
  AllocaInst *add_shared(Type *type) {
    AllocaInst *variable = builder_.CreateAlloca(type);
    shared_.insert(variable);
    return variable;
  }

  Value *load_depth() { return builder_.CreateLoad(builder_.getInt32Ty(), depth_); }

  ConstantInt *add_case(BasicBlock *block) {
    ConstantInt *number = builder_.getInt32(dispatch_->getNumCases());
    dispatch_->addCase(number, block);
    return number;
  }

  void go_to(Value *number) {
    builder_.CreateStore(number, next_);
    builder_.CreateBr(dispatch_->getParent());
  }

  template <class Arguments> void enter(const Function &callee, Arguments &&arguments) {
    const Places &places = places_.at(&callee);
    for (const auto &[argument, place] : zip(arguments, places.parameters)) {
      builder_.CreateStore(argument, place);
    }
  }

  void begin() {
    depth_ = add_shared(builder_.getInt32Ty());
    next_ = add_shared(builder_.getInt32Ty());
    resume_ = builder_.CreateAlloca(builder_.getInt32Ty());
    for (const auto &[index, function] : enumerate(cycle_)) {
      Places &places = places_[function];
      places.start = builder_.getInt32(index);
      for (const Argument &parameter : function->args()) {
        places.parameters.push_back(add_shared(parameter.getType()));
      }
      if (!function->getReturnType()->isVoidTy()) {
        places.result = add_shared(function->getReturnType());
      }
    }
    BasicBlock *turn = add_block("turn");
    BasicBlock *end = add_block("end");
    BasicBlock *resume = add_block("resume");
    leave_ = add_block("leave");
    overflow_ = add_block("overflow");
    IRBuilder<> at_turn(turn);
    dispatch_ = at_turn.CreateSwitch(at_turn.CreateLoad(at_turn.getInt32Ty(), next_), overflow_);

    builder_.CreateStore(builder_.getInt32(0), depth_);
    enter(entered_, make_pointer_range(driver_.args()));
    go_to(places_[&entered_].start);

    builder_.SetInsertPoint(leave_);
    builder_.CreateCondBr(builder_.CreateIsNull(load_depth()), end, resume);
    builder_.SetInsertPoint(resume);
    builder_.CreateStore(builder_.CreateSub(load_depth(), builder_.getInt32(1)), depth_);
    go_to(builder_.CreateLoad(builder_.getInt32Ty(), resume_));
    builder_.SetInsertPoint(end);
    AllocaInst *result = places_[&entered_].result;
    builder_.CreateRet(result ? builder_.CreateLoad(result->getAllocatedType(), result) : nullptr);
    builder_.SetInsertPoint(overflow_);
    builder_.CreateStore(builder_.getInt8(1), driver_.getArg(entered_.arg_size()));
    builder_.CreateRet(result ? Constant::getNullValue(result->getAllocatedType()) : nullptr);
  }

  /// Such a parameter needs no place in a frame, and keeps its address space in sight.
  bool is_passed_on_unchanged(const Argument &parameter) const {
    const Function &function = *parameter.getParent();
    return cycle_.size() == 1 && !parameter.hasByValAttr() &&
           all_of(instructions(function), [&](const Instruction &any) {
             return direct_callee(any) != &function ||
                    any.getOperand(parameter.getArgNo()) == &parameter;
           });
  }

  void add_body(Function &function) {
    const Places &places = places_.at(&function);
    builder_.SetInsertPoint(add_block("start"));
    add_case(builder_.GetInsertBlock());
    SmallVector<Value *> arguments;
    for (const auto &[parameter, place] : zip(function.args(), places.parameters)) {
      Value *given =
          is_passed_on_unchanged(parameter) ? driver_.getArg(parameter.getArgNo()) : nullptr;
      arguments.push_back(given ? given : builder_.CreateLoad(parameter.getType(), place));
    }
    CallInst *call = builder_.CreateCall(&function, arguments);
    if (places.result) {
      builder_.CreateStore(call, places.result);
    }
    builder_.CreateBr(leave_);
    inline_call(*call);
  }

  void replace_call(CallInst &call) {
    const Function &callee = *call.getCalledFunction();
    const Places &places = places_.at(&callee);
    BasicBlock *before = call.getParent();
    BasicBlock *after = before->splitBasicBlock(&call, "resumed");
    before->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(before);
    enter(callee, call.args());
    builder_.CreateStore(add_case(after), resume_);
    Value *deeper = builder_.CreateAdd(load_depth(), builder_.getInt32(1));
    // finish() fills in the limit.
    Value *fits = depth_tests_.emplace_back(builder_.CreateICmpULT(deeper, builder_.getInt32(0)));
    BasicBlock *descend = add_block("descend");
    builder_.CreateCondBr(fits, descend, overflow_);
    builder_.SetInsertPoint(descend);
    builder_.CreateStore(deeper, depth_);
    go_to(places.start);
    if (places.result) {
      call.replaceAllUsesWith(IRBuilder<>(&call).CreateLoad(call.getType(), places.result));
    }
    call.eraseFromParent();
  }

  void save_live_values() {
    const DominatorTree dominators(driver_);
    SmallVector<Instruction *> live;
    for (Instruction &value : instructions(driver_)) {
      if (any_of(value.uses(),
                 [&](const Use &use) { return !dominators.dominates(&value, use); })) {
        live.push_back(&value);
      }
    }
    for (Instruction *value : live) {
      DemoteRegToStack(*value);
    }
  }

  /// Returns the frames that there is room for.
  uint64_t index_frames() {
    SmallVector<AllocaInst *> parts = private_variables(driver_);
    erase_if(parts, [this](const AllocaInst *variable) { return shared_.contains(variable); });
    uint64_t frame_bytes = 0;
    for (const AllocaInst *part : parts) {
      frame_bytes = SaturatingAdd(frame_bytes, private_stride(*part));
    }
    if (frame_bytes > largest_frame) {
      fail_build(describe_cycle(cycle_), " cannot be built: each call keeps ", frame_bytes,
                 " bytes, and the limit is ", largest_frame);
    }
    const uint64_t frames =
        std::max(frame_budget / std::max<uint64_t>(frame_bytes, 1), least_depth);
    for (AllocaInst *part : parts) {
      index_by_depth(*part, frames);
    }
    return frames;
  }

  void index_by_depth(AllocaInst &part, uint64_t frames) {
    Type *element = ArrayType::get(builder_.getInt8Ty(), private_stride(part));
    part.setAllocatedType(ArrayType::get(element, frames));
    part.setOperand(0, builder_.getInt32(1));
    DenseMap<Instruction *, Value *> addresses;
    for (Use *use : to_vector(make_pointer_range(part.uses()))) {
      auto *place = cast<Instruction>(use->getUser());
      if (const auto *phi = dyn_cast<PHINode>(place)) {
        place = phi->getIncomingBlock(*use)->getTerminator();
      }
      Value *&address = addresses[place];
      if (!address) {
        builder_.SetInsertPoint(place);
        address = builder_.CreateInBoundsGEP(element, &part, load_depth());
      }
      use->set(address);
    }
  }

  void finish(uint64_t frames) {
    for (Value *test : depth_tests_) {
      cast<ICmpInst>(test)->setOperand(1, builder_.getInt32(frames));
    }
    dispatch_->setDefaultDest(dispatch_->case_begin()->getCaseSuccessor());
  }

  const CallCycle &cycle_;
  Function &entered_;
  Function &driver_;
  IRBuilder<> builder_;
  DenseMap<const Function *, Places> places_;
  SmallPtrSet<const AllocaInst *, 16> shared_;
  AllocaInst *depth_ = nullptr;
  /// The case that the switch takes next.
  AllocaInst *next_ = nullptr;
  /// The case at which a frame goes on when its call returns.
  AllocaInst *resume_ = nullptr;
  SwitchInst *dispatch_ = nullptr;
  BasicBlock *leave_ = nullptr;
  BasicBlock *overflow_ = nullptr;
  SmallVector<Value *> depth_tests_;
};

void replace_cycle(const CallCycle &cycle) {
  check_cycle(cycle);
  const auto is_outside = [&](User *user) {
    auto *call = dyn_cast<Instruction>(user);
    return !call || !cycle.contains(call->getFunction());
  };
  SmallVector<Function *> drivers;
  for (Function *function : cycle) {
    drivers.push_back(
        any_of(function->users(), is_outside) ? &DriverBuilder(cycle, *function).build() : nullptr);
  }
  for_each(cycle, std::mem_fn(&Function::dropAllReferences));
  for (const auto &[function, driver] : zip(cycle, drivers)) {
    if (driver) {
      driver->takeName(function);
      function->replaceAllUsesWith(driver);
    }
    function->eraseFromParent();
  }
}

} // namespace

void remove_recursion(Module &module, Compilation &compilation) {
  const std::vector<CallCycle> cycles = cycles_of(module);
  if (cycles.empty()) {
    return;
  }
  for (const CallCycle &cycle : cycles) {
    for (Function *function : cycle) {
      remove_tail_calls(is_at(Stage::Kernel, *function) ? helper_for(*function) : *function,
                        compilation);
    }
  }
  for_each(cycles_of(module), replace_cycle);
}

} // namespace cpudev::compiler
