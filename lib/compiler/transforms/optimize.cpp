#include "transforms/optimize.hpp"

#include "ir/address_space.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

struct PipelineText {
  Pipeline pipeline;
  const char *passes;
  bool required;
};

// Induction variables are not widened before the vectorizer has run,
// since a 64-bit lane costs twice as much as a 32-bit one.
constexpr PipelineText pipeline_texts[] = {
    {Pipeline::Promote, "sroa<modify-cfg>,instsimplify,simplifycfg", true},
    {Pipeline::Item,
     "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,reassociate,"
     "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm,simple-loop-unswitch),simplifycfg,"
     "instcombine<no-verify-fixpoint>,loop(loop-deletion,loop-unroll-full),sroa<modify-cfg>,gvn,"
     "sccp,instcombine<no-verify-fixpoint>,dse,loop-mssa(licm),adce,"
     "simplifycfg<switch-range-to-icmp;hoist-common-insts;sink-common-insts>,"
     "instcombine<no-verify-fixpoint>",
     false},
    {Pipeline::Region,
     "sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
     "loop-mssa(loop-rotate,licm),adce,simplifycfg",
     false},
    {Pipeline::Scalarize, "scalarizer,early-cse,adce", false},
    {Pipeline::Structure, "lower-switch,fix-irreducible,loop-simplify,lcssa", true},
    {Pipeline::Unroll,
     "loop-unroll<O2;no-partial;no-peeling;no-runtime;no-upperbound;full-unroll-max=0>,simplifycfg",
     false},
    {Pipeline::Widened, "sroa<modify-cfg>,adce,instsimplify,jump-threading,simplifycfg,early-cse",
     true},
    {Pipeline::VectorLoops,
     "sroa<modify-cfg>,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
     "loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion),early-cse<memssa>,"
     "instcombine<no-verify-fixpoint>,adce,div-rem-pairs,simplifycfg",
     false},
    {Pipeline::ManyLoops, "early-cse,instcombine<no-verify-fixpoint>,adce,simplifycfg", false},
    {Pipeline::InnerLoops, "loop(indvars),instcombine<no-verify-fixpoint>,loop-vectorize", false},
    {Pipeline::ScalarLoops,
     "sroa<modify-cfg>,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
     "loop-mssa(loop-rotate,licm),loop(indvars,loop-idiom,loop-deletion),gvn,loop-vectorize,"
     "instcombine<no-verify-fixpoint>,simplifycfg,slp-vectorizer,vector-combine,"
     "instcombine<no-verify-fixpoint>,adce,div-rem-pairs,simplifycfg",
     false},
};

/// Private memory, local memory and buffers are apart, and constant memory does not change.
struct SpaceAliases : AAResultBase {
  SpaceAliases() = default;

  static unsigned space_of(const MemoryLocation &location) {
    return location.Ptr->getType()->getPointerAddressSpace();
  }

  AliasResult alias(const MemoryLocation &one, const MemoryLocation &other, AAQueryInfo &,
                    const Instruction *) {
    const unsigned lower = std::min(space_of(one), space_of(other));
    const unsigned upper = std::max(space_of(one), space_of(other));
    const bool may_be_one_buffer = lower == space::global_memory && upper == space::constant_memory;
    const bool apart = lower != upper && !may_be_one_buffer;
    return apart ? AliasResult::NoAlias : AliasResult::MayAlias;
  }

  ModRefInfo getModRefInfoMask(const MemoryLocation &location, AAQueryInfo &, bool) {
    return space_of(location) == space::constant_memory ? ModRefInfo::NoModRef : ModRefInfo::ModRef;
  }

  bool invalidate(Function &, const PreservedAnalyses &, FunctionAnalysisManager::Invalidator &) {
    return false;
  }
};

struct SpaceAliasAnalysis : AnalysisInfoMixin<SpaceAliasAnalysis> {
  using Result = SpaceAliases;
  static inline AnalysisKey Key;
  Result run(Function &, FunctionAnalysisManager &) { return Result(); }
};

} // namespace

struct Optimizer::Managers {
  explicit Managers(TargetMachine &machine) : builder(&machine) {
    functions.registerPass([] { return SpaceAliasAnalysis(); });
    functions.registerPass([this] {
      AAManager aliases = builder.buildDefaultAAPipeline();
      aliases.registerFunctionAnalysis<SpaceAliasAnalysis>();
      return aliases;
    });
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
  }

  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
};

Optimizer::Optimizer(TargetMachine &machine, bool enabled)
    : managers_(std::make_unique<Managers>(machine)), enabled_(enabled) {}

Optimizer::~Optimizer() = default;

void Optimizer::run(Function &function, Pipeline pipeline) {
  const PipelineText &text =
      *find_if(pipeline_texts, [&](const PipelineText &row) { return row.pipeline == pipeline; });
  if (!enabled_ && !text.required) {
    return;
  }
  if (pipeline == Pipeline::Structure) {
    EliminateUnreachableBlocks(function);
  }
  FunctionPassManager passes;
  cantFail(managers_->builder.parsePassPipeline(passes, text.passes));
  passes.run(function, managers_->functions);
  // Lowering edits and deletes functions behind the managers' backs.
  managers_->functions.clear();
}

void Optimizer::prune(Module &module) {
  ModulePassManager passes;
  cantFail(managers_->builder.parsePassPipeline(passes, "globaldce,deadargelim,function(dce)"));
  passes.run(module, managers_->modules);
  managers_->modules.clear();
}

} // namespace cpudev::compiler
