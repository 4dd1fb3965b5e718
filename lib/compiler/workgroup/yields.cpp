#include "workgroup/yields.hpp"

#include "analysis/private_memory.hpp"
#include "analysis/waiting.hpp"
#include "ir/cloning.hpp"
#include "ir/structured_control.hpp"
#include "ir/sub_group.hpp"
#include "ir/subroutine.hpp"
#include "transforms/optimize.hpp"
#include "workgroup/barrier_liveness.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Many loops only seem to wait, and a pause costs about as much as a few iterations.
constexpr unsigned yields_for_each_pause = 128;

SmallVector<Type *> resuming_parameters(const Function &function) {
  IRBuilder<> builder(function.getContext());
  SmallVector<Type *> types(function.getReturnType()->isVoidTy() ? 1 : 2, builder.getPtrTy());
  types.push_back(builder.getInt1Ty());
  return types;
}

/// Takes the body of a function. The form's further parameters are a place for the result if there
/// is one, the frame, and whether to resume. It returns whether it has paused.
class ResumableForm {
public:
  explicit ResumableForm(Function &source)
      : builder_(source.getContext()),
        form_(*create_extended(source, builder_.getInt1Ty(), resuming_parameters(source),
                               source.getName() + ".resumable")) {
    form_.splice(form_.end(), &source);
    form_.setSubprogram(source.getSubprogram());
    for (Argument &parameter : source.args()) {
      parameter.replaceAllUsesWith(form_.getArg(parameter.getArgNo()));
    }
  }

  Function &build() {
    const SmallVector<AllocaInst *> variables = private_variables(form_);
    const Barriers yields = isolate_yields();
    const BarrierLiveness liveness = find_live_values(form_, yields);
    for (const AllocaInst *variable : variables) {
      alignment_ = std::max(alignment_, variable->getAlign());
    }
    SwitchInst *dispatch = build_entry();
    for (AllocaInst *variable : variables) {
      variable->replaceAllUsesWith(allocate(private_stride(*variable), variable->getAlign()));
      variable->eraseFromParent();
    }
    DenseMap<BasicBlock *, SmallVector<Saved>> saved;
    for (const auto &[value, crossed] : liveness) {
      const uint64_t size = form_.getDataLayout().getTypeAllocSize(value->getType());
      const Saved each{DemoteRegToStack(*value), allocate(size, Align(8))};
      for (BasicBlock *yield : crossed) {
        saved[yield].push_back(each);
      }
    }
    for (BasicBlock *yield : yields) {
      build_pause(*yield, saved[yield], *dispatch);
    }
    return form_;
  }

  /// With room to align it.
  uint64_t frame_bytes() const { return size_ + alignment_.value(); }

private:
  struct Saved {
    AllocaInst *variable;
    Value *place;
  };

  Barriers isolate_yields() {
    SmallVector<Instruction *> calls;
    for (Instruction &any : make_early_inc_range(instructions(form_))) {
      if (is_yield(any)) {
        calls.push_back(&any);
      } else if (any.isLifetimeStartOrEnd()) {
        any.eraseFromParent();
      }
    }
    Barriers yields;
    for (Instruction *call : calls) {
      BasicBlock *own = call->getParent()->splitBasicBlock(call);
      own->splitBasicBlock(call->getNextNode());
      if (must_pause(*call)) {
        forced_.insert(own);
      }
      call->eraseFromParent();
      yields.insert(own);
    }
    return yields;
  }

  /// The frame starts with the number of the yield at which it has paused, or zero once it is done.
  SwitchInst *build_entry() {
    BasicBlock *start = &form_.getEntryBlock();
    builder_.SetInsertPoint(BasicBlock::Create(form_.getContext(), "", &form_, start));
    Value *room = form_.getArg(form_.arg_size() - 2);
    Value *address = builder_.CreatePtrToInt(room, builder_.getInt64Ty());
    frame_ = builder_.CreatePtrAdd(
        room, builder_.CreateAnd(builder_.CreateNeg(address), alignment_.value() - 1));
    count_ = builder_.CreateAlloca(builder_.getInt32Ty());
    builder_.CreateStore(builder_.getInt32(0), count_);
    BasicBlock *resume = add_block(builder_, "resume");
    BasicBlock *done = add_block(builder_, "done");
    builder_.CreateCondBr(form_.getArg(form_.arg_size() - 1), resume, start);
    for (BasicBlock &block : form_) {
      if (auto *exit = dyn_cast_or_null<ReturnInst>(block.getTerminator())) {
        IRBuilder<> at_exit(exit);
        if (Value *result = exit->getReturnValue()) {
          at_exit.CreateStore(result, form_.getArg(form_.arg_size() - 3));
        }
        at_exit.CreateBr(done);
        exit->eraseFromParent();
      }
    }
    builder_.SetInsertPoint(done);
    leave_at(0);
    builder_.SetInsertPoint(resume);
    return builder_.CreateSwitch(builder_.CreateLoad(builder_.getInt32Ty(), frame_), done);
  }

  void leave_at(unsigned number) {
    builder_.CreateStore(builder_.getInt32(number), frame_);
    builder_.CreateRet(builder_.getInt1(number != 0));
  }

  Value *allocate(uint64_t size, Align alignment) {
    const uint64_t offset = alignTo(size_, alignment);
    size_ = offset + size;
    builder_.SetInsertPoint(form_.getEntryBlock().getTerminator());
    return builder_.CreatePtrAdd(frame_, builder_.getInt64(offset));
  }

  void build_pause(BasicBlock &yield, ArrayRef<Saved> saved, SwitchInst &dispatch) {
    const unsigned number = dispatch.getNumCases() + 1;
    BasicBlock *rest = yield.getSingleSuccessor();
    yield.getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(&yield);
    if (!forced_.contains(&yield)) {
      Value *count = builder_.CreateAdd(read(builder_, count_), builder_.getInt32(1));
      builder_.CreateStore(count, count_);
      BasicBlock *pause = add_block(builder_, "pause");
      branch_on(builder_, builder_.CreateICmpULT(count, builder_.getInt32(yields_for_each_pause)),
                rest, pause, Odds::Likely);
      builder_.SetInsertPoint(pause);
    }
    for (const auto &[variable, place] : saved) {
      builder_.CreateAlignedStore(read(builder_, variable), place, Align(8));
    }
    leave_at(number);

    builder_.SetInsertPoint(add_block(builder_, "resumed"));
    dispatch.addCase(builder_.getInt32(number), builder_.GetInsertBlock());
    for (const auto &[variable, place] : saved) {
      builder_.CreateStore(
          builder_.CreateAlignedLoad(variable->getAllocatedType(), place, Align(8)), variable);
    }
    builder_.CreateBr(rest);
  }

  IRBuilder<> builder_;
  Function &form_;
  Value *frame_ = nullptr;
  AllocaInst *count_ = nullptr;
  uint64_t size_ = sizeof(uint32_t);
  Align alignment_{8};
  SmallPtrSet<const BasicBlock *, 8> forced_;
};

class YieldAdder {
public:
  explicit YieldAdder(Compilation &compilation) : compilation_(compilation) {}

  /// Returns whether the function has any.
  bool add_to(Function &function) {
    for (const Wait &wait : find_waits(function)) {
      if (wait.is_in_loop) {
        IRBuilder<> builder(wait.block->getTerminator());
        emit_yield(builder, false);
      }
    }
    SmallVector<std::pair<CallInst *, Callee>> calls;
    uint64_t frame_bytes = 0;
    for (CallInst *call : subroutine_calls(function)) {
      if (const Callee callee = resumable(*call->getCalledFunction()); callee.form) {
        calls.emplace_back(call, callee);
        frame_bytes = std::max(frame_bytes, callee.frame_bytes);
      }
    }
    if (!calls.empty()) {
      // One call ends before the next starts, so they share a frame.
      IRBuilder<> builder(calls.front().first);
      AllocaInst *frame = add_variable(builder, ArrayType::get(builder.getInt8Ty(), frame_bytes));
      for (const auto &[call, callee] : calls) {
        call_until_done(*call, *callee.form, *frame);
      }
    }
    return any_of(instructions(function), is_yield);
  }

private:
  struct Callee {
    /// Null if the subroutine never pauses.
    Function *form = nullptr;
    uint64_t frame_bytes = 0;
  };

  Callee resumable(Function &subroutine) {
    if (!fact::communicates.of(subroutine)) {
      return {};
    }
    if (const auto known = callees_.find(&subroutine); known != callees_.end()) {
      return known->second;
    }
    // Kernels without sub-groups go on calling the subroutine itself.
    ValueToValueMapTy copies;
    Function &copy = *CloneFunction(&subroutine, copies);
    Callee callee;
    if (add_to(copy)) {
      ResumableForm resumable(copy);
      callee = {&resumable.build(), resumable.frame_bytes()};
      callee.form->setName(subroutine.getName() + ".resumable");
      set_stage(*callee.form, Stage::Subroutine);
      for (Argument &parameter : callee.form->args()) {
        // The frame keeps pointers from one call to the next.
        parameter.removeAttr(Attribute::NoCapture);
        parameter.removeAttr(Attribute::NoAlias);
      }
    }
    copy.eraseFromParent();
    if (callee.form) {
      optimize(*callee.form, Passes::Promote, compilation_);
    }
    return callees_[&subroutine] = callee;
  }

  static void call_until_done(CallInst &call, Function &form, AllocaInst &frame) {
    BasicBlock *before = call.getParent();
    BasicBlock *turn = before->splitBasicBlock(&call, "turn");
    BasicBlock *after = turn->splitBasicBlock(&call, "returned");
    IRBuilder<> builder(&call);
    SmallVector<Value *> arguments(call.args());
    if (!call.getType()->isVoidTy()) {
      AllocaInst *result = add_variable(builder, call.getType());
      arguments.push_back(result);
      call.replaceAllUsesWith(read(builder, result));
    }
    BasicBlock *paused = add_block(builder, "paused");
    turn->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(turn);
    PHINode *resumes = builder.CreatePHI(builder.getInt1Ty(), 2);
    resumes->addIncoming(builder.getFalse(), before);
    resumes->addIncoming(builder.getTrue(), paused);
    arguments.append({&frame, resumes});
    builder.CreateCondBr(builder.CreateCall(&form, arguments), paused, after);
    builder.SetInsertPoint(paused);
    emit_yield(builder, true);
    builder.CreateBr(turn);
    call.eraseFromParent();
  }

  Compilation &compilation_;
  DenseMap<const Function *, Callee> callees_;
};

} // namespace

void add_yields(Module &module, Compilation &compilation) {
  YieldAdder adder(compilation);
  for (Function *region : functions_at(Stage::Region, module)) {
    if (fact::sub_group_size.of(*region) != 0 && fact::may_wait.of(*region)) {
      adder.add_to(*region);
    }
  }
}

void lower_yields(Function &region, Compilation &compilation) {
  Function *masked = fact::masked_form.of(region);
  if (fact::sub_group_size.of(region) == 0 || !masked || none_of(instructions(*masked), is_yield)) {
    return;
  }
  ResumableForm resumable(*masked);
  Function &form = resumable.build();
  fact::masked_form.set(region, form);
  fact::frame_size.set(region, divideCeil(resumable.frame_bytes(), fact::masked_lanes.of(region)));
  masked->eraseFromParent();
  optimize(form, Passes::Promote, compilation);
}

} // namespace cpudev::compiler
