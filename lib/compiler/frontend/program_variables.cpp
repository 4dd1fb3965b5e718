#include "frontend/program_variables.hpp"

#include "common/failure.hpp"
#include "frontend/clang_module.hpp"
#include "frontend/demangle.hpp"
#include "ir/address_space.hpp"
#include "ir/variable_layout.hpp"
#include "support/limits.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

bool can_be_in_block(const GlobalVariable &variable) {
  return variable.hasInitializer() && !variable.hasAppendingLinkage() &&
         variable.getAddressSpace() != space::local_memory;
}

/// Adds the variables that hold `value`, or an address that is made from it.
void add_holders(Constant &value, SetVector<GlobalVariable *> &found) {
  for (User *user : value.materialized_users()) {
    if (auto *holder = dyn_cast<GlobalVariable>(user); holder && can_be_in_block(*holder)) {
      found.insert(holder);
    } else if (isa<ConstantExpr, ConstantAggregate>(user)) {
      add_holders(*cast<Constant>(user), found);
    }
  }
}

void add_pointees(Constant &value, SetVector<GlobalVariable *> &found) {
  if (auto *pointee = dyn_cast<GlobalVariable>(&value); pointee && can_be_in_block(*pointee)) {
    found.insert(pointee);
  } else if (isa<ConstantExpr, ConstantAggregate>(value)) {
    for (Value *part : value.operand_values()) {
      add_pointees(*cast<Constant>(part), found);
    }
  }
}

bool starts_as_zero(const GlobalVariable *variable) {
  return variable->getInitializer()->isNullValue() || isa<UndefValue>(variable->getInitializer());
}

/// All targets are little-endian.
class InitialBytesWriter {
public:
  InitialBytesWriter(const GlobalVariable &variable, target::Variables &layout)
      : variable_(variable), sizes_(variable.getDataLayout()), layout_(layout) {}

  void write(const Constant &value, uint64_t offset) {
    if (value.isNullValue() || isa<UndefValue>(value)) {
      return;
    }
    if (const auto *data = dyn_cast<ConstantDataSequential>(&value)) {
      write_bytes(data->getRawDataValues(), offset);
    } else if (const auto *integer = dyn_cast<ConstantInt>(&value)) {
      write_bits(integer->getValue(), offset);
    } else if (const auto *real = dyn_cast<ConstantFP>(&value)) {
      write_bits(real->getValue().bitcastToAPInt(), offset);
    } else if (isa<ConstantAggregate>(value)) {
      auto *record = dyn_cast<StructType>(value.getType());
      for (const Use &part : value.operands()) {
        const unsigned index = part.getOperandNo();
        write(*cast<Constant>(part),
              offset + (record ? sizes_.getStructLayout(record)->getElementOffset(index)
                               : index * sizes_.getTypeAllocSize(part->getType())));
      }
    } else {
      write_address(value, offset);
    }
  }

private:
  void write_bytes(StringRef bytes, uint64_t offset) {
    std::string &all = layout_.initial_bytes;
    all.resize(std::max<size_t>(all.size(), offset + bytes.size()));
    all.replace(offset, bytes.size(), bytes);
  }

  void write_bits(const APInt &bits, uint64_t offset) {
    write_bytes(
        {reinterpret_cast<const char *>(bits.getRawData()), divideCeil(bits.getBitWidth(), 8)},
        offset);
  }

  void write_address(const Constant &address, uint64_t offset) {
    APInt sum(64, 0);
    const Value *base = sizes_.getTypeStoreSize(address.getType()) == sizeof(uint64_t)
                            ? without_offsets(&address, sum)
                            : nullptr;
    const auto *pointee = dyn_cast_or_null<GlobalVariable>(base);
    if (const std::optional<uint64_t> start = pointee ? variable_offset(*pointee) : std::nullopt) {
      sum += *start;
      layout_.pointers.push_back(offset);
    } else if (const auto *number = dyn_cast_or_null<ConstantInt>(base)) {
      sum += number->getValue().zextOrTrunc(64);
    } else if (pointee && pointee->isDeclaration()) {
      fail_build('\'', readable_name(pointee->getName()), "' is used in the initial value of '",
                 readable_name(variable_.getName()), "' but is not defined");
    } else if (!isa_and_nonnull<ConstantPointerNull>(base)) {
      fail_build("the initial value of '", readable_name(variable_.getName()),
                 "' is neither a number nor the address of a variable that the program defines");
    }
    write_bits(sum, offset);
  }

  const Value *without_offsets(const Value *value, APInt &sum) const {
    if (value->getType()->isPointerTy()) {
      value = value->stripAndAccumulateConstantOffsets(sizes_, sum, true);
    }
    const auto *step = dyn_cast<ConstantExpr>(value);
    const unsigned operation = step ? step->getOpcode() : 0;
    if (operation == Instruction::Add && isa<ConstantInt>(step->getOperand(1))) {
      sum += cast<ConstantInt>(step->getOperand(1))->getValue().sextOrTrunc(64);
    } else if (operation != Instruction::PtrToInt && operation != Instruction::IntToPtr) {
      return value;
    }
    return without_offsets(step->getOperand(0), sum);
  }

  const GlobalVariable &variable_;
  const DataLayout &sizes_;
  target::Variables &layout_;
};

void add_to_block(GlobalVariable &variable, target::Variables &layout) {
  const DataLayout &sizes = variable.getDataLayout();
  const Align alignment =
      sizes.getValueOrABITypeAlignment(variable.getAlign(), variable.getValueType());
  const uint64_t size = sizes.getTypeAllocSize(variable.getValueType());
  const uint64_t offset = alignTo(layout.size, alignment);
  set_variable_offset(variable, offset);
  variable.setLinkage(GlobalValue::InternalLinkage);
  // Even an empty array has an address of its own.
  layout.size = offset + std::max<uint64_t>(size, 1);
  layout.alignment = std::max(layout.alignment, alignment.value());
  try {
    limits::variable_bytes.check(layout.size);
  } catch (const Error &error) {
    fail_build("the variable '", readable_name(variable.getName()), "': ", error.what());
  }
  if (!variable.isConstant()) {
    layout.named.push_back({variable.getName().str(), offset, size});
  }
  if (variable.hasAttribute(host_name_attribute)) {
    layout.named.push_back(
        {variable.getAttribute(host_name_attribute).getValueAsString().str(), offset, size});
  }
}

} // namespace

SmallVector<GlobalVariable *> program_variables(Module &module) {
  SetVector<GlobalVariable *> found;
  for (GlobalVariable &variable : module.globals()) {
    if (can_be_in_block(variable) && !variable.isConstant()) {
      found.insert(&variable);
    }
  }
  for (size_t next = 0; next < found.size(); ++next) {
    add_holders(*found[next], found);
    add_pointees(*found[next]->getInitializer(), found);
  }
  return to_vector(make_filter_range(make_pointer_range(module.globals()),
                                     [&](GlobalVariable *any) { return found.contains(any); }));
}

void lay_out_variables(Module &module) {
  SmallVector<GlobalVariable *> variables = program_variables(module);
  if (variables.empty()) {
    return;
  }
  if (module.getNamedGlobal("llvm.global_dtors")) {
    fail_build("a program with the variable '", readable_name(variables.front()->getName()),
               "' cannot have a function with the attribute 'destructor'");
  }
  target::Variables layout;
  for (const bool is_zero : {false, true}) {
    for (GlobalVariable *variable : variables) {
      if (starts_as_zero(variable) == is_zero) {
        add_to_block(*variable, layout);
      }
    }
  }
  for (const GlobalVariable *variable : variables) {
    InitialBytesWriter(*variable, layout)
        .write(*variable->getInitializer(), variable_offset(*variable).value_or(0));
  }
  set_variable_layout(module, layout);
}

} // namespace cpudev::compiler
