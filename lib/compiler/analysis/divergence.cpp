#include "analysis/divergence.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

#include <cassert>
#include <cmath>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// The owner of the mask on an edge that leaves `node`; null if the edge has a mask of its own.
const FlowNode *edge_mask_owner(const FlowNode &node) {
  return node.diverges && node.targets.size() > 1 ? nullptr : node.mask_owner;
}

void assign_mask(FlowNode &node) {
  const FlowNode *incoming = edge_mask_owner(*node.predecessors.front());
  const bool same_mask = incoming && all_of(node.predecessors, [&](const FlowNode *predecessor) {
                           return edge_mask_owner(*predecessor) == incoming;
                         });
  node.divergent_join = (!same_mask && node.predecessors.size() > 1) ||
                        any_of(node.predecessors, [](const FlowNode *predecessor) {
                          return predecessor->loop && predecessor->diverges;
                        });
  if (node.post_dominates_dominator) {
    node.guard = Guard::None;
    node.mask_owner = node.dominator->mask_owner;
  } else {
    node.guard = same_mask ? Guard::Reached : Guard::AnyLane;
    node.mask_owner = same_mask ? incoming : &node;
  }
}

} // namespace

Flow::Flow(Function &function) : dominators_(function), loops_(dominators_) {
  assert(all_of(loops_.getLoopsInPreorder(),
                [](const Loop *loop) { return loop->isLoopSimplifyForm(); }));
  DenseMap<const Loop *, FlowNode *> loop_nodes;
  const auto add = [&](BasicBlock *block, Loop *loop, const Loop *within) {
    FlowNode &node = nodes_.emplace_back();
    node.block = block;
    node.loop = loop;
    node.parent = loop_nodes.lookup(within);
    Graph &graph = graphs_[node.parent];
    node.order = graph.size();
    graph.push_back(&node);
    return &node;
  };
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    Loop *loop = loops_.getLoopFor(block);
    if (loops_.isLoopHeader(block)) {
      FlowNode *loop_node = add(block, loop, loop->getParentLoop());
      loop_nodes[loop] = loop_node;
      loop->getUniqueExitBlocks(loop_node->targets);
    }
    FlowNode *node = add(block, nullptr, loop);
    block_nodes_[block] = node;
    if (loops_.isLoopHeader(block)) {
      node->parent->body = node;
    }
    for (BasicBlock *target : successors(block)) {
      if (!is_contained(node->targets, target)) {
        node->targets.push_back(target);
      }
    }
  }
  for (const auto &[parent, graph] : graphs_) {
    connect(graph);
    find_post_dominators(graph);
  }
  root_ = &nodes_.front();
  list_blocks(*root_);
}

FlowNode &Flow::entered_node(const BasicBlock *block) const {
  FlowNode &node = block_node(block);
  return loops_.isLoopHeader(block) ? *node.parent : node;
}

bool Flow::is_in_divergent_loop(const BasicBlock *block) const {
  const FlowNode *loop = block_node(block).parent;
  while (loop && !loop->diverges) {
    loop = loop->parent;
  }
  return loop != nullptr;
}

/// The node of `parent`'s graph that is or holds `block`; null if `block` is outside.
FlowNode *Flow::node_within(const FlowNode *parent, const BasicBlock *block) const {
  FlowNode *node = &block_node(block);
  while (node && node->parent != parent) {
    node = node->parent;
  }
  return node;
}

/// Null for an edge that leaves the loop or goes back to its header.
FlowNode *Flow::successor(const FlowNode &node, const BasicBlock *target) const {
  return node.parent && node.parent->block == target ? nullptr : node_within(node.parent, target);
}

void Flow::connect(const Graph &graph) {
  for (FlowNode *node : graph) {
    for (const BasicBlock *target : node->targets) {
      if (FlowNode *next = successor(*node, target)) {
        next->predecessors.push_back(node);
      }
    }
    if (node != graph.front()) {
      node->dominator = node_within(node->parent, dominators_[node->block]->getIDom()->getBlock());
      auto &siblings = node->dominator->children;
      const auto is_join = [](const FlowNode *other) { return other->predecessors.size() > 1; };
      siblings.insert(is_join(node) ? siblings.end() : find_if(siblings, is_join), node);
    }
  }
}

void Flow::find_post_dominators(const Graph &graph) const {
  // The immediate post-dominator of each node, by order.
  const unsigned end = graph.size();
  SmallVector<unsigned> next(end, end);
  for (const FlowNode *node : reverse(graph)) {
    std::optional<unsigned> common;
    for (const BasicBlock *target : node->targets) {
      const FlowNode *after = successor(*node, target);
      unsigned one = after ? after->order : end;
      unsigned other = common.value_or(one);
      while (one != other) {
        unsigned &earlier = one < other ? one : other;
        earlier = next[earlier];
      }
      common = one;
    }
    next[node->order] = common.value_or(end);
  }
  for (FlowNode *node : drop_begin(graph)) {
    unsigned step = node->dominator->order;
    while (step < node->order) {
      step = next[step];
    }
    node->post_dominates_dominator = step == node->order;
  }
}

void Flow::list_blocks(const FlowNode &node) {
  if (node.loop) {
    list_blocks(*node.body);
  } else {
    blocks_.push_back(node.block);
  }
  for (const FlowNode *child : node.children) {
    list_blocks(*child);
  }
}

void Flow::assign_masks(FlowNode *parent) {
  const Graph &graph = graphs_.find(parent)->second;
  bool has_divergent_exit = false;
  for (FlowNode *node : graph) {
    if (node->loop) {
      assign_masks(node);
    }
    if (node == graph.front()) {
      node->mask_owner = node;
    } else {
      assign_mask(*node);
    }
    const bool leaves = parent && any_of(node->targets, [&](const BasicBlock *target) {
                          return !parent->loop->contains(target);
                        });
    has_divergent_exit |= leaves && edge_mask_owner(*node) != graph.front();
  }
  if (parent) {
    parent->diverges = has_divergent_exit;
  }
}

void Flow::find_divergence(function_ref<bool(const BranchInst &)> diverges) {
  for (FlowNode &node : nodes_) {
    // Anything else with several targets is an `asm goto`, which may go anywhere.
    const auto *branch = dyn_cast<BranchInst>(node.block->getTerminator());
    node.diverges = !node.loop && node.targets.size() > 1 && (!branch || diverges(*branch));
  }
  assign_masks(nullptr);
  for (FlowNode &node : nodes_) {
    const bool graph_is_whole =
        !node.parent || (node.parent->has_all_lanes && !node.parent->diverges);
    node.has_all_lanes = graph_is_whole && node.mask_owner->order == 0;
  }
}

double block_weight(const Flow &flow, const BasicBlock &block) {
  constexpr double assumed_iterations = 16;
  return std::pow(assumed_iterations, flow.loops().getLoopDepth(&block));
}

} // namespace cpudev::compiler
