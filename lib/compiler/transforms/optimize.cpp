#include "transforms/optimize.hpp"

#include "ir/subroutine.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

namespace {

struct PassList {
  Passes passes;
  const char *text;
  /// It runs even with optimisation off.
  bool required;
};

// Induction variables are not widened before the vectorizer has run,
// since a 64-bit lane costs twice as much as a 32-bit one.
constexpr PassList pass_lists[] = {
    {Passes::Promote, "sroa<modify-cfg>,instsimplify,simplifycfg", true},
    {Passes::Measure,
     "early-cse,loop(loop-rotate,loop-unroll-full),sroa<modify-cfg>,early-cse,simplifycfg", false},
    {Passes::Item,
     "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,reassociate,"
     "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm,simple-loop-unswitch),simplifycfg,"
     "instcombine<no-verify-fixpoint>,loop(loop-deletion,loop-unroll-full),sroa<modify-cfg>,gvn,"
     "sccp,instcombine<no-verify-fixpoint>,dse,loop-mssa(licm),adce,"
     "simplifycfg<switch-range-to-icmp;hoist-common-insts;sink-common-insts>,"
     "instcombine<no-verify-fixpoint>",
     false},
    {Passes::Region,
     "sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
     "loop-mssa(loop-rotate,licm),adce,simplifycfg",
     false},
    {Passes::Scalarize, "scalarizer,early-cse,adce", false},
    {Passes::Structure, "lower-switch,fix-irreducible,loop-simplify,lcssa", true},
    {Passes::Sweep, "adce", true},
    {Passes::Unroll,
     "loop-unroll<O2;no-partial;no-peeling;no-runtime;no-upperbound;full-unroll-max=0>,simplifycfg",
     false},
    {Passes::Widened, "sroa<modify-cfg>,adce,instsimplify,jump-threading,simplifycfg,early-cse",
     true},
    {Passes::VectorLoops,
     "sroa<modify-cfg>,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
     "loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion),early-cse<memssa>,"
     "instcombine<no-verify-fixpoint>,adce,div-rem-pairs,simplifycfg",
     false},
    {Passes::ManyLoops, "early-cse,instcombine<no-verify-fixpoint>,adce,simplifycfg", false},
    {Passes::InnerLoops, "loop(indvars),instcombine<no-verify-fixpoint>,loop-vectorize", false},
    {Passes::ScalarLoops,
     "sroa<modify-cfg>,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
     "loop-mssa(loop-rotate,licm),loop(indvars,loop-idiom,loop-deletion),gvn,loop-vectorize,"
     "instcombine<no-verify-fixpoint>,simplifycfg,slp-vectorizer,vector-combine,"
     "instcombine<no-verify-fixpoint>,adce,div-rem-pairs,simplifycfg",
     false},
};

/// Variables that subroutines get stay in memory. If the accesses of several branches to those were
/// merged, their addresses would vary between lanes.
std::string text_for(Function &function, const PassList &list) {
  constexpr std::string_view merges = ";sink-common-insts";
  std::string text = list.text;
  if (const size_t place = text.find(merges);
      place != std::string::npos &&
      (is_at(Stage::Subroutine, function) || !subroutine_calls(function).empty())) {
    text.erase(place, merges.size());
  }
  return text;
}

} // namespace

void optimize(Function &function, Passes passes, Compilation &compilation) {
  assert(!verifyFunction(function, &errs()) && "LLVM's passes trust their input");
  const PassList &list =
      *find_if(pass_lists, [&](const PassList &row) { return row.passes == passes; });
  if (!compilation.options.optimize && !list.required) {
    return;
  }
  if (passes == Passes::Structure) {
    EliminateUnreachableBlocks(function);
  }
  FunctionPassManager manager;
  cantFail(compilation.pass_builder.parsePassPipeline(manager, text_for(function, list)));
  manager.run(function, compilation.function_analyses);
  // Our passes edit and delete functions without telling the manager, so no result may stay cached.
  compilation.function_analyses.clear();
}

bool has_loops(const Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> back_edges;
  FindFunctionBackedges(function, back_edges);
  return !back_edges.empty();
}

void optimize_item(Function &item, Compilation &compilation) {
  optimize(item, Passes::Item, compilation);
}

} // namespace cpudev::compiler
