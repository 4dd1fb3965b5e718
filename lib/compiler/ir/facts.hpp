// What passes record about a function, for the passes after them.
//
// A fact is a string attribute of the function, or metadata where it names another part of the
// module. So the module holds the compiler's whole state, and any pass can run alone on a dump of
// it. A function that create_sibling() makes inherits all of its model's facts but the stage and
// the vector forms. A fact that was never set reads as false, zero or empty.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

namespace cpudev::compiler {

/// How far a kernel's code has come. Built-ins and other helper functions have no stage.
enum class Stage : uint8_t {
  /// As the front end gives it: the code of one work-item, with the kernel's own parameters.
  Kernel,
  /// An item function: see item.hpp.
  Item,
  /// The part of an item function between barriers: see region.hpp.
  Region,
  /// A cpudev_kernel_fn, which runs whole groups.
  Entry,
  /// A function that kernels call and do not inline: see subroutine.hpp.
  Subroutine,
};

void set_stage(llvm::Function &function, Stage stage);
void clear_stage(llvm::Function &function);
bool is_at(Stage stage, const llvm::Function &function);

/// In the module's order, in which a kernel's functions stay together.
llvm::SmallVector<llvm::Function *> functions_at(Stage stage, llvm::Module &module);

void drop_facts(llvm::Function &function);

namespace fact {

struct Flag {
  bool of(const llvm::Function &function) const { return function.hasFnAttribute(key); }
  void set(llvm::Function &function, bool value = true) const;
  llvm::StringLiteral key;
};

struct Number {
  uint64_t of(const llvm::Function &function) const;
  void set(llvm::Function &function, uint64_t value) const;
  llvm::StringLiteral key;
};

struct Numbers {
  llvm::SmallVector<uint64_t> of(const llvm::Function &function) const;
  void set(llvm::Function &function, llvm::ArrayRef<uint64_t> values) const;
  llvm::StringLiteral key;
};

struct Text {
  llvm::StringRef of(const llvm::Function &function) const;
  void set(llvm::Function &function, llvm::StringRef value) const;
  llvm::StringLiteral key;
};

struct Link {
  llvm::Function *of(const llvm::Function &function) const;
  void set(llvm::Function &function, llvm::Function &linked) const;
  llvm::StringLiteral key;
};

struct Scope {
  llvm::DISubprogram *of(const llvm::Function &function) const;
  void set(llvm::Function &function, llvm::DISubprogram *value) const;
  llvm::StringLiteral key;
};

/// A built-in that is not inlined. It runs once for each active work-item, and must not ask where
/// that item is.
inline constexpr Flag outlined{"cpudev.outlined"};

// From the front end on.

/// The size that the kernel requires of its groups on each axis of a launch. Empty for any size.
inline constexpr Numbers group_size{"cpudev.group-size"};
/// The size that it requires of its sub-groups, or zero.
inline constexpr Number required_sub_group_size{"cpudev.required-sub-group-size"};

// From item functions on.

/// The kernel's symbol, which its entry takes in the end.
inline constexpr Text kernel{"cpudev.kernel"};
/// Where each of the kernel's parameters lies in a launch's arguments.
inline constexpr Numbers argument_offsets{"cpudev.argument-offsets"};
/// The kernel's debug information, or null. Until they are inlined into an entry, all the functions
/// made from a kernel have their locations in this scope.
inline constexpr Scope scope{"cpudev.scope"};
/// The bytes of the kernel's `__local` variables.
inline constexpr Number local_memory_size{"cpudev.local-memory-size"};
/// The bytes that each work-item keeps across barriers. Until those are split, it counts only the
/// columns of the work-group functions.
inline constexpr Number item_memory_size{"cpudev.item-memory-size"};
/// A work-item may wait for another: see analysis/waiting.hpp.
inline constexpr Flag may_wait{"cpudev.may-wait"};
/// Another thread could notice if the group passed no fence at its barriers.
inline constexpr Flag fences_at_barriers{"cpudev.fences-at-barriers"};
/// The launch's axis that the function knows as axis 0, along which it is vectorized.
inline constexpr Number vector_axis{"cpudev.vector-axis"};
/// Its groups follow one another along the launch's own axes, whatever `vector_axis` is.
inline constexpr Flag groups_in_launch_order{"cpudev.groups-in-launch-order"};
/// It is compiled for one shape of launch, so all its ids are below 2^31.
inline constexpr Flag specialized{"cpudev.specialized"};
/// Every group has all of `group_size`, even at the end of a launch.
inline constexpr Flag whole_groups{"cpudev.whole-groups"};
/// Its launches have too few work-items on any axis to fill a vector.
inline constexpr Flag few_items{"cpudev.few-items"};
/// The work-items of a sub-group. Zero for a kernel that uses no sub-group function.
inline constexpr Number sub_group_size{"cpudev.sub-group-size"};
/// The local id on axis 0 counts all the items of a group: see workgroup/layouts.hpp.
inline constexpr Flag flat{"cpudev.flat"};
/// If not zero, up to this many groups run as one, with one of them in each lane.
inline constexpr Number fused_groups{"cpudev.fused-groups"};
/// The groups that a launch is likely to have on axis 0, if that is few.
inline constexpr Number groups_in_row{"cpudev.groups-in-row"};
/// It uses the table of transforms/deferred_adds.hpp.
inline constexpr Flag defers_adds{"cpudev.defers-adds"};

// From regions on.

/// Zero for the region at which the kernel starts.
inline constexpr Number region_number{"cpudev.region"};
/// The regions that can follow. Zero stands for the kernel's end, as the first never follows.
inline constexpr Numbers next_regions{"cpudev.next-regions"};
/// Work-items can return while others go on to a barrier.
inline constexpr Flag items_may_leave{"cpudev.items-may-leave"};
/// The kernel cannot tell groups apart, so those that lie side by side can run as one long group.
inline constexpr Flag joins_groups{"cpudev.joins-groups"};
/// The loops walk down columns: rows are likely to be of one or two vectors, or share cache lines.
inline constexpr Flag tiled{"cpudev.tiled"};
/// If not zero, only this many work-items at the start of each row run the region.
inline constexpr Number narrowed_row{"cpudev.narrowed-row"};

// From the choice of a width on.

/// Why the region stays scalar, in words for the remark.
inline constexpr Text obstacle{"cpudev.obstacle"};
/// Work-items run one by one, and LLVM vectorizes the loop within each. A wide form serves only
/// where that loop is short.
inline constexpr Flag along_own_loop{"cpudev.along-own-loop"};
/// The widths of the two vector forms. Either is zero if the region is to have no such form.
inline constexpr Number wide_lanes{"cpudev.wide-lanes"};
inline constexpr Number masked_lanes{"cpudev.masked-lanes"};
/// Each row is a multiple of `wide_lanes`, so the masked form serves only if the wide one bails
/// out.
inline constexpr Flag whole_rows{"cpudev.whole-rows"};
/// Rows of up to this many work-items are quicker one by one.
inline constexpr Number most_scalar_items{"cpudev.most-scalar-items"};
/// Runs `wide_lanes` items from the one whose ids it gets. It may return false, and has then done
/// nothing.
inline constexpr Link wide_form{"cpudev.wide-form"};
/// Runs as many items as a last parameter says, up to `masked_lanes`.
inline constexpr Link masked_form{"cpudev.masked-form"};

// On entries.

/// A call with fewer work-items than this, in whole groups, leaves lanes idle.
inline constexpr Number vector_items{"cpudev.vector-items"};

} // namespace fact

} // namespace cpudev::compiler
