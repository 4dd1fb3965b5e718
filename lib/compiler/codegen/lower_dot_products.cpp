#include "codegen/lower_dot_products.hpp"

#include "builtins/external.hpp"
#include "ir/types.hpp"
#include "ir/vector_operations.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsAArch64.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A vector of words, each of four bytes.
struct PackedBytes {
  Value *words;
  bool is_signed;
};

class DotProductBuilder : public IRBuilder<> {
public:
  DotProductBuilder(CallInst &call, const Machine &machine) : IRBuilder(&call), machine_(machine) {}

  Value *multiply(PackedBytes left, PackedBytes right) {
    const unsigned lanes = element_count(left.words->getType());
    if (lanes > most_lanes()) {
      const auto part = [&](unsigned first) {
        return multiply({slice(*this, left.words, first, lanes / 2), left.is_signed},
                        {slice(*this, right.words, first, lanes / 2), right.is_signed});
      };
      return concatenateVectors(*this, {part(0), part(lanes / 2)});
    }
    if (left.is_signed && !right.is_signed) {
      std::swap(left, right);
    }
    return has_vnni()                ? by_vnni(left, right)
           : machine_.has("asimddp") ? by_neon(left, right)
                                     : by_pairs(left, right);
  }

private:
  bool has_vnni() const {
    return machine_.has("avx_vnni") || (machine_.has("avx512_vnni") && machine_.has("avx512vl"));
  }

  unsigned most_lanes() const {
    const bool has_512 = machine_.has("avx512bw") && (!has_vnni() || machine_.has("avx512_vnni"));
    return has_512 ? 16 : machine_.has("avx2") ? 8 : 4;
  }

  /// One of three intrinsics, for 128, 256 and 512 bits.
  Value *call_by_width(ArrayRef<Intrinsic::ID> forms, Type *type, ArrayRef<Value *> arguments) {
    return CreateIntrinsic(type, forms[Log2_32(element_count(type) / 4)], arguments);
  }

  /// `product` reads its operand with the wrong signedness.
  Value *with_flipped_signs(Value *words, function_ref<Value *(Value *)> product) {
    Value *sign_bits = ConstantInt::get(words->getType(), 0x8080'8080);
    Value *excess = product(sign_bits);
    return CreateSub(product(CreateXor(words, sign_bits)), excess);
  }

  Value *by_vnni(PackedBytes left, PackedBytes right) {
    const auto product = [&](Value *as_unsigned, Value *as_signed) {
      Type *type = as_signed->getType();
      return call_by_width({Intrinsic::x86_avx512_vpdpbusd_128, Intrinsic::x86_avx512_vpdpbusd_256,
                            Intrinsic::x86_avx512_vpdpbusd_512},
                           type, {Constant::getNullValue(type), as_unsigned, as_signed});
    };
    if (left.is_signed) {
      return with_flipped_signs(left.words, [&](Value *any) { return product(any, right.words); });
    }
    return right.is_signed ? product(left.words, right.words)
                           : with_flipped_signs(
                                 right.words, [&](Value *any) { return product(left.words, any); });
  }

  Value *by_neon(PackedBytes left, PackedBytes right) {
    const auto product = [&](Intrinsic::ID instruction, Value *words) {
      Type *bytes = FixedVectorType::get(getInt8Ty(), 16);
      return CreateIntrinsic(words->getType(), instruction,
                             {Constant::getNullValue(words->getType()), CreateBitCast(words, bytes),
                              CreateBitCast(right.words, bytes)});
    };
    if (left.is_signed == right.is_signed) {
      return product(left.is_signed ? Intrinsic::aarch64_neon_sdot : Intrinsic::aarch64_neon_udot,
                     left.words);
    }
    return machine_.has("i8mm") ? product(Intrinsic::aarch64_neon_usdot, left.words)
                                : with_flipped_signs(left.words, [&](Value *any) {
                                    return product(Intrinsic::aarch64_neon_sdot, any);
                                  });
  }

  /// The low or the high half of each element, extended to the whole.
  Value *extend_half(Value *vector, bool is_high, bool is_signed) {
    const unsigned bits = vector->getType()->getScalarSizeInBits() / 2;
    if (!is_high) {
      vector = CreateShl(vector, bits);
    }
    return is_signed ? CreateAShr(vector, bits) : CreateLShr(vector, bits);
  }

  Value *by_pairs(PackedBytes left, PackedBytes right) {
    Type *type = left.words->getType();
    Type *shorts = FixedVectorType::get(getInt16Ty(), 2 * element_count(type));
    const auto sum_of_pairs = [&](bool is_high) -> Value * {
      Value *one = extend_half(CreateBitCast(left.words, shorts), is_high, left.is_signed);
      Value *other = extend_half(CreateBitCast(right.words, shorts), is_high, right.is_signed);
      if (machine_.llvm().getTargetTriple().isX86()) {
        return call_by_width({Intrinsic::x86_sse2_pmadd_wd, Intrinsic::x86_avx2_pmadd_wd,
                              Intrinsic::x86_avx512_pmaddw_d_512},
                             type, {one, other});
      }
      return CreateIntrinsic(
          type, right.is_signed ? Intrinsic::aarch64_neon_saddlp : Intrinsic::aarch64_neon_uaddlp,
          {CreateMul(one, other)});
    };
    Value *even = sum_of_pairs(false);
    return CreateAdd(even, sum_of_pairs(true));
  }

  const Machine &machine_;
};

Value *lower_dot_product(CallInst &call, StringRef signs, const Machine &machine) {
  DotProductBuilder builder(call, machine);
  const bool is_scalar = !call.getType()->isVectorTy();
  const auto operand = [&](unsigned index) {
    Value *words = builder.CreateFreeze(call.getArgOperand(index));
    if (is_scalar) {
      Value *zeros = Constant::getNullValue(FixedVectorType::get(call.getType(), 4));
      words = builder.CreateInsertElement(zeros, words, uint64_t{0});
    }
    return PackedBytes{words, signs[index] == 's'};
  };
  const PackedBytes left = operand(0);
  Value *result = builder.multiply(left, operand(1));
  return is_scalar ? builder.CreateExtractElement(result, uint64_t{0}) : result;
}

} // namespace

void lower_dot_products(Module &module, Compilation &compilation) {
  for (Function &function : make_early_inc_range(module)) {
    if (StringRef signs = function.getName(); signs.consume_front(dot_product_prefix)) {
      while (!function.use_empty()) {
        auto *call = cast<CallInst>(function.user_back());
        call->replaceAllUsesWith(lower_dot_product(*call, signs, compilation.machine));
        call->eraseFromParent();
      }
      function.eraseFromParent();
    }
  }
}

} // namespace cpudev::compiler
