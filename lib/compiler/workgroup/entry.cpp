#include "workgroup/entry.hpp"

#include "ir/address_space.hpp"
#include "ir/cloning.hpp"
#include "ir/structured_control.hpp"
#include "pass_runner.hpp"
#include "transforms/deferred_adds.hpp"
#include "vectorize/vector_axis.hpp"
#include "workgroup/group_loops.hpp"

namespace cpudev::compiler {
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

constexpr uint64_t capacity_step = 64;
constexpr size_t most_regions_to_tune = 48;

class EntryBuilder {
public:
  EntryBuilder(Function &entry, const Item &item, const Regions &regions, ArrayRef<RegionCode> code,
               Optimizer &optimizer)
      : builder_(entry, item.scope), entry_(entry), item_(item), regions_(regions), code_(code),
        optimizer_(optimizer), slots_(add_variable(builder_, regions.slots)) {}

  void build() {
    read_launch();
    read_arguments();
    Value *&table = launch_[field::deferred_adds];
    table = item_.defers_adds ? open_deferred_adds(builder_)
                              : Constant::getNullValue(builder_.getPtrTy());
    walk();
    if (item_.defers_adds) {
      flush_deferred_adds(builder_, table);
    }
    builder_.CreateRet(builder_.getInt32(0));
    const bool any_scalar = any_of(code_, [](const RegionCode &code) {
      return !code.is_vector() && !code.extent.is_one_item();
    });
    const Pipeline thorough = any_scalar ? Pipeline::ScalarLoops : Pipeline::VectorLoops;
    builder_.finish(optimizer_,
                    code_.size() > most_regions_to_tune ? Pipeline::ManyLoops : thorough);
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

  void read_launch() {
    launch_.assign(field::count, builder_.getInt32(0));
    Type *wide = builder_.getInt64Ty();
    geometry_.group_items = builder_.getInt64(1);
    for (unsigned axis = 0; axis < axes; ++axis) {
      const uint64_t step = item_.launch_axis(axis) * sizeof(uint64_t);
      launch_[field::global_offset + axis] = load_state(wide, state_offset::global_offset + step);
      launch_[field::global_size + axis] = load_state(wide, state_offset::global_size + step);
      launch_[field::group_count + axis] = load_state(wide, state_offset::group_count + step);
      geometry_.global_size[axis] = launch_[field::global_size + axis];
      geometry_.group_count[axis] = launch_[field::group_count + axis];
      const uint64_t required = item_.required_size(axis);
      geometry_.local_size[axis] = required != 0
                                       ? builder_.getInt64(required)
                                       : load_state(wide, state_offset::local_size + step);
      launch_[field::whole_local_size + axis] = narrowed(geometry_.local_size[axis]);
      geometry_.group_items = builder_.CreateMul(geometry_.group_items, geometry_.local_size[axis]);
    }
    geometry_.first_group = entry_.getArg(1);
    geometry_.end_group = entry_.getArg(2);
    geometry_.cancelled = load_state(builder_.getPtrTy(), state_offset::cancelled);
    launch_[field::rank] = load_state(builder_.getInt32Ty(), state_offset::rank);
    launch_[field::services] = load_state(builder_.getPtrTy(), state_offset::services);
    launch_[field::local_memory] =
        load_state(builder_.getPtrTy(space::local_memory), state_offset::local_memory);
    launch_[field::item_memory] = load_state(builder_.getPtrTy(), state_offset::item_memory);
    launch_[field::item_capacity] = builder_.CreateAnd(
        builder_.CreateAdd(geometry_.group_items, builder_.getInt64(2 * capacity_step - 1)),
        -capacity_step);
    launch_[field::group_slots] = slots_;
  }

  void read_arguments() {
    Value *arguments = load_state(builder_.getPtrTy(), state_offset::arguments);
    for (const Argument &parameter : item_.kernel->function->args()) {
      const uint64_t offset = item_.kernel->argument_offsets[parameter.getArgNo()];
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

  void walk() {
    const auto run = [this](const Box &box) { run_box(box); };
    // Joined groups of several rows would start the next group before this one is done.
    if (!can_join_groups(regions_) || item_.may_wait) {
      walk_groups(builder_, geometry_, run);
      return;
    }
    // Groups were shaped for rows along the launch's axis 0.
    const Launch launch = item_.lane_axis != 0 ? without_groups(builder_, geometry_) : geometry_;
    if (code_.front().is_tiled) {
      walk_bands(builder_, launch, std::max(code_.front().wide_lanes, code_.front().masked_lanes),
                 run);
    } else {
      walk_spans(builder_, launch, run);
    }
  }

  void run_box(const Box &box) {
    Arguments first = launch_;
    AxisValues counts{};
    for (unsigned axis = 0; axis < axes; ++axis) {
      counts[axis] = narrowed(box.size[axis]);
      first[field::group_id + axis] = box.group_id[axis];
      first[field::global_id + axis] =
          builder_.CreateAdd(launch_[field::global_offset + axis], box.start[axis]);
      first[field::narrow_global_id + axis] = narrowed(first[field::global_id + axis]);
      first[field::local_size + axis] =
          can_join_groups(regions_) ? launch_[field::whole_local_size + axis] : counts[axis];
    }
    run_regions(first, counts);
  }

  void run_regions(const Arguments &first, const AxisValues &counts) {
    SmallVector<BasicBlock *> starts;
    for (size_t index = 0; index < code_.size(); ++index) {
      starts.push_back(add_block(builder_, "region"));
    }
    BasicBlock *end = add_block(builder_, "group.end");
    builder_.CreateBr(starts[0]);
    for (const auto &[region, code, start] : zip(regions_.list, code_, starts)) {
      builder_.SetInsertPoint(start);
      if (item_.fences_at_barriers && start != starts[0]) {
        builder_.CreateFence(AtomicOrdering::AcquireRelease);
      }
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
  const Item &item_;

  const Regions &regions_;
  ArrayRef<RegionCode> code_;
  Optimizer &optimizer_;
  AllocaInst *slots_;
  /// The arguments of a region that are the same for all groups.
  Arguments launch_;
  Launch geometry_;
};

} // namespace

Function *build_entry(const Item &item, const Regions &regions, ArrayRef<RegionCode> code,
                      Optimizer &optimizer) {
  LLVMContext &context = item.kernel->function->getContext();
  Type *group = Type::getInt64Ty(context);
  FunctionType *type = FunctionType::get(Type::getInt32Ty(context),
                                         {PointerType::getUnqual(context), group, group}, false);
  Function *entry =
      create_sibling(*code.front().scalar, type,
                     item.kernel->function->getName() + ".axis" + Twine(item.lane_axis));
  EntryBuilder(*entry, item, regions, code, optimizer).build();
  return entry;
}

Function *build_axis_choice(const Item &item, Function &plain, TurnedEntry turned) {
  Function *entry = create_sibling(plain, plain.getFunctionType(), "");
  KernelFunctionBuilder builder(*entry, item.scope);
  const uint64_t sizes = turned.joins_groups ? state_offset::global_size : state_offset::local_size;
  const auto row_along = [&](unsigned axis) {
    return builder.CreateLoad(
        builder.getInt64Ty(),
        builder.CreateInBoundsPtrAdd(entry->getArg(0),
                                     builder.getInt64(sizes + axis * sizeof(uint64_t))));
  };
  Value *shortest = lesser(builder, row_along(0), builder.getInt64(shortest_turned_row));
  const Arguments arguments(make_pointer_range(entry->args()));
  builder.CreateRet(build_choice(
      builder, builder.CreateICmpUGE(row_along(item.lane_axis), shortest), Odds::Even,
      [&] { return builder.CreateCall(turned.function, arguments); },
      [&] { return builder.CreateCall(&plain, arguments); }));
  verify_after("choosing an axis", *entry);
  return entry;
}

bool can_join_groups(const Regions &regions) {
  return regions.list.size() == 1 && !sees_groups(*regions.list.front().function);
}

} // namespace cpudev::compiler
