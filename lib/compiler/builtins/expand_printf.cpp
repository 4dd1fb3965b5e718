#include "builtins/expand_printf.hpp"

#include "ir/address_space.hpp"
#include "ir/facts.hpp"
#include "ir/intrinsics.hpp"
#include "ir/kernel_abi.hpp"
#include "ir/types.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {
namespace {

llvm::Value *as_slot(llvm::IRBuilder<> &builder, llvm::Value *scalar) {
  llvm::Type *slot = builder.getInt64Ty();
  // An event has no value to print.
  if (scalar->getType()->isTargetExtTy()) {
    return builder.getInt64(0);
  }
  if (scalar->getType()->isFloatingPointTy()) {
    return builder.CreateBitCast(builder.CreateFPExt(scalar, builder.getDoubleTy()), slot);
  }
  return scalar->getType()->isPointerTy() ? builder.CreatePtrToInt(scalar, slot)
                                          : builder.CreateSExtOrTrunc(scalar, slot);
}

/// An outlined function of the services, the format and a slot for each of `kinds`. It keeps the
/// array of slots out of the kernel.
llvm::Function *make_packer(llvm::Module &module, Library &library, llvm::StringRef kinds) {
  llvm::IRBuilder<> builder(module.getContext());
  llvm::SmallVector<llvm::Type *> parameters{builder.getPtrTy(),
                                             builder.getPtrTy(space::constant_memory)};
  parameters.append(kinds.size(), builder.getInt64Ty());
  llvm::Function *packer =
      llvm::Function::Create(llvm::FunctionType::get(builder.getInt32Ty(), parameters, false),
                             llvm::Function::InternalLinkage, "cpudev_pack_printf", module);
  fact::outlined.set(*packer);
  packer->addFnAttr(llvm::Attribute::NoInline);
  packer->setDoesNotThrow();
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", packer));

  llvm::Value *slots = builder.CreateAlloca(builder.getInt64Ty(), builder.getInt64(kinds.size()));
  for (unsigned i = 0; i < kinds.size(); ++i) {
    builder.CreateStore(packer->getArg(2 + i),
                        builder.CreateConstGEP1_64(builder.getInt64Ty(), slots, i));
  }
  llvm::Value *print = builder.CreateLoad(
      builder.getPtrTy(), builder.CreateConstGEP1_64(builder.getInt8Ty(), packer->getArg(0),
                                                     offsetof(cpudev_kernel_services, print)));
  builder.CreateRet(
      builder.CreateCall(library.declare(*library.find("cpudev_printf")),
                         {print, packer->getArg(1),
                          builder.CreateGlobalString(kinds, "", space::constant_memory), slots}));
  return packer;
}

} // namespace

void expand_printf(llvm::Function &printf, Library &library) {
  llvm::Module &module = *printf.getParent();
  llvm::StringMap<llvm::Function *> packers;
  for (llvm::User *user : llvm::make_early_inc_range(printf.users())) {
    auto *call = llvm::cast<llvm::CallInst>(user);
    llvm::IRBuilder<> builder(call);
    llvm::SmallVector<llvm::Value *> arguments{
        builder.CreateCall(declare_intrinsic(module, ItemIntrinsic::Services)),
        call->getArgOperand(0)};
    std::string kinds;
    for (llvm::Value *value : llvm::drop_begin(call->args())) {
      llvm::Type *type = value->getType();
      for (unsigned i = 0; i < element_count(type); ++i) {
        arguments.push_back(
            as_slot(builder, type->isVectorTy() ? builder.CreateExtractElement(value, i) : value));
        kinds += type == builder.getPtrTy(space::constant_memory) ? 's' : 'n';
      }
    }
    llvm::Function *&packer = packers[kinds];
    if (packer == nullptr) {
      packer = make_packer(module, library, kinds);
    }
    call->replaceAllUsesWith(builder.CreateCall(packer, arguments));
    call->eraseFromParent();
  }
  printf.eraseFromParent();
}

} // namespace cpudev::compiler
