#include "pipeline.hpp"

#include "builtins/allow_undefined_operands.hpp"
#include "builtins/link_builtins.hpp"
#include "builtins/relaxed_maths.hpp"
#include "builtins/simplify_calls.hpp"
#include "builtins/size_sub_groups.hpp"
#include "checks/check_barriers.hpp"
#include "checks/check_bounds.hpp"
#include "checks/check_races.hpp"
#include "checks/check_uninit.hpp"
#include "checks/marks.hpp"
#include "codegen/add_table.hpp"
#include "codegen/align_spills.hpp"
#include "codegen/describe_variables.hpp"
#include "codegen/divide_vectors.hpp"
#include "codegen/emit_instructions.hpp"
#include "codegen/expand_gathers.hpp"
#include "codegen/guard_divisions.hpp"
#include "codegen/guard_ternary_logic.hpp"
#include "codegen/legalize_masks.hpp"
#include "codegen/lower_dot_products.hpp"
#include "codegen/lower_halves.hpp"
#include "codegen/lower_local_atomics.hpp"
#include "codegen/lower_permutations.hpp"
#include "codegen/multiply_in_place.hpp"
#include "codegen/prune.hpp"
#include "codegen/replace_sleef.hpp"
#include "codegen/share_reciprocals.hpp"
#include "codegen/share_square_roots.hpp"
#include "codegen/shuffle_tables.hpp"
#include "codegen/skip_idle_atomics.hpp"
#include "codegen/split_long_blocks.hpp"
#include "cost/choose_layout.hpp"
#include "cost/choose_vector_axis.hpp"
#include "cost/choose_widths.hpp"
#include "cost/report_widths.hpp"
#include "frontend/check_program.hpp"
#include "frontend/close_program.hpp"
#include "frontend/name_intrinsics.hpp"
#include "frontend/name_symbols.hpp"
#include "frontend/program_variables.hpp"
#include "frontend/read_signatures.hpp"
#include "frontend/remove_events.hpp"
#include "frontend/retarget.hpp"
#include "frontend/retype_images.hpp"
#include "transforms/anchor_loops.hpp"
#include "transforms/assume_launch.hpp"
#include "transforms/deferred_adds.hpp"
#include "transforms/drop_barriers.hpp"
#include "transforms/expand_short_copies.hpp"
#include "transforms/fold_permutations.hpp"
#include "transforms/guard_zero_divisors.hpp"
#include "transforms/inline_calls.hpp"
#include "transforms/join_elements.hpp"
#include "transforms/lower_failures.hpp"
#include "transforms/lower_fences.hpp"
#include "transforms/lower_images.hpp"
#include "transforms/lower_pixel_indices.hpp"
#include "transforms/make_items.hpp"
#include "transforms/mark_ordering.hpp"
#include "transforms/mark_variables.hpp"
#include "transforms/optimize.hpp"
#include "transforms/optimize_subroutines.hpp"
#include "transforms/place_local_variables.hpp"
#include "transforms/place_program_variables.hpp"
#include "transforms/relax_volatile_variables.hpp"
#include "transforms/remove_recursion.hpp"
#include "transforms/resolve_address_spaces.hpp"
#include "transforms/resolve_collectives.hpp"
#include "transforms/resolve_queries.hpp"
#include "transforms/scalarize_vectors.hpp"
#include "transforms/select_elements.hpp"
#include "transforms/set_target_attributes.hpp"
#include "transforms/specialize_functions.hpp"
#include "transforms/strengthen_atomics.hpp"
#include "transforms/strip_assumptions.hpp"
#include "transforms/unroll_trees.hpp"
#include "vectorize/vectorize.hpp"
#include "workgroup/build_entries.hpp"
#include "workgroup/count_loops.hpp"
#include "workgroup/dispatch_axes.hpp"
#include "workgroup/forward_local_stores.hpp"
#include "workgroup/inline_reductions.hpp"
#include "workgroup/lay_out_sub_groups.hpp"
#include "workgroup/narrow_regions.hpp"
#include "workgroup/split_barriers.hpp"
#include "workgroup/yields.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

template <auto body> void on_items_and_subroutines(Module &module, Compilation &compilation) {
  on_stage<Stage::Subroutine, body>(module, compilation);
  on_items<body>(module, compilation);
}

constexpr Pass ordered_passes[] = {
    // frontend/: to the neutral form.
    {"close-program", on_module<close_program>},
    {"check-features", on_module<check_features>},
    {"lay-out-variables", on_module<lay_out_variables>},
    {"retype-images", on_module<retype_images>},
    {"name-symbols", on_module<name_symbols>},
    {"read-signatures", on_module<read_signatures>},
    {"check-program", on_module<check_program>},
    {"name-intrinsics", on_module<name_intrinsics>},
    {"remove-events", on_functions<remove_events>},
    // Of checks/, but early: retarget drops the names of variables.
    {"mark-for-checks", on_module<mark_for_checks>},
    {"retarget", on_module<retarget>},
    // builtins/: from calls of built-ins to their bodies.
    {"simplify-calls", on_module<simplify_calls>},
    {"withhold-reciprocals", on_functions<withhold_reciprocals>},
    {"withhold-reassociation", on_functions<withhold_reassociation>},
    {"allow-undefined-operands", on_module<allow_undefined_operands>},
    {"size-sub-groups", on_module<size_sub_groups>},
    {"link-builtins", on_module<link_builtins>},
    // transforms/: to one simple function of a work-item's ids.
    {"mark-variables", on_module<mark_variables>},
    {"anchor-loops", on_module<anchor_loops>},
    {"remove-recursion", on_module<remove_recursion>},
    {"set-target-attributes", on_functions<set_target_attributes>},
    {"guard-zero-divisors", on_functions<guard_zero_divisors>},
    {"specialize-functions", on_module<specialize_functions>},
    {"inline-calls", on_module<inline_calls>},
    {"specialize-subroutines", on_module<specialize_functions>},
    // Of checks/, but late: with calls inlined, a pointer can be followed to its object.
    {"check-bounds", on_module<check_bounds>},
    {"check-uninit", on_module<check_uninit>},
    {"check-races", on_module<check_races>},
    {"check-barriers", on_module<check_barriers>},
    {"drop-marks", on_module<drop_marks>},
    {"lower-images", on_kernels<lower_images>},
    {"make-items", on_module<make_items>},
    {"resolve-queries", on_items_and_subroutines<resolve_queries>},
    {"resolve-collectives", on_items<resolve_collectives>},
    {"assume-launch", on_items<assume_launch>},
    {"lower-fences", on_items<lower_fences>},
    {"lower-failures", on_items<lower_failures>},
    {"place-program-variables", on_module<place_program_variables>},
    {"place-local-variables", on_module<place_local_variables>},
    {"relax-volatile-variables", on_items_and_subroutines<relax_volatile_variables>},
    {"optimize-subroutines", on_module<optimize_subroutines>},
    {"strengthen-atomics", on_items<strengthen_atomics>},
    {"optimize-items", on_items<optimize_item>},
    {"lower-pixel-indices", on_functions<lower_pixel_indices>},
    {"resolve-address-spaces", on_items_and_subroutines<resolve_address_spaces>},
    {"select-elements", on_items<select_elements>},
    {"fold-permutations", on_functions<fold_permutations>},
    {"join-elements", on_items_and_subroutines<join_elements>},
    {"strip-assumptions", on_items_and_subroutines<strip_assumptions>},
    {"mark-ordering", on_items<mark_ordering>},
    {"drop-barriers", on_items<drop_barriers>},
    {"lay-out-sub-groups", on_items<lay_out_sub_groups>},
    // Of cost/, but early: the passes from here on treat axis 0 as the vector's.
    {"choose-vector-axis", on_items<choose_vector_axis>},
    {"choose-layout", on_items<choose_layout>},
    {"unroll-trees", on_items<unroll_trees>},
    {"defer-atomic-adds", on_items<defer_atomic_adds>},
    {"expand-short-copies", on_items<expand_short_copies>},
    {"scalarize-vectors", on_items_and_subroutines<scalarize_vectors>},
    // workgroup/, cost/ and vectorize/: to regions, their vector forms, and the loops around those.
    {"split-barriers", on_items<split_barriers>},
    {"add-yields", on_module<add_yields>},
    {"drop-anchors", on_regions<drop_anchors>},
    {"narrow-regions", on_regions<narrow_region>},
    {"count-loops", on_regions<count_loops>},
    {"choose-widths", on_regions<choose_width>},
    {"report-widths", on_module<report_widths>},
    {"vectorize", on_regions<vectorize>},
    {"lower-yields", on_regions<lower_yields>},
    {"build-entries", on_module<build_entries>},
    {"inline-reductions", on_stage<Stage::Entry, inline_reductions>},
    {"forward-local-stores", on_stage<Stage::Entry, forward_local_stores>},
    {"dispatch-axes", on_module<dispatch_axes>},
    {"inline-deferred-adds", on_module<inline_deferred_adds>},
    // codegen/: what LLVM's optimisations would undo, or be hurt by.
    {"prune", on_module<prune>},
    // Of transforms/, but late: only the subroutines that scalar code calls remain.
    {"optimize-subroutine-loops", on_stage<Stage::Subroutine, optimize_subroutine_loops>},
    {"lower-local-atomics", on_functions<lower_local_atomics>},
    {"divide-vectors", on_functions<divide_vectors>},
    {"skip-idle-atomics", on_module<skip_idle_atomics>},
    {"guard-divisions", on_functions<guard_divisions>},
    {"lower-permutations", on_functions<lower_permutations>},
    {"lower-halves", on_functions<lower_halves>},
    {"lower-dot-products", on_module<lower_dot_products>},
    {"shuffle-tables", on_functions<shuffle_tables>},
    {"expand-gathers", on_functions<expand_gathers>},
    {"legalize-masks", on_functions<legalize_masks>},
    {"share-reciprocals", on_functions<share_reciprocals>},
    {"share-square-roots", on_functions<share_square_roots>},
    {"multiply-in-place", on_functions<multiply_in_place>},
    {"emit-instructions", on_module<emit_instructions>},
    {"replace-sleef", on_module<replace_sleef>},
    {"guard-ternary-logic", on_functions<guard_ternary_logic>},
    {"align-spills", on_functions<align_spills>},
    {"split-long-blocks", on_functions<split_long_blocks>},
    {"describe-variables", on_module<describe_variables>},
    {"add-table", on_module<add_table>},
};

} // namespace

ArrayRef<Pass> pipeline() { return ordered_passes; }

} // namespace cpudev::compiler
