#include "vectorize/row_streams.hpp"

#include "analysis/aliasing.hpp"
#include "ir/address_space.hpp"
#include "vectorize/choose_gather_or_block.hpp"
#include "vectorize/row_copies.hpp"

#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A longer step is moved as quickly by an access for each lane.
constexpr int64_t longest_advance = 16;
/// A longer body hides the cost of transposing a short row.
constexpr size_t most_instructions_to_version = 32;
/// For one work-item. The buffers of all lanes must stay in the first-level cache.
constexpr int64_t most_buffer_bytes = 512;
constexpr size_t most_streams = 32;
constexpr size_t most_hazards = 12;

int64_t accessed_bytes(Instruction &access) {
  return static_cast<int64_t>(access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)));
}

/// Whether it is whole words, or lies within one.
bool fits_words(const RowStream &stream, const RowStream::Member &member) {
  Type *type = getLoadStoreType(member.access);
  const int64_t bytes = accessed_bytes(*member.access);
  const int64_t piece = std::min<int64_t>(bytes, 4);
  return !type->isPtrOrPtrVectorTy() && type->getScalarSizeInBits() % 8 == 0 &&
         isPowerOf2_64(type->getScalarSizeInBits()) && isPowerOf2_64(piece) && bytes % piece == 0 &&
         member.offset % piece == 0 && stream.pace() % piece == 0;
}

/// A vector such as float4 that is used whole would be transposed into the buffer and back again.
bool moves_whole_vector(const RowStream::Member &member) {
  Instruction &access = *member.access;
  return accessed_bytes(access) >= 16 && getLoadStoreType(&access)->isVectorTy() &&
         (isa<StoreInst>(access) ? !isa<InsertElementInst>(access.getOperand(0))
                                 : !all_of(access.users(), IsaPred<ExtractElementInst>));
}

/// Whether its members write each byte of a step, and no other.
bool fills_its_steps(const RowStream &stream) {
  uint64_t written = 0;
  for (const RowStream::Member &member : stream.members) {
    written |= maskTrailingOnes<uint64_t>(accessed_bytes(*member.access)) << member.offset;
  }
  return written == maskTrailingOnes<uint64_t>(stream.pace());
}

class RowPlanner {
public:
  RowPlanner(Loop &loop, ScalarEvolution &evolution, const DominatorTree &dominators)
      : loop_(loop), evolution_(evolution), dominators_(dominators),
        expander_(evolution, loop.getHeader()->getDataLayout(), "") {}

  std::optional<RowPlan> plan(const LoopInfo &loops, function_ref<const Shapes &()> shapes) {
    if (!find_streams(loops) || !count_iterations()) {
      return std::nullopt;
    }
    for (RowStream &stream : plan_.streams) {
      stream.is_buffered =
          can_buffer(stream) && classify_access(stream.first(), shapes()) == Access::Scattered &&
          !(stream.is_backward() && shapes().flow().entered_node(loop_.getHeader()).diverges);
    }
    size_strips();
    while (!find_hazards()) {
    }
    if (plan_.hazards.size() > most_hazards ||
        none_of(plan_.streams, [](const RowStream &stream) { return stream.is_buffered; })) {
      return std::nullopt;
    }
    if (const Loop *outer = loop_.getParentLoop(); outer && rereads(*outer)) {
      plan_.rereading = outer;
      while (buffer_bytes(2 * plan_.strip_iterations) <= most_buffer_bytes &&
             (most_iterations_ == 0 || plan_.strip_iterations < most_iterations_)) {
        plan_.strip_iterations *= 2;
      }
    }
    plan_.keeps_short_version = !plan_.rereading && may_be_short(shapes());
    return std::move(plan_);
  }

private:
  bool can_expand(const SCEV *expression) const {
    return !expression ||
           expander_.isSafeToExpandAt(expression, loop_.getLoopPreheader()->getTerminator());
  }

  bool count_iterations() {
    plan_.last_iteration = evolution_.getBackedgeTakenCount(&loop_);
    most_iterations_ = evolution_.getSmallConstantMaxTripCount(&loop_);
    return !isa<SCEVCouldNotCompute>(plan_.last_iteration) && can_expand(plan_.last_iteration) &&
           plan_.last_iteration->getType()->getIntegerBitWidth() <= 64 &&
           (most_iterations_ == 0 || most_iterations_ >= least_strip_iterations);
  }

  bool always_runs(const Instruction &access) const {
    return dominators_.dominates(access.getParent(), loop_.getLoopLatch());
  }

  /// Returns false if the loop touches memory other than by plain loads and stores.
  bool find_streams(const LoopInfo &loops) {
    LoopBlocksRPO blocks(&loop_);
    blocks.perform(&loops);
    for (BasicBlock *block : blocks) {
      for (Instruction &access : *block) {
        if (!access.mayReadOrWriteMemory() || isAssumeLikeIntrinsic(&access)) {
          continue;
        }
        if (!isa<LoadInst, StoreInst>(access) || access.isAtomic() || access.isVolatile() ||
            plan_.streams.size() == most_streams) {
          return false;
        }
        order_.try_emplace(&access, order_.size());
        add(access);
      }
    }
    return !plan_.streams.empty();
  }

  void add(Instruction &access) {
    std::optional<Walk> walk = find_walk(*getLoadStorePointerOperand(&access), loop_, evolution_);
    if (walk && !(can_expand(walk->base) && can_expand(walk->index))) {
      walk.reset();
    }
    if (!walk || none_of(plan_.streams, [&](RowStream &to) { return join(to, access, *walk); })) {
      plan_.streams.push_back({walk.value_or(Walk{}), {{&access, 0}}});
    }
  }

  bool join(RowStream &stream, Instruction &access, const Walk &walk) const {
    // Different indices may wrap in different iterations.
    if (!stream.has_walk() || stream.walk.index != walk.index ||
        stream.first().getOpcode() != access.getOpcode() || !always_runs(access) ||
        !always_runs(stream.first())) {
      return false;
    }
    const std::optional<int64_t> offset = distance_between(stream.walk, walk, evolution_);
    if (!offset || std::max(stream.extent(), *offset + accessed_bytes(access)) -
                           std::min<int64_t>(*offset, 0) >
                       2 * longest_advance) {
      return false;
    }
    stream.members.push_back({&access, *offset});
    if (*offset < 0) {
      stream.walk = walk;
      for (RowStream::Member &member : stream.members) {
        member.offset -= *offset;
      }
    }
    return true;
  }

  bool can_buffer(const RowStream &stream) const {
    const unsigned address_space = getLoadStoreAddressSpace(&stream.first());
    if (!stream.has_walk() || stream.pace() == 0 || stream.pace() > longest_advance ||
        stream.extent() > 2 * longest_advance || !always_runs(stream.first()) ||
        address_space == space::private_memory || address_space == space::generic_memory) {
      return false;
    }
    return all_of(stream.members, [&](const auto &member) { return fits_words(stream, member); }) &&
           none_of(stream.members, moves_whole_vector) &&
           (!stream.stores() || fills_its_steps(stream));
  }

  /// A strip takes the slowest stream through a cache line.
  void size_strips() {
    for (const RowStream &stream : plan_.streams) {
      if (stream.is_buffered) {
        plan_.strip_iterations = std::max(plan_.strip_iterations,
                                          row_piece_bytes >> countr_zero<uint64_t>(stream.pace()));
      }
    }
    int64_t bytes = 0;
    for (RowStream &stream : plan_.streams) {
      bytes += stream.is_buffered ? stream.span(plan_.strip_iterations) : 0;
      stream.is_buffered &= bytes <= most_buffer_bytes;
    }
  }

  int64_t buffer_bytes(int64_t iterations) const {
    int64_t bytes = 0;
    for (const RowStream &stream : plan_.streams) {
      bytes += stream.is_buffered ? stream.span(iterations) : 0;
    }
    return bytes;
  }

  bool may_be_short(const Shapes &shapes) const {
    const BasicBlock *body = loop_.getHeader();
    return !isa<SCEVConstant>(plan_.last_iteration) && loop_.getNumBlocks() == 1 &&
           body->size() <= most_instructions_to_version &&
           !shapes.flow().entered_node(body).diverges &&
           none_of(plan_.streams,
                   [](const RowStream &stream) { return stream.is_buffered && stream.stores(); });
  }

  bool rereads(const Loop &outer) const {
    const auto is_invariant = [&](const SCEV *value) {
      return !value || evolution_.isLoopInvariant(value, &outer);
    };
    const auto stays_the_same = [&](const RowStream &stream) {
      const auto may_change = [&](const Instruction &any) {
        const auto *store = dyn_cast<StoreInst>(&any);
        return store && store->isSimple() ? may_alias(store->getPointerOperand(),
                                                      getLoadStorePointerOperand(&stream.first()))
                                          : any.mayWriteToMemory() || any.isAtomic();
      };
      return is_invariant(stream.walk.base) && is_invariant(stream.walk.index) &&
             none_of(outer.blocks(), [&](BasicBlock *block) { return any_of(*block, may_change); });
    };
    return is_invariant(plan_.last_iteration) &&
           all_of(plan_.streams, [&](const RowStream &stream) {
             return !stream.is_buffered || stays_the_same(stream);
           });
  }

  /// Returns false if it had to take some stream's buffer away, which changes the hazards.
  bool find_hazards() {
    plan_.hazards.clear();
    for (const auto &[later, second] : enumerate(plan_.streams)) {
      for (const auto &[earlier, first] :
           enumerate(MutableArrayRef(plan_.streams).take_front(later))) {
        if (!(first.is_buffered || second.is_buffered) || !(first.stores() || second.stores()) ||
            !may_alias(getLoadStorePointerOperand(&first.first()),
                       getLoadStorePointerOperand(&second.first()))) {
          continue;
        }
        if (!first.has_walk() || !second.has_walk() || !keep_their_order(first, second) ||
            always_meet(first, second)) {
          first.is_buffered = second.is_buffered = false;
          return false;
        }
        plan_.hazards.push_back({earlier, later});
      }
    }
    return true;
  }

  /// In a strip of one iteration, buffers are filled before it, and drained in order after it.
  bool keep_their_order(const RowStream &first, const RowStream &second) const {
    return second.stores() && (!first.stores() || second.is_buffered) &&
           order_.lookup(first.members.back().access) < order_.lookup(&second.first());
  }

  /// As in a recurrence. Every strip would have one iteration, which is slower than no buffer.
  bool always_meet(const RowStream &first, const RowStream &second) const {
    const std::optional<int64_t> ahead = distance_between(first.walk, second.walk, evolution_);
    const auto [low, high] = meeting_distances(first, second, plan_.strip_iterations);
    return ahead && low < *ahead && *ahead < high;
  }

  Loop &loop_;
  ScalarEvolution &evolution_;
  const DominatorTree &dominators_;
  SCEVExpander expander_;
  DenseMap<const Instruction *, size_t> order_;
  /// Zero if unknown.
  unsigned most_iterations_ = 0;
  RowPlan plan_;
};

} // namespace

int64_t RowStream::extent() const {
  int64_t end = 0;
  for (const Member &member : members) {
    end = std::max(end, member.offset + accessed_bytes(*member.access));
  }
  return end;
}

unsigned RowStream::granule() const {
  uint64_t bits = pace() | 8;
  for (const Member &member : members) {
    const uint64_t bytes = accessed_bytes(*member.access);
    const uint64_t element = getLoadStoreType(member.access)->getScalarSizeInBits() / 8;
    bits |= member.offset | bytes | std::max<uint64_t>(element, 4);
  }
  return 1U << countr_zero(bits);
}

int64_t RowStream::span(int64_t iterations) const { return (iterations - 1) * pace() + extent(); }

std::pair<int64_t, int64_t> meeting_distances(const RowStream &earlier, const RowStream &later,
                                              int64_t strip_iterations) {
  // The bytes of the strip's iterations from `first` on, relative to the strip's first address.
  const auto bytes_from = [&](const RowStream &stream, int64_t first) {
    const int64_t one = first * stream.walk.advance();
    const int64_t other = (strip_iterations - 1) * stream.walk.advance();
    return std::pair(std::min(one, other), std::max(one, other) + stream.extent());
  };
  // Stores may follow loads over the same bytes, if they reach none that is still to be loaded.
  const bool may_trail = !earlier.stores() && earlier.walk.advance() == later.walk.advance();
  const auto [start, end] = bytes_from(earlier, may_trail ? 1 : 0);
  const auto [later_start, later_end] =
      may_trail ? std::pair<int64_t, int64_t>(0, later.extent()) : bytes_from(later, 0);
  return {start - later_end, end - later_start};
}

std::optional<RowPlan> plan_row_buffers(Loop &loop, const LoopInfo &loops,
                                        ScalarEvolution &evolution, const DominatorTree &dominators,
                                        function_ref<const Shapes &()> shapes) {
  return RowPlanner(loop, evolution, dominators).plan(loops, shapes);
}

} // namespace cpudev::compiler
