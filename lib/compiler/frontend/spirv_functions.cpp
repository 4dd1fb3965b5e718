#include "frontend/spirv_functions.hpp"

#include "common/failure.hpp"
#include "frontend/clang_module.hpp"
#include "ir/address_space.hpp"
#include "target/image.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// `describe` gets the translator's text, which is empty if there is none.
void rewrite_parameter_texts(Function &kernel, StringRef kind,
                             function_ref<std::string(const Argument &, StringRef)> describe) {
  const MDNode *given = kernel.getMetadata(kind);
  SmallVector<Metadata *> texts;
  for (const Argument &argument : kernel.args()) {
    const auto *text = given && argument.getArgNo() < given->getNumOperands()
                           ? dyn_cast<MDString>(given->getOperand(argument.getArgNo()))
                           : nullptr;
    texts.push_back(
        MDString::get(kernel.getContext(), describe(argument, text ? text->getString() : "")));
  }
  kernel.setMetadata(kind, MDNode::get(kernel.getContext(), texts));
}

std::string base_type_of(const Argument &argument, StringRef given) {
  const Type *type = argument.getType();
  if (type->isTargetExtTy() || target::image_type_named(given) || given == "sampler_t") {
    return given.str();
  }
  if (!type->isFPOrFPVectorTy()) {
    return "void";
  }
  const auto *vector = dyn_cast<FixedVectorType>(type);
  const unsigned bits = type->getScalarSizeInBits();
  return concat(bits == 16   ? "half"
                : bits == 32 ? "float"
                             : "double",
                vector ? concat(" __attribute__((ext_vector_type(", vector->getNumElements(), ")))")
                       : "");
}

void describe_spirv_kernel(Function &kernel) {
  const auto as_given = [](const Argument &, StringRef given) { return given.str(); };
  rewrite_parameter_texts(kernel, "kernel_arg_name", [](const Argument &argument, StringRef given) {
    return given.empty() ? concat("arg", argument.getArgNo()) : given.str();
  });
  rewrite_parameter_texts(kernel, "kernel_arg_type", as_given);
  rewrite_parameter_texts(kernel, "kernel_arg_access_qual", as_given);
  rewrite_parameter_texts(kernel, "kernel_arg_type_qual", as_given);
  rewrite_parameter_texts(kernel, "kernel_arg_base_type", base_type_of);
  for (Argument &argument : kernel.args()) {
    if (argument.getType() == PointerType::get(kernel.getContext(), space::generic_memory) &&
        !argument.hasByValAttr()) {
      fail_build("the kernel '", kernel.getName(),
                 "' takes a generic pointer, which OpenCL forbids");
    }
    if (argument.hasByValAttr() && !argument.getParamAlign()) {
      argument.addAttr(Attribute::getWithAlignment(
          kernel.getContext(),
          kernel.getDataLayout().getABITypeAlign(argument.getParamByValType())));
    }
  }
  // SYCL's "primary" size is the default one.
  constexpr StringLiteral sub_group_size = "intel_reqd_sub_group_size";
  if (const MDNode *size = kernel.getMetadata(sub_group_size);
      size && mdconst::extract<ConstantInt>(size->getOperand(0))->isMinusOne()) {
    kernel.setMetadata(sub_group_size, nullptr);
  }
}

/// The blocks of `loop`, or of the function if that is null. An inner loop stands as its header.
using BlocksOfLoops = DenseMap<const Loop *, SmallVector<BasicBlock *>>;

void move_to_end(const Loop *loop, const BlocksOfLoops &blocks, const LoopInfo &loops) {
  for (BasicBlock *block : blocks.at(loop)) {
    if (const Loop *own = loops.getLoopFor(block); own != loop) {
      move_to_end(own, blocks, loops);
    } else if (block != &block->getParent()->back()) {
      block->moveAfter(&block->getParent()->back());
    }
  }
}

void gather_loop_blocks(Function &function) {
  EliminateUnreachableBlocks(function);
  const LoopInfo loops{DominatorTree(function)};
  BlocksOfLoops blocks;
  for (BasicBlock *block : ReversePostOrderTraversal(&function)) {
    const Loop *loop = loops.getLoopFor(block);
    blocks[loop].push_back(block);
    if (loops.isLoopHeader(block)) {
      blocks[loop->getParentLoop()].push_back(block);
    }
  }
  move_to_end(nullptr, blocks, loops);
}

/// These carry the decorations of Intel's extensions for FPGAs and caches.
bool is_annotation(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call &&
         is_contained({Intrinsic::annotation, Intrinsic::ptr_annotation, Intrinsic::var_annotation},
                      call->getIntrinsicID());
}

} // namespace

void adapt_spirv_function(Function &function) {
  if (function.isIntrinsic()) {
    return;
  }
  function.setConvergent();
  if (function.isDeclaration()) {
    return;
  }
  if (is_kernel(function)) {
    describe_spirv_kernel(function);
  }
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    instruction.dropUnknownNonDebugMetadata(LLVMContext::MD_loop);
    if (is_annotation(instruction)) {
      if (!instruction.use_empty()) {
        instruction.replaceAllUsesWith(instruction.getOperand(0));
      }
      instruction.eraseFromParent();
    } else if (auto *variable = dyn_cast<AllocaInst>(&instruction);
               variable && !variable->isArrayAllocation() && !variable->isStaticAlloca()) {
      variable->moveBefore(&function.getEntryBlock().front());
    }
  }
  gather_loop_blocks(function);
}

} // namespace cpudev::compiler
