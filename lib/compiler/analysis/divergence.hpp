// A function's control flow as nested acyclic graphs, and which lanes reach each part of it.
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
  /// Lanes come to it one by one, and make a mask of their own.
  AnyLane,
};

/// A block, or a whole loop as the code around it sees it. Each loop's body, without the edge back
/// to its header, is an acyclic graph of these, and so is the function's.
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
  unsigned order = 0;
  bool follows_dominator = false;

  // The rest depends on which branches diverge.
  Guard guard = Guard::None;
  /// The node whose mask this one runs under: itself, or one that dominates it.
  const FlowNode *mask_owner = nullptr;
  /// Lanes may go different ways from it. For a loop: they may leave at different times.
  bool diverges = false;
  /// Lanes may arrive by different edges, or from different turns of a loop.
  bool mixes = false;
  /// It runs for all the lanes that entered the function, or for none.
  bool whole = false;
};

/// Needs the form that Passes::Structure gives.
class Flow {
public:
  explicit Flow(llvm::Function &function);

  void find_divergence(llvm::function_ref<bool(const llvm::BranchInst &)> diverges);

  FlowNode &root() const { return *root_; }
  FlowNode &block_node(const llvm::BasicBlock *block) const { return *block_nodes_.lookup(block); }
  /// The node that an edge into `block` enters, unless it is a loop's edge back.
  FlowNode &entered_node(const llvm::BasicBlock *block) const;
  /// Whether lanes may be in `block` on different turns of a loop.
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
  void find_followers(const Graph &graph) const;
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
