#include "vectorize/join_accesses.hpp"

#include "analysis/address_decomposition.hpp"
#include "analysis/aliasing.hpp"
#include "ir/address_space.hpp"
#include "vectorize/choose_gather_or_block.hpp"

#include <llvm/IR/IRBuilder.h>

#include <map>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr int64_t word_bytes = 4;

/// Accesses of one block and symbolic address, between which nothing touches the same memory.
struct Neighbours {
  std::map<int64_t, Instruction *> by_offset;
  /// From one lane to the next, in bytes, if they are spaced evenly and closely.
  int64_t spacing = 0;
};

using Run = ArrayRef<std::pair<int64_t, Instruction *>>;

int64_t element_bytes(Instruction &access) {
  return getLoadStoreType(&access)->getScalarSizeInBits() / 8;
}

/// Bytes and shorts are moved as words, which shifts take apart more quickly than shuffles.
Type *run_type(Run run) {
  Instruction &access = *run.front().second;
  const int64_t element = element_bytes(access);
  const int64_t bytes = element * static_cast<int64_t>(run.size());
  if (element >= word_bytes || bytes % word_bytes != 0) {
    return FixedVectorType::get(getLoadStoreType(&access), run.size());
  }
  Type *word = Type::getInt32Ty(access.getContext());
  return bytes == word_bytes ? word : FixedVectorType::get(word, bytes / word_bytes);
}

/// The run's first address, from that of `member`.
Value *run_address(IRBuilder<> &builder, Run run, const std::pair<int64_t, Instruction *> &member) {
  return builder.CreateInBoundsPtrAdd(getLoadStorePointerOperand(member.second),
                                      builder.getInt64(run.front().first - member.first));
}

bool runs_before(const std::pair<int64_t, Instruction *> &one,
                 const std::pair<int64_t, Instruction *> &other) {
  return one.second->comesBefore(other.second);
}

void join_loads(Run run) {
  const auto &first = *min_element(run, runs_before);
  IRBuilder<> builder(first.second);
  Type *element = first.second->getType();
  Value *joined = builder.CreateAlignedLoad(run_type(run), run_address(builder, run, first),
                                            getLoadStoreAlignment(run.front().second));
  const unsigned bits = element->getScalarSizeInBits();
  const unsigned per_word = joined->getType()->getScalarSizeInBits() / bits;
  for (const auto &[index, member] : enumerate(run)) {
    Value *value = joined->getType()->isVectorTy()
                       ? builder.CreateExtractElement(joined, index / per_word)
                       : joined;
    if (per_word > 1) {
      value = builder.CreateTrunc(builder.CreateLShr(value, index % per_word * bits), element);
    }
    member.second->replaceAllUsesWith(value);
  }
}

void join_stores(Run run) {
  const auto &last = *max_element(run, runs_before);
  IRBuilder<> builder(last.second);
  Type *type = run_type(run);
  Type *word = type->getScalarType();
  const unsigned bits = getLoadStoreType(last.second)->getScalarSizeInBits();
  const unsigned per_word = word->getScalarSizeInBits() / bits;
  Value *joined = PoisonValue::get(type);
  for (size_t first = 0, index = 0; first < run.size(); first += per_word, ++index) {
    Value *value = nullptr;
    for (unsigned part = 0; part < per_word; ++part) {
      Value *stored = run[first + part].second->getOperand(0);
      if (per_word > 1) {
        // An element that was never set must not poison its neighbours.
        stored = builder.CreateShl(builder.CreateZExt(builder.CreateFreeze(stored), word),
                                   uint64_t{part} * bits);
      }
      value = value ? builder.CreateOr(value, stored) : stored;
    }
    joined = type->isVectorTy() ? builder.CreateInsertElement(joined, value, index) : value;
  }
  builder.CreateAlignedStore(joined, run_address(builder, run, last),
                             getLoadStoreAlignment(run.front().second));
}

/// How many of the accesses at the front of `rest` to join. One means none.
size_t run_length(Run rest, int64_t spacing) {
  const int64_t element = element_bytes(*rest.front().second);
  int64_t bytes = element;
  for (const auto &[offset, access] : rest.drop_front()) {
    if (offset != rest.front().first + bytes || bytes >= std::max(spacing, longest_scattered_run)) {
      break;
    }
    bytes += element;
  }
  if (spacing != 0 && bytes >= spacing) {
    return spacing / element;
  }
  // Of a block that is loaded whole and shuffled, a part is no cheaper than its words one by one.
  bytes = std::min(bytes, spacing != 0 ? word_bytes : longest_scattered_run);
  return std::max<int64_t>(static_cast<int64_t>(bit_floor(static_cast<uint64_t>(bytes))) / element,
                           1);
}

bool join_runs(const Neighbours &neighbours) {
  const SmallVector<std::pair<int64_t, Instruction *>> sorted(neighbours.by_offset.begin(),
                                                              neighbours.by_offset.end());
  bool any = false;
  for (Run rest = sorted; !rest.empty();) {
    const Run run = rest.take_front(run_length(rest, neighbours.spacing));
    rest = rest.drop_front(run.size());
    if (run.size() > 1) {
      any = true;
      isa<LoadInst>(run.front().second) ? join_loads(run) : join_stores(run);
      for (const auto &[offset, access] : run) {
        access->eraseFromParent();
      }
    }
  }
  return any;
}

/// Whether a load could not move up past `other`, or a store down.
bool blocks_motion(const Instruction &other, const SymbolicAddress &symbolic) {
  if (!(symbolic.is_store ? other.mayReadOrWriteMemory() : other.mayWriteToMemory())) {
    return false;
  }
  const Value *address = getLoadStorePointerOperand(&other);
  return !address || other.isAtomic() || other.isVolatile() || may_alias(symbolic.root, address);
}

class NeighbourSearch {
public:
  explicit NeighbourSearch(const Shapes &shapes) : shapes_(shapes) {}

  void scan(BasicBlock &block) {
    open_.clear();
    for (Instruction &instruction : block) {
      if (!instruction.mayReadOrWriteMemory()) {
        continue;
      }
      const auto decomposed = may_join(instruction) ? decompose_address(instruction) : std::nullopt;
      std::erase_if(open_, [&](const auto &entry) {
        const auto &[symbolic, index] = entry;
        return decomposed && symbolic == decomposed->first
                   ? !fits(found[index], instruction, decomposed->second)
                   : blocks_motion(instruction, symbolic);
      });
      if (decomposed) {
        add(instruction, decomposed->first, decomposed->second);
      }
    }
  }

  std::vector<Neighbours> found;

private:
  bool may_join(Instruction &instruction) const {
    if (!isa<LoadInst, StoreInst>(instruction) || instruction.isVolatile() ||
        getLoadStoreAddressSpace(&instruction) == space::private_memory) {
      return false;
    }
    const Type *type = getLoadStoreType(&instruction);
    const Access kind = classify_access(instruction, shapes_);
    return (type->isIntegerTy() || type->isFloatTy() || type->isDoubleTy()) &&
           type->getScalarSizeInBits() <= 64 &&
           (kind == Access::Scattered || kind == Access::Spaced) &&
           !shapes_.of(&instruction).is_strided();
  }

  /// Whether `access` overlaps none of `neighbours`.
  static bool fits(const Neighbours &neighbours, Instruction &access, int64_t offset) {
    return !neighbours.by_offset.contains(offset) &&
           (offset - neighbours.by_offset.begin()->first) % element_bytes(access) == 0;
  }

  void add(Instruction &access, const SymbolicAddress &symbolic, int64_t offset) {
    const auto [entry, is_new] = open_.try_emplace(symbolic, found.size());
    if (is_new) {
      const bool is_spaced = classify_access(access, shapes_) == Access::Spaced;
      found.push_back({{}, is_spaced ? shapes_.of(getLoadStorePointerOperand(&access)).stride : 0});
    }
    found[entry->second].by_offset[offset] = &access;
    if (open_.size() > most_open_groups) {
      open_.erase(min_element(open_, less_second()));
    }
  }

  static constexpr size_t most_open_groups = 32;

  const Shapes &shapes_;
  /// Those of `found` that later accesses can still join.
  std::map<SymbolicAddress, size_t> open_;
};

} // namespace

bool join_adjacent_accesses(Function &function, const Shapes &shapes) {
  NeighbourSearch search(shapes);
  for (BasicBlock &block : function) {
    search.scan(block);
  }
  return count_if(search.found, join_runs) != 0;
}

} // namespace cpudev::compiler
