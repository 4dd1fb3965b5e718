// Divergence analysis: which lanes reach each block together, given the branches on which lanes
// disagree. The vectorizer takes from it the order of the blocks, and which of them need a mask.
//
// Terms. A branch is divergent if active lanes may take different sides of it, and a loop is
// divergent if they may leave it in different iterations or by different exits. A mask is the set
// of lanes that run a block. At a divergent join, lanes may arrive by different edges, or from
// different iterations of a loop.
//
// How it works. The body of each loop, without its back edge, is an acyclic graph in which an inner
// loop is one node. So is the function's body. Each graph is visited in topological order. A node
// that post-dominates its dominator has that one's mask. A node whose incoming edges all carry one
// mask has that mask. Any other node owns a new mask, as does each edge out of a divergent branch.
// A loop is divergent if one of its exits carries a mask other than its header's.
//
// Why it is correct. Edges carry the same mask only if no divergent branch lies between them and
// the mask's owner, or the lanes have reconverged since. Those lanes travel as one set, so at most
// one of the edges is taken. Post-dominance is worked out within one graph, in which leaving the
// loop and going round again both count as the end. So lanes from different iterations are never
// taken to have reconverged. Passes::Structure has made the control flow reducible.
//
// Cost. Building the graphs is at worst quadratic in the blocks of one loop, and find_divergence()
// is linear in the edges. Both recurse, so is_too_long_to_vectorize() bounds the blocks.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <deque>

namespace cpudev::compiler {

/// What decides whether a node runs, once its dominator has.
enum class Guard : uint8_t {
  /// Every lane of its dominator comes to it.
  None,
  /// A set of lanes comes to it whole, or not at all.
  Reached,
  /// Any of the lanes may come to it, so it owns a mask.
  AnyLane,
};

/// A block, or a whole loop as the code around it sees it.
struct FlowNode {
  /// For a loop, its header.
  llvm::BasicBlock *block = nullptr;
  /// Null for a block.
  llvm::Loop *loop = nullptr;
  /// For a loop, the node of its header block.
  FlowNode *body = nullptr;
  /// The node of the loop that holds this one, or null.
  FlowNode *parent = nullptr;
  FlowNode *dominator = nullptr;
  /// Those that it dominates directly, each after all that can reach it. Those with one predecessor
  /// come first: behind a uniform branch they run as its arms.
  llvm::SmallVector<FlowNode *, 2> children;
  llvm::SmallVector<FlowNode *, 2> predecessors;
  /// The blocks that it can go on to, within its graph or not.
  llvm::SmallVector<llvm::BasicBlock *, 2> targets;
  /// Its position in the topological order of its graph.
  unsigned order = 0;
  /// Every path from its dominator to the end of the graph passes through it.
  bool post_dominates_dominator = false;

  // The rest depends on which branches diverge.
  Guard guard = Guard::None;
  /// The node whose mask this one runs under: itself, or one that dominates it.
  const FlowNode *mask_owner = nullptr;
  /// Lanes may go different ways from it. For a loop: they may leave at different times.
  bool diverges = false;
  /// Lanes may arrive by different edges, or from different iterations of a loop.
  bool divergent_join = false;
  /// It runs for all the lanes that entered the function, or for none.
  bool has_all_lanes = false;
};

/// Needs the form that Passes::Structure gives.
class Flow {
public:
  explicit Flow(llvm::Function &function);

  void find_divergence(llvm::function_ref<bool(const llvm::BranchInst &)> diverges);

  FlowNode &root() const { return *root_; }
  FlowNode &block_node(const llvm::BasicBlock *block) const { return *block_nodes_.lookup(block); }
  /// The node that an edge into `block` enters, unless it is a loop's back edge.
  FlowNode &entered_node(const llvm::BasicBlock *block) const;
  /// Whether lanes may be in `block` in different iterations of a loop.
  bool is_in_divergent_loop(const llvm::BasicBlock *block) const;
  /// In the order in which vector code runs them.
  llvm::ArrayRef<llvm::BasicBlock *> blocks() const { return blocks_; }
  const llvm::LoopInfo &loops() const { return loops_; }
  const llvm::DominatorTree &dominators() const { return dominators_; }

private:
  using Graph = llvm::SmallVector<FlowNode *, 8>;

  FlowNode *node_within(const FlowNode *parent, const llvm::BasicBlock *block) const;
  FlowNode *successor(const FlowNode &node, const llvm::BasicBlock *target) const;
  void connect(const Graph &graph);
  void find_post_dominators(const Graph &graph) const;
  void list_blocks(const FlowNode &node);
  void assign_masks(FlowNode *parent);

  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::deque<FlowNode> nodes_;
  FlowNode *root_ = nullptr;
  llvm::DenseMap<const llvm::BasicBlock *, FlowNode *> block_nodes_;
  /// By the node of the loop, or by null for the function. Each is in topological order.
  llvm::DenseMap<const FlowNode *, Graph> graphs_;
  llvm::SmallVector<llvm::BasicBlock *> blocks_;
};

/// How often a block is taken to run, for each time that its function does.
double block_weight(const Flow &flow, const llvm::BasicBlock &block);

} // namespace cpudev::compiler
