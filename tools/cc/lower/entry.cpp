#include "entry.hpp"

#include "address_space.hpp"
#include "control.hpp"

namespace cpudev::cc {
using namespace llvm;

namespace {

/// Offsets in a cpudev_kernel_state, on the 64-bit targets that there are.
namespace state_offset {
constexpr uint64_t rank = 4;
constexpr uint64_t global_offset = 8;
constexpr uint64_t global_size = 32;
constexpr uint64_t local_size = 56;
constexpr uint64_t group_count = 80;
constexpr uint64_t arguments = 112;
constexpr uint64_t local_memory = 120;
constexpr uint64_t services = 136;
constexpr uint64_t cancelled = 144;
constexpr uint64_t item_memory = 152;
} // namespace state_offset

/// Cancellation is looked for between spans of joined groups.
constexpr uint64_t most_span_items = 1 << 16;
constexpr uint64_t capacity_step = 64;

class EntryBuilder {
public:
  EntryBuilder(Function &entry, DISubprogram *scope, const SourceKernel &kernel,
               const Regions &regions, ArrayRef<RegionCode> code, Optimizer &optimizer)
      : builder_(entry, scope), entry_(entry), kernel_(kernel), regions_(regions), code_(code),
        optimizer_(optimizer), slots_(add_variable(builder_, regions.slots)) {}

  void build() {
    read_launch();
    read_arguments();
    walk_groups();
    const bool any_scalar = any_of(
        code_, [](const RegionCode &code) { return !code.wide && !code.extent.is_one_item(); });
    builder_.finish(optimizer_, any_scalar ? Pipeline::ScalarLoops : Pipeline::VectorLoops);
  }

private:
  Value *load_constant(Type *type, Value *from, uint64_t offset, Align alignment) {
    LoadInst *load = builder_.CreateAlignedLoad(
        type, builder_.CreateInBoundsPtrAdd(from, builder_.getInt64(offset)),
        commonAlignment(alignment, offset));
    load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(entry_.getContext(), {}));
    return load;
  }

  Value *load_state(Type *type, uint64_t offset) {
    return load_constant(type, entry_.getArg(0), offset, Align(8));
  }

  Value *narrowed(Value *value) { return builder_.CreateTrunc(value, builder_.getInt32Ty()); }

  Value *least(Value *one, Value *other) {
    return builder_.CreateBinaryIntrinsic(Intrinsic::umin, one, other);
  }

  void read_launch() {
    launch_.assign(field::count, builder_.getInt32(0));
    Type *wide = builder_.getInt64Ty();
    group_items_ = builder_.getInt64(1);
    for (unsigned axis = 0; axis < axes; ++axis) {
      const uint64_t step = axis * sizeof(uint64_t);
      launch_[field::global_offset + axis] = load_state(wide, state_offset::global_offset + step);
      launch_[field::global_size + axis] = load_state(wide, state_offset::global_size + step);
      launch_[field::group_count + axis] = load_state(wide, state_offset::group_count + step);
      const uint64_t required = kernel_.required_group_size[axis];
      local_size_[axis] = required != 0 ? builder_.getInt64(required)
                                        : load_state(wide, state_offset::local_size + step);
      launch_[field::whole_local_size + axis] = narrowed(local_size_[axis]);
      group_items_ = builder_.CreateMul(group_items_, local_size_[axis]);
    }
    launch_[field::rank] = load_state(builder_.getInt32Ty(), state_offset::rank);
    launch_[field::services] = load_state(builder_.getPtrTy(), state_offset::services);
    launch_[field::local_memory] =
        load_state(builder_.getPtrTy(space::local_memory), state_offset::local_memory);
    launch_[field::item_memory] = load_state(builder_.getPtrTy(), state_offset::item_memory);
    launch_[field::item_capacity] = builder_.CreateAnd(
        builder_.CreateAdd(group_items_, builder_.getInt64(2 * capacity_step - 1)), -capacity_step);
    launch_[field::group_slots] = slots_;
  }

  void read_arguments() {
    Value *arguments = load_state(builder_.getPtrTy(), state_offset::arguments);
    for (const Argument &parameter : kernel_.function->args()) {
      const uint64_t offset = kernel_.argument_offsets[parameter.getArgNo()];
      Type *type = parameter.getType();
      if (parameter.hasByValAttr()) {
        launch_.push_back(builder_.CreateInBoundsPtrAdd(arguments, builder_.getInt64(offset)));
      } else if (type == builder_.getPtrTy(space::local_memory)) {
        Value *place = load_constant(builder_.getInt64Ty(), arguments, offset, Align(16));
        launch_.push_back(builder_.CreatePtrAdd(launch_[field::local_memory], place));
      } else {
        launch_.push_back(load_constant(type, arguments, offset, Align(16)));
      }
    }
  }

  std::array<AllocaInst *, axes> first_group_id() {
    Value *first = entry_.getArg(1);
    std::array<AllocaInst *, axes> id{};
    for (unsigned axis = 0; axis < axes; ++axis) {
      id[axis] = add_variable(builder_, builder_.getInt64Ty());
      builder_.CreateStore(axis == 0 ? first : builder_.getInt64(0), id[axis]);
    }
    // Never so in a 1-D launch, which is spared the divisions.
    build_if(builder_, builder_.CreateICmpUGE(first, launch_[field::group_count]), [&] {
      Value *row = builder_.CreateUDiv(first, launch_[field::group_count]);
      builder_.CreateStore(builder_.CreateURem(first, launch_[field::group_count]), id[0]);
      builder_.CreateStore(builder_.CreateURem(row, launch_[field::group_count + 1]), id[1]);
      builder_.CreateStore(builder_.CreateUDiv(row, launch_[field::group_count + 1]), id[2]);
    });
    return id;
  }

  Value *may_go_on(Value *groups_left) {
    LoadInst *cancelled = builder_.CreateAlignedLoad(
        builder_.getInt32Ty(), load_state(builder_.getPtrTy(), state_offset::cancelled), Align(4));
    cancelled->setAtomic(AtomicOrdering::Monotonic);
    return builder_.CreateAnd(builder_.CreateIsNotNull(groups_left),
                              builder_.CreateIsNull(cancelled));
  }

  void walk_groups() {
    Value *all = builder_.CreateSub(entry_.getArg(2), entry_.getArg(1));
    build_if(builder_, may_go_on(all), [&] {
      AllocaInst *left = add_variable(builder_, builder_.getInt64Ty());
      builder_.CreateStore(all, left);
      const std::array<AllocaInst *, axes> id = first_group_id();
      build_repeat(builder_, [&] {
        Value *groups = builder_.getInt64(1);
        if (can_join_groups(regions_)) {
          groups = least(read(builder_, left), groups_to_join(read(builder_, id[0])));
        }
        run_group(id, groups);
        step_id(id, groups);
        builder_.CreateStore(builder_.CreateSub(read(builder_, left), groups), left);
        return may_go_on(read(builder_, left));
      });
    });
    builder_.CreateRet(builder_.getInt32(0));
  }

  Value *groups_to_join(Value *id) {
    Value *zeros =
        builder_.CreateBinaryIntrinsic(Intrinsic::ctlz, group_items_, builder_.getTrue());
    Value *most =
        builder_.CreateLShr(builder_.getInt64(most_span_items), builder_.CreateXor(zeros, 63));
    return least(most, builder_.CreateSub(launch_[field::group_count], id));
  }

  void step_id(const std::array<AllocaInst *, axes> &id, Value *groups) {
    Value *carry = groups;
    for (unsigned axis = 0; axis < axes; ++axis) {
      Value *next = builder_.CreateAdd(read(builder_, id[axis]), carry);
      Value *wraps = builder_.CreateICmpEQ(next, launch_[field::group_count + axis]);
      builder_.CreateStore(builder_.CreateSelect(wraps, builder_.getInt64(0), next), id[axis]);
      carry = builder_.CreateZExt(wraps, builder_.getInt64Ty());
    }
  }

  void run_group(const std::array<AllocaInst *, axes> &id, Value *groups) {
    Arguments first = launch_;
    std::array<Value *, axes> counts{};
    for (unsigned axis = 0; axis < axes; ++axis) {
      first[field::group_id + axis] = read(builder_, id[axis]);
      Value *start = builder_.CreateMul(first[field::group_id + axis], local_size_[axis]);
      Value *beyond = builder_.CreateSub(launch_[field::global_size + axis], start);
      first[field::global_id + axis] =
          builder_.CreateAdd(launch_[field::global_offset + axis], start);
      first[field::narrow_global_id + axis] = narrowed(first[field::global_id + axis]);
      first[field::local_size + axis] = narrowed(least(local_size_[axis], beyond));
      counts[axis] = axis == 0 ? narrowed(least(builder_.CreateMul(groups, local_size_[0]), beyond))
                               : first[field::local_size + axis];
      if (kernel_.required_group_size[axis] == 1 && axis != 0) {
        counts[axis] = builder_.getInt32(1);
      }
    }
    run_regions(first, counts);
  }

  void run_regions(const Arguments &first, const std::array<Value *, axes> &counts) {
    SmallVector<BasicBlock *> starts;
    for (size_t index = 0; index < code_.size(); ++index) {
      starts.push_back(add_block(builder_, "region"));
    }
    BasicBlock *end = add_block(builder_, "group.end");
    builder_.CreateBr(starts[0]);
    for (const auto &[region, code, start] : zip(regions_.list, code_, starts)) {
      builder_.SetInsertPoint(start);
      Arguments arguments = first;
      for (unsigned slot = 1; slot < regions_.slots->getNumElements(); ++slot) {
        // A slot that this region does not read may not have been written yet.
        arguments.push_back(
            builder_.CreateLoad(regions_.slots->getElementType(slot),
                                builder_.CreateStructGEP(regions_.slots, slots_, slot)));
      }
      builder_.CreateStore(builder_.getInt32(0), slots_);
      emit_item_loops(builder_, code, arguments, counts, *slots_, optimizer_);

      const auto block_of = [&](unsigned number) { return number == 0 ? end : starts[number]; };
      if (region.next.size() == 1 && !regions_.items_may_leave) {
        builder_.CreateBr(block_of(region.next[0]));
        continue;
      }
      SwitchInst *choice =
          builder_.CreateSwitch(builder_.CreateLoad(builder_.getInt32Ty(), slots_), end);
      for (const unsigned number : region.next) {
        choice->addCase(builder_.getInt32(number), block_of(number));
      }
    }
    builder_.SetInsertPoint(end);
  }

  KernelFunctionBuilder builder_;
  Function &entry_;
  const SourceKernel &kernel_;
  const Regions &regions_;
  ArrayRef<RegionCode> code_;
  Optimizer &optimizer_;
  AllocaInst *slots_;
  /// The arguments of a region that are the same for all groups.
  Arguments launch_;
  std::array<Value *, axes> local_size_{};
  Value *group_items_ = nullptr;
};

} // namespace

Function *build_entry(const SourceKernel &kernel, DISubprogram *scope, const Regions &regions,
                      ArrayRef<RegionCode> code, Optimizer &optimizer) {
  LLVMContext &context = kernel.function->getContext();
  Type *group = Type::getInt64Ty(context);
  FunctionType *type = FunctionType::get(Type::getInt32Ty(context),
                                         {PointerType::getUnqual(context), group, group}, false);
  Function *entry = create_sibling(*code.front().scalar, type, "");
  entry->takeName(kernel.function);
  EntryBuilder(*entry, scope, kernel, regions, code, optimizer).build();
  return entry;
}

bool can_join_groups(const Regions &regions) {
  return regions.list.size() == 1 && !sees_groups(*regions.list.front().function);
}

} // namespace cpudev::cc
