#include "workgroup/build_entries.hpp"

#include "ir/address_space.hpp"
#include "ir/cloning.hpp"
#include "ir/kernel_abi.hpp"
#include "ir/region.hpp"
#include "ir/structured_control.hpp"
#include "target/kernel_format.hpp"
#include "transforms/deferred_adds.hpp"
#include "transforms/lower_failures.hpp"
#include "transforms/optimize.hpp"
#include "workgroup/group_loops.hpp"
#include "workgroup/item_loops.hpp"
#include "workgroup/item_memory.hpp"

#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr size_t most_regions_to_tune = 48;

class EntryBuilder {
public:
  EntryBuilder(Function &entry, const Regions &regions, Compilation &compilation)
      : builder_(entry), entry_(entry), first_region_(*regions.front()), compilation_(compilation),
        slots_type_(slots_type(first_region_)), slots_(add_variable(builder_, slots_type_)) {
    for (Function *region : regions) {
      code_.emplace_back(*region, compilation);
    }
  }

  void build() {
    describe_needs();
    read_launch();
    read_arguments();
    Value *&table = launch_[field::deferred_adds];
    table = fact::defers_adds.of(entry_) ? open_deferred_adds(builder_)
                                         : Constant::getNullValue(builder_.getPtrTy());
    if (fact::may_fail.of(entry_)) {
      open_failure();
    }
    emit_group_loop();
    if (fact::defers_adds.of(entry_)) {
      flush_deferred_adds(builder_, table);
    }
    builder_.CreateRet(fact::may_fail.of(entry_) ? report_failure() : builder_.getInt32(0));
    const bool any_scalar = any_of(code_, [](const RegionCode &code) {
      return (!code.is_vector() || code.along_own_loop) && !code.active_items.is_one_item() &&
             fact::narrowed_row.of(*code.scalar) == 0;
    });
    const Passes thorough = any_scalar ? Passes::ScalarLoops : Passes::VectorLoops;
    builder_.finish(compilation_,
                    code_.size() > most_regions_to_tune ? Passes::ManyLoops : thorough);
  }

private:
  uint64_t fused_items() const { return fused_groups_ * required_items(entry_); }

  /// Zero if each work-item may be long enough to deserve a thread of its own.
  unsigned lanes() const {
    const RegionCode &code = code_.front();
    return code.along_own_loop ? 0 : std::max(code.wide_lanes, code.masked_lanes);
  }

  bool joins_groups() const { return fact::joins_groups.of(entry_) && !fact::may_wait.of(entry_); }

  void describe_needs() const {
    for (const RegionCode &code : code_) {
      if (code.frame_size != 0) {
        fact::item_memory_size.set(
            entry_, std::max(fact::item_memory_size.of(entry_),
                             fact::item_memory_size.of(*code.scalar) + code.frame_size));
      }
    }
    if (fused_groups_ != 0) {
      // A short row of groups is best kept whole.
      const uint64_t row = fact::groups_in_row.of(entry_);
      fact::vector_items.set(entry_, row != 0 ? row * required_items(entry_) : fused_items());
      // The runtime provides item memory for one group.
      fact::item_memory_size.set(entry_, divideCeil(fact::item_memory_size.of(entry_) *
                                                        target::item_capacity(fused_items()),
                                                    target::item_capacity(required_items(entry_))));
    } else if (joins_groups() && fact::whole_groups.of(entry_)) {
      fact::vector_items.set(entry_, divideCeil(lanes(), required_size(entry_, 0)) *
                                         required_items(entry_));
    } else if (joins_groups()) {
      fact::vector_items.set(entry_, lanes());
    }
  }

  Value *load_constant(Type *type, Value *from, uint64_t offset, Align alignment) {
    LoadInst *load = builder_.CreateAlignedLoad(
        type, builder_.CreateInBoundsPtrAdd(from, builder_.getInt64(offset)),
        commonAlignment(alignment, offset));
    load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(entry_.getContext(), {}));
    return load;
  }

  Value *load_state(Type *type, uint64_t offset) {
    return load_constant(type, entry_.getArg(0), offset, Align::Of<cpudev_kernel_state>());
  }

  Value *narrowed(Value *value) { return builder_.CreateTrunc(value, builder_.getInt32Ty()); }

  void read_launch() {
    launch_.assign(field::count, builder_.getInt32(0));
    Type *wide = builder_.getInt64Ty();
    geometry_.group_items = builder_.getInt64(1);
    for (unsigned axis = 0; axis < axes; ++axis) {
      const uint64_t step = launch_axis(entry_, axis) * sizeof(uint64_t);
      launch_[field::global_offset + axis] =
          load_state(wide, offsetof(cpudev_kernel_state, global_offset) + step);
      launch_[field::global_size + axis] =
          load_state(wide, offsetof(cpudev_kernel_state, global_size) + step);
      const std::optional<target::LaunchShape> &shape = compilation_.options.launch_shape;
      launch_[field::group_count + axis] =
          shape && launch_axis(entry_, axis) >= shape->rank
              ? builder_.getInt64(1)
              : load_state(wide, offsetof(cpudev_kernel_state, group_count) + step);
      geometry_.global_size[axis] = launch_[field::global_size + axis];
      geometry_.group_count[axis] = launch_[field::group_count + axis];
      const uint64_t required = required_size(entry_, axis);
      geometry_.local_size[axis] =
          required != 0 ? builder_.getInt64(required)
                        : load_state(wide, offsetof(cpudev_kernel_state, local_size) + step);
      launch_[field::whole_local_size + axis] = narrowed(geometry_.local_size[axis]);
      geometry_.group_items = builder_.CreateMul(geometry_.group_items, geometry_.local_size[axis]);
    }
    geometry_.first_group = entry_.getArg(1);
    geometry_.end_group = entry_.getArg(2);
    geometry_.cancelled = load_state(builder_.getPtrTy(), offsetof(cpudev_kernel_state, cancelled));
    launch_[field::rank] = load_state(builder_.getInt32Ty(), offsetof(cpudev_kernel_state, rank));
    launch_[field::services] =
        load_state(builder_.getPtrTy(), offsetof(cpudev_kernel_state, services));
    launch_[field::local_memory] = load_state(builder_.getPtrTy(space::local_memory),
                                              offsetof(cpudev_kernel_state, local_memory));
    Type *global = builder_.getPtrTy(space::global_memory);
    launch_[field::variables] = load_state(global, offsetof(cpudev_kernel_state, user));
    launch_[field::failure] = Constant::getNullValue(global);
    launch_[field::item_memory] =
        load_state(builder_.getPtrTy(), offsetof(cpudev_kernel_state, item_memory));
    geometry_.has_whole_groups = fact::whole_groups.of(entry_);
    launch_[field::item_capacity] = ItemMemory::capacity(
        builder_, fused_groups_ != 0 ? builder_.getInt64(fused_items()) : geometry_.group_items);
    launch_[field::group_slots] = slots_;
  }

  void open_failure() {
    Type *message = builder_.getPtrTy(space::constant_memory);
    Value *&place = launch_[field::failure];
    place = builder_.CreateAddrSpaceCast(add_variable(builder_, message), place->getType());
    builder_.CreateStore(Constant::getNullValue(message), place);
  }

  /// Gives the entry's result.
  Value *report_failure() {
    Value *message =
        builder_.CreateLoad(builder_.getPtrTy(space::constant_memory), launch_[field::failure]);
    const auto call_service = [&]() -> Value * {
      Value *fail = load_constant(builder_.getPtrTy(), launch_[field::services],
                                  offsetof(cpudev_kernel_services, fail), Align::Of<void *>());
      return builder_.CreateCall(
          FunctionType::get(builder_.getInt32Ty(), message->getType(), false), fail, message);
    };
    return build_choice(builder_, builder_.CreateIsNotNull(message), Odds::Even, call_service,
                        [&]() -> Value * { return builder_.getInt32(0); });
  }

  void read_arguments() {
    Value *arguments = load_state(builder_.getPtrTy(), offsetof(cpudev_kernel_state, arguments));
    const Align alignment(target::argument_alignment);
    for (const auto &[index, offset] : enumerate(fact::argument_offsets.of(entry_))) {
      Type *type = first_region_.getArg(field::count + index)->getType();
      // Only a struct that is passed by value is in private memory.
      if (type == builder_.getPtrTy(space::private_memory)) {
        launch_.push_back(builder_.CreateInBoundsPtrAdd(arguments, builder_.getInt64(offset)));
      } else if (type == builder_.getPtrTy(space::local_memory)) {
        Value *place = load_constant(builder_.getInt64Ty(), arguments, offset, alignment);
        launch_.push_back(builder_.CreatePtrAdd(launch_[field::local_memory], place));
      } else {
        launch_.push_back(load_constant(type, arguments, offset, alignment));
      }
    }
  }

  void emit_group_loop() {
    const auto run = [this](const ItemRange &range) { run_range(range); };
    if (fused_groups_ != 0) {
      for_each_short_span(builder_, geometry_, fused_groups_, run);
    } else if (!joins_groups() && fact::groups_in_launch_order.of(entry_)) {
      for_each_group_in_launch_order();
    } else if (!joins_groups()) {
      for_each_group(builder_, geometry_, run);
    } else if (code_.front().is_tiled) {
      for_each_band_part(builder_, geometry_for_rows(), lanes(), run);
    } else {
      for_each_span(builder_, geometry_for_rows(), run);
    }
  }

  void for_each_group_in_launch_order() {
    const auto transpose = [&](auto &...values) {
      (std::swap(values[0], values[launch_axis(entry_, 0)]), ...);
    };
    LaunchGeometry launch = geometry_;
    transpose(launch.global_size, launch.local_size, launch.group_count);
    for_each_group(builder_, launch, [&](ItemRange range) {
      transpose(range.group_id, range.start, range.size);
      run_range(range);
    });
  }

  /// Groups that are narrow on this axis would give a call of a few of them only short rows.
  LaunchGeometry geometry_for_rows() {
    if (fact::whole_groups.of(entry_) || lanes() == 0) {
      return geometry_;
    }
    Value *width = geometry_.local_size[0];
    Value *is_narrow = builder_.CreateAnd(
        builder_.CreateICmpULT(width, builder_.getInt64(code_.front().is_tiled ? 8 : lanes())),
        builder_.CreateICmpULT(width,
                               lesser(builder_, geometry_.group_items, geometry_.global_size[0])));
    // The library's own choice of groups suits the launch's axis 0, and no other.
    return without_groups(builder_, geometry_,
                          fact::vector_axis.of(entry_) != 0 ? builder_.getTrue() : is_narrow);
  }

  void run_range(const ItemRange &range) {
    Arguments first = launch_;
    AxisValues counts{};
    for (unsigned axis = 0; axis < axes; ++axis) {
      const bool has_known_loops = fact::whole_groups.of(entry_) && !fact::joins_groups.of(entry_);
      const bool counts_groups = fused_groups_ != 0 && axis == 0;
      Value *length = has_known_loops ? builder_.getInt32(loop_length(entry_, axis))
                                      : narrowed(range.size[axis]);
      counts[axis] = counts_groups ? narrowed(range.groups) : length;
      first[field::group_id + axis] = range.group_id[axis];
      first[field::global_id + axis] =
          counts_groups
              ? range.group_id[axis]
              : builder_.CreateAdd(launch_[field::global_offset + axis], range.start[axis]);
      first[field::narrow_global_id + axis] = narrowed(first[field::global_id + axis]);
      first[field::local_size + axis] =
          fact::joins_groups.of(entry_) ? launch_[field::whole_local_size + axis] : length;
    }
    if (fact::flat.of(entry_) && !fact::whole_groups.of(entry_)) {
      counts = {builder_.CreateMul(builder_.CreateMul(counts[0], counts[1]), counts[2]),
                builder_.getInt32(1), builder_.getInt32(1)};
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
    for (const auto &[code, start] : zip(code_, starts)) {
      builder_.SetInsertPoint(start);
      if (fact::fences_at_barriers.of(entry_) && start != starts[0]) {
        builder_.CreateFence(AtomicOrdering::AcquireRelease);
      }
      Arguments arguments = first;
      for (unsigned slot = 1; slot < slots_type_->getNumElements(); ++slot) {
        // A slot that this region does not read may not have been written yet.
        arguments.push_back(
            builder_.CreateLoad(slots_type_->getElementType(slot),
                                builder_.CreateStructGEP(slots_type_, slots_, slot)));
      }
      builder_.CreateStore(builder_.getInt32(0), slots_);
      emit_item_loops(builder_, code, arguments, counts, *slots_, compilation_);

      if (fact::may_fail.of(entry_) && code_.size() > 1) {
        BasicBlock *goes_on = add_block(builder_);
        builder_.CreateCondBr(has_failed(builder_, launch_[field::failure]), end, goes_on);
        builder_.SetInsertPoint(goes_on);
      }
      const SmallVector<uint64_t> next = fact::next_regions.of(*code.scalar);
      const auto block_of = [&](uint64_t number) { return number == 0 ? end : starts[number]; };
      if (next.size() == 1 && !fact::items_may_leave.of(entry_)) {
        builder_.CreateBr(block_of(next[0]));
        continue;
      }
      SwitchInst *choice =
          builder_.CreateSwitch(builder_.CreateLoad(builder_.getInt32Ty(), slots_), end);
      for (const uint64_t number : next) {
        choice->addCase(builder_.getInt32(number), block_of(number));
      }
    }
    builder_.SetInsertPoint(end);
  }

  KernelFunctionBuilder builder_;
  Function &entry_;
  const uint64_t fused_groups_ = fact::fused_groups.of(entry_);
  const Function &first_region_;
  SmallVector<RegionCode, 1> code_;
  Compilation &compilation_;
  StructType *slots_type_;
  AllocaInst *slots_;
  /// The arguments of a region that are the same for all groups.
  Arguments launch_;
  LaunchGeometry geometry_;
};

} // namespace

void build_entries(Module &module, Compilation &compilation) {
  LLVMContext &context = module.getContext();
  Type *group = Type::getInt64Ty(context);
  FunctionType *type = FunctionType::get(Type::getInt32Ty(context),
                                         {PointerType::getUnqual(context), group, group}, false);
  for (const Regions &regions : regions_by_item(module)) {
    Function &first = *regions.front();
    Function *entry = create_sibling(
        first, type, fact::kernel.of(first) + ".axis" + Twine(fact::vector_axis.of(first)));
    set_stage(*entry, Stage::Entry);
    EntryBuilder(*entry, regions, compilation).build();
  }
}

} // namespace cpudev::compiler
