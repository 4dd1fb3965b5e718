#include "frontend/spec_constants.hpp"

#include "common/failure.hpp"
#include "support/error.hpp"
#include "target/spirv.hpp"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringRef.h>

namespace cpudev::compiler {
namespace {

std::optional<std::uint64_t> read_boolean(llvm::StringRef text) {
  const bool is_true = text == "1" || text.equals_insensitive("true");
  return is_true || text == "0" || text.equals_insensitive("false")
             ? std::optional<std::uint64_t>(is_true ? 1 : 0)
             : std::nullopt;
}

/// It may fit as a signed or as an unsigned number.
std::optional<std::uint64_t> read_integer(llvm::StringRef text, unsigned bits) {
  const bool is_negative = text.consume_front("-");
  const unsigned base = text.consume_front_insensitive("0x") ? 16 : 10;
  llvm::APInt magnitude;
  if (text.getAsInteger(base, magnitude) || magnitude.getActiveBits() > bits) {
    return std::nullopt;
  }
  magnitude = magnitude.zextOrTrunc(bits);
  if (is_negative && magnitude.ugt(llvm::APInt::getSignedMinValue(bits))) {
    return std::nullopt;
  }
  return (is_negative ? -magnitude : magnitude).getZExtValue();
}

std::optional<std::uint64_t> read_real(llvm::StringRef text, unsigned bits) {
  llvm::APFloat number(bits == 16   ? llvm::APFloat::IEEEhalf()
                       : bits == 32 ? llvm::APFloat::IEEEsingle()
                                    : llvm::APFloat::IEEEdouble());
  const auto status =
      llvm::expectedToOptional(number.convertFromString(text, llvm::APFloat::rmNearestTiesToEven));
  return status && (*status & llvm::APFloat::opOverflow) == 0
             ? std::optional(number.bitcastToAPInt().getZExtValue())
             : std::nullopt;
}

std::string bytes_for(const target::SpecConstant &constant, const std::string &text) {
  using enum target::SpecConstant::Kind;
  const unsigned bits = 8 * constant.size;
  const std::optional<std::uint64_t> value = constant.kind == boolean   ? read_boolean(text)
                                             : constant.kind == integer ? read_integer(text, bits)
                                                                        : read_real(text, bits);
  if (!value) {
    fail_usage(
        "the specialization constant ", constant.id, " takes ",
        constant.kind == boolean
            ? "true or false"
            : concat(constant.kind == integer ? "an integer" : "a number", " of ", bits, " bits"),
        ", not \"", text, '"');
  }
  return {reinterpret_cast<const char *>(&*value), constant.kind == boolean ? 1 : constant.size};
}

bool apply_to(const SpecConstantText &setting, Input &input) try {
  const std::vector<target::SpecConstant> constants = target::find_spec_constants(input.bytes);
  const auto found = std::ranges::find(constants, setting.id, &target::SpecConstant::id);
  if (found != constants.end()) {
    target::set_spec_constant(input.bytes, setting.id, bytes_for(*found, setting.value));
  }
  return found != constants.end();
} catch (const Error &error) {
  fail_build(input.name(), ": ", error.what());
}

} // namespace

void apply_spec_constant(const SpecConstantText &setting, std::span<Input> inputs) {
  bool is_used = false;
  for (Input &input : inputs) {
    is_used |= target::is_spirv(input.bytes) && apply_to(setting, input);
  }
  if (!is_used) {
    fail_usage("no input has a specialization constant ", setting.id);
  }
}

} // namespace cpudev::compiler
