// The sub-group functions of Khronos' extensions and of Intel's, from the four operations of
// ir/sub_group.hpp. Those take in the active lanes, so a uniform function is its non-uniform one.
#include "builtins/collectives.hpp"

#include "ir/structured_control.hpp"
#include "ir/sub_group.hpp"
#include "target/sub_groups.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Builds the steps that the functions have in common.
class SubGroup {
public:
  explicit SubGroup(Definition &definition) : body(definition) {}

  Value *argument(unsigned index) const { return body.argument(index); }

  Value *size() const { return call_intrinsic(body, ItemIntrinsic::SubGroupSize); }
  Value *item_index() const { return call_intrinsic(body, ItemIntrinsic::ItemIndex); }
  Value *lane() const { return wrapped(item_index(), size()); }

  /// `period` is a power of two.
  Value *wrapped(Value *index, Value *period) const {
    return body.CreateAnd(index, body.CreateSub(period, body.getInt32(1)));
  }

  Value *count_in(ItemIntrinsic local_size) const {
    Value *last = body.CreateSub(count_items(body, local_size), body.getInt32(1));
    return body.CreateAdd(body.CreateUDiv(last, size()), body.getInt32(1));
  }

  Value *own_size() const {
    Value *first = body.CreateSub(item_index(), lane());
    return lesser(body, size(), body.CreateSub(count_items(body, ItemIntrinsic::LocalSize), first));
  }

  Value *shuffle(Value *value, Value *source) const {
    const SubGroupOperation operation{SubGroupOperation::Kind::Shuffle};
    if (!value->getType()->isVectorTy()) {
      return operation.emit(body, {value, source});
    }
    Value *result = PoisonValue::get(value->getType());
    for (unsigned index = 0; index < element_count(value->getType()); ++index) {
      Value *element = operation.emit(body, {body.CreateExtractElement(value, index), source});
      result = body.CreateInsertElement(result, element, index);
    }
    return result;
  }

  /// From two sub-groups' values, laid end to end.
  Value *shuffle_pair(Value *low, Value *high, Value *source) const {
    Value *of_low = shuffle(low, source);
    Value *of_high = shuffle(high, source);
    return body.CreateSelect(body.CreateICmpULT(source, size()), of_low, of_high);
  }

  Value *rotate(Value *cluster) const {
    Value *start = body.CreateAnd(lane(), body.CreateNeg(cluster));
    return shuffle(argument(0),
                   body.CreateOr(start, wrapped(body.CreateAdd(lane(), argument(1)), cluster)));
  }

  // A set of lanes is an i64.

  Value *ballot(Value *condition) const {
    return SubGroupOperation{SubGroupOperation::Kind::Ballot}.emit(body, condition);
  }

  Value *none(Value *condition) const { return as_int(body.CreateIsNull(ballot(condition))); }
  Value *first_active() const { return find(Intrinsic::cttz, ballot(body.getTrue())); }

  Value *lanes_up_to(Value *last) const {
    return body.CreateLShr(body.getInt64(-1), wide(body.CreateSub(body.getInt32(63), last)));
  }

  Value *lanes_below_own() const { return body.CreateLShr(lanes_up_to(lane()), 1); }
  Value *every_lane() const { return lanes_up_to(body.CreateSub(size(), body.getInt32(1))); }
  Value *all_but(Value *lanes) const { return body.CreateXor(lanes, every_lane()); }

  /// The lanes of the first argument, a uint4, that are among `lanes`.
  Value *given(Value *lanes) const {
    Value *halves = body.CreateBitCast(argument(0), FixedVectorType::get(body.getInt64Ty(), 2));
    return body.CreateAnd(body.CreateExtractElement(halves, uint64_t{0}), lanes);
  }

  Value *is_given(Value *index) const {
    Value *bit = body.CreateShl(body.getInt64(1), wide(body.CreateAnd(index, 63)));
    return as_int(body.CreateIsNotNull(given(bit)));
  }

  Value *count_given(Value *lanes) const {
    return narrow(body.CreateUnaryIntrinsic(Intrinsic::ctpop, given(lanes)));
  }

  Value *find(Intrinsic::ID zeros, Value *lanes) const {
    return narrow(body.CreateBinaryIntrinsic(zeros, lanes, body.getFalse()));
  }

  Value *as_mask(Value *lanes) const {
    Value *halves = body.CreateInsertElement(
        Constant::getNullValue(FixedVectorType::get(body.getInt64Ty(), 2)), lanes, uint64_t{0});
    return body.CreateBitCast(halves, body.result_type());
  }

  Value *as_int(Value *condition) const { return body.CreateZExt(condition, body.getInt32Ty()); }
  Value *wide(Value *value) const { return body.CreateZExt(value, body.getInt64Ty()); }
  Value *narrow(Value *value) const { return body.CreateTrunc(value, body.getInt32Ty()); }

  Value *all_equal() const {
    Value *first = shuffle(argument(0), first_active());
    return none(first->getType()->isIntegerTy() ? body.CreateICmpNE(argument(0), first)
                                                : body.CreateFCmpUNE(argument(0), first));
  }

  /// Lockstep orders a sub-group's accesses, so only the compiler needs a fence, unless the scope
  /// takes in other groups.
  Value *barrier() const {
    constexpr unsigned device_scope = 2;
    constexpr unsigned all_devices_scope = 3;
    Value *flags = body.getInt32(0);
    if (body.function.arg_size() == 2) {
      Value *is_wide =
          body.CreateOr(body.CreateICmpEQ(argument(1), body.getInt32(device_scope)),
                        body.CreateICmpEQ(argument(1), body.getInt32(all_devices_scope)));
      flags = body.CreateSelect(is_wide, argument(0), flags);
    }
    call_intrinsic(body, ItemIntrinsic::Fence,
                   {flags, body.getInt32(to_underlying(MemoryOrder::AcquireRelease))});
    return SubGroupOperation{SubGroupOperation::Kind::Meet}.emit(body, {});
  }

  Definition &body;
};

struct SubGroupFunction {
  StringLiteral name;
  StringLiteral prototype;
  Value *(*emit)(const SubGroup &);
};

Value *from_lane(const SubGroup &s) { return s.shuffle(s.argument(0), s.argument(1)); }
Value *from_xor(const SubGroup &s) {
  return s.shuffle(s.argument(0), s.body.CreateXor(s.lane(), s.argument(1)));
}
Value *vote_all(const SubGroup &s) { return s.none(s.body.CreateIsNull(s.argument(0))); }
Value *vote_any(const SubGroup &s) {
  return s.body.CreateXor(s.none(s.body.CreateIsNotNull(s.argument(0))), 1);
}

// clang-format off
constexpr SubGroupFunction sub_group_functions[] = {
    {"get_sub_group_size", "u:", [](auto &s) { return s.own_size(); }},
    {"get_max_sub_group_size", "u:", [](auto &s) { return s.size(); }},
    {"get_num_sub_groups", "u:", [](auto &s) { return s.count_in(ItemIntrinsic::LocalSize); }},
    {"get_enqueued_num_sub_groups", "u:",
     [](auto &s) { return s.count_in(ItemIntrinsic::WholeLocalSize); }},
    {"get_sub_group_id", "u:", [](auto &s) { return s.body.CreateUDiv(s.item_index(), s.size()); }},
    {"get_sub_group_local_id", "u:", [](auto &s) { return s.lane(); }},
    {"sub_group_barrier", "v:u", [](auto &s) { return s.barrier(); }},
    {"sub_group_barrier", "v:us", [](auto &s) { return s.barrier(); }},

    {"sub_group_all", "i:i", vote_all},
    {"sub_group_any", "i:i", vote_any},
    {"sub_group_non_uniform_all", "i:i", vote_all},
    {"sub_group_non_uniform_any", "i:i", vote_any},
    {"sub_group_non_uniform_all_equal", "i:S", [](auto &s) { return s.all_equal(); }},
    {"sub_group_elect", "i:",
     [](auto &s) { return s.as_int(s.body.CreateICmpEQ(s.lane(), s.first_active())); }},

    {"sub_group_ballot", "m:i",
     [](auto &s) { return s.as_mask(s.ballot(s.body.CreateIsNotNull(s.argument(0)))); }},
    {"sub_group_inverse_ballot", "i:m", [](auto &s) { return s.is_given(s.lane()); }},
    {"sub_group_ballot_bit_extract", "i:mu", [](auto &s) { return s.is_given(s.argument(1)); }},
    {"sub_group_ballot_bit_count", "u:m", [](auto &s) { return s.count_given(s.every_lane()); }},
    {"sub_group_ballot_inclusive_scan", "u:m",
     [](auto &s) { return s.count_given(s.lanes_up_to(s.lane())); }},
    {"sub_group_ballot_exclusive_scan", "u:m",
     [](auto &s) { return s.count_given(s.lanes_below_own()); }},
    {"sub_group_ballot_find_lsb", "u:m",
     [](auto &s) { return s.find(Intrinsic::cttz, s.given(s.every_lane())); }},
    {"sub_group_ballot_find_msb", "u:m",
     [](auto &s) { return s.body.CreateXor(s.find(Intrinsic::ctlz, s.given(s.every_lane())), 63); }},
    {"get_sub_group_eq_mask", "m:",
     [](auto &s) { return s.as_mask(s.body.CreateShl(s.body.getInt64(1), s.wide(s.lane()))); }},
    {"get_sub_group_lt_mask", "m:", [](auto &s) { return s.as_mask(s.lanes_below_own()); }},
    {"get_sub_group_le_mask", "m:", [](auto &s) { return s.as_mask(s.lanes_up_to(s.lane())); }},
    {"get_sub_group_ge_mask", "m:", [](auto &s) { return s.as_mask(s.all_but(s.lanes_below_own())); }},
    {"get_sub_group_gt_mask", "m:",
     [](auto &s) { return s.as_mask(s.all_but(s.lanes_up_to(s.lane()))); }},

    {"sub_group_broadcast", "T:Tu", from_lane},
    {"sub_group_non_uniform_broadcast", "T:Tu", from_lane},
    {"sub_group_broadcast_first", "T:T",
     [](auto &s) { return s.shuffle(s.argument(0), s.first_active()); }},
    {"sub_group_shuffle", "T:Tu", from_lane},
    {"sub_group_shuffle_xor", "T:Tu", from_xor},
    {"sub_group_shuffle_up", "T:Tu",
     [](auto &s) { return s.shuffle(s.argument(0), s.body.CreateSub(s.lane(), s.argument(1))); }},
    {"sub_group_shuffle_down", "T:Tu",
     [](auto &s) { return s.shuffle(s.argument(0), s.body.CreateAdd(s.lane(), s.argument(1))); }},
    {"sub_group_rotate", "T:Ti", [](auto &s) { return s.rotate(s.size()); }},
    {"sub_group_clustered_rotate", "T:Tiu", [](auto &s) { return s.rotate(s.argument(2)); }},

    {"intel_sub_group_broadcast", "T:Tu", from_lane},
    {"intel_sub_group_shuffle", "T:Tu", from_lane},
    {"intel_sub_group_shuffle_xor", "T:Tu", from_xor},
    {"intel_sub_group_shuffle_down", "T:TTu", [](auto &s) {
       return s.shuffle_pair(s.argument(0), s.argument(1), s.body.CreateAdd(s.lane(), s.argument(2)));
     }},
    {"intel_sub_group_shuffle_up", "T:TTu", [](auto &s) {
       Value *source = s.body.CreateSub(s.body.CreateAdd(s.lane(), s.size()), s.argument(2));
       return s.shuffle_pair(s.argument(0), s.argument(1), source);
     }},
};
// clang-format on

Value *fold_sub_group(Definition &body, StringRef name) {
  const bool is_clustered = name.consume_front("clustered_");
  name.consume_front("non_uniform_");
  const std::optional<NamedFold> named = NamedFold::parse(body, name);
  if (!named || !has_prototype(body, is_clustered ? "S:Su" : "S:S")) {
    return nullptr;
  }
  Value *cluster = is_clustered ? body.argument(1) : body.getInt32(target::largest_sub_group);
  return named->apply(body, [&](Value *operand) {
    return SubGroupOperation{SubGroupOperation::Kind::Fold, named->fold}.emit(body,
                                                                              {operand, cluster});
  });
}

/// Element `i` of a work-item's value lies `i` sub-groups after its first.
Value *access_block(Definition &body, bool writes) {
  if (!body.function.arg_empty() && body.parameter(0).element == ElementKind::Image) {
    return access_image_block(body, writes, [&] { return SubGroup(body).lane(); });
  }
  if (body.function.arg_size() != (writes ? 2 : 1) || !body.parameter(0).is_pointer() ||
      !body.parameter(0).has_integers() || (writes && !body.result_type()->isVoidTy())) {
    return nullptr;
  }
  Type *type = writes ? body.argument(1)->getType() : body.result_type();
  Type *element = body.parameter(0).value_type(body.getContext());
  if (type->getScalarType() != element) {
    return nullptr;
  }
  const SubGroup s(body);
  Value *result = PoisonValue::get(type);
  for (unsigned index = 0; index < element_count(type); ++index) {
    Value *place = body.CreateAdd(s.lane(), body.CreateMul(s.size(), body.getInt32(index)));
    Value *address = body.CreateInBoundsGEP(element, body.argument(0), s.wide(place));
    if (writes) {
      Value *value = body.argument(1);
      body.CreateStore(type->isVectorTy() ? body.CreateExtractElement(value, index) : value,
                       address);
    } else {
      Value *loaded = body.CreateLoad(element, address);
      result = type->isVectorTy() ? body.CreateInsertElement(result, loaded, index) : loaded;
    }
  }
  return result;
}

} // namespace

Value *generate_sub_group(Definition &body) {
  StringRef name = body.overload.name;
  if (!name.contains("sub_group")) {
    return nullptr;
  }
  for (const SubGroupFunction &function : sub_group_functions) {
    if (function.name == name && has_prototype(body, function.prototype)) {
      return function.emit(SubGroup(body));
    }
  }
  if (name.consume_front("intel_sub_group_block_")) {
    return access_block(body, name.starts_with("write"));
  }
  name.consume_front("intel_");
  return name.consume_front("sub_group_") ? fold_sub_group(body, name) : nullptr;
}

} // namespace cpudev::compiler
