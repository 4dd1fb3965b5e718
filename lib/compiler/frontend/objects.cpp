#include "frontend/objects.hpp"

#include "common/failure.hpp"
#include "frontend/adapt_calls.hpp"
#include "frontend/demangle.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

#include <cassert>

namespace cpudev::compiler {
namespace {

// LLVM's reader trusts its input, so the bitcode is followed by its hash. The seed changes with the
// meaning of objects, and every earlier seed must stay readable: see docs/reference/abi.md.
constexpr std::uint64_t object_version = 1;

std::string object_checksum(llvm::StringRef bitcode) {
  std::string checksum(sizeof(std::uint64_t), '\0');
  llvm::support::endian::write64le(checksum.data(), llvm::xxh3_64bits(bitcode) + object_version);
  return checksum;
}

} // namespace

bool is_object(const Input &input) {
  if (input.bytes.starts_with("\177ELF")) {
    fail_build(input.name(), " is machine code, and not a source or an object made with -c");
  }
  if (input.bytes.starts_with("; SPIR-V")) {
    fail_build(input.name(), " is SPIR-V as text; assemble it with spirv-as");
  }
  return input.bytes.starts_with("BC\xC0\xDE");
}

std::unique_ptr<llvm::Module> read_object(const Input &input, llvm::LLVMContext &context) {
  std::unique_ptr<llvm::Module> module = open_object(input.bytes, input.name(), context);
  or_fail(module->materializeAll(), input.name(), ": ");
  return module;
}

std::unique_ptr<llvm::Module> open_object(llvm::StringRef bytes, const std::string &name,
                                          llvm::LLVMContext &context) {
  const llvm::StringRef bitcode = bytes.drop_back(std::min(bytes.size(), sizeof(std::uint64_t)));
  if (!bytes.ends_with(object_checksum(bitcode))) {
    fail_build(name, " is damaged, or is not an object that this or an earlier cpudev-cc made");
  }
  return or_fail(llvm::getLazyBitcodeModule({bitcode, name}, context), name, ": ");
}

std::string write_object(const llvm::Module &module) {
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(module, stream);
  return bitcode + object_checksum(bitcode);
}

void ObjectLinker::add(std::unique_ptr<llvm::Module> module, const std::string &input_name) {
  for (llvm::GlobalValue &value : module->global_values()) {
    if (value.hasAvailableExternallyLinkage()) {
      // C lets an `inline` function need another definition. Kernels never have one.
      value.setLinkage(llvm::GlobalValue::InternalLinkage);
    } else if (value.hasExternalLinkage() && !value.isDeclaration()) {
      const auto [definer, is_first] = definers_.try_emplace(value.getName(), input_name);
      if (!is_first) {
        fail_build('\'', readable_name(value.getName()), "' is defined in both ", definer->second,
                   " and ", input_name);
      }
    }
  }
  parts_.push_back(std::move(module));
  for (std::size_t count = ++added_; count % 2 == 0; count /= 2) {
    join_last_two();
  }
}

std::unique_ptr<llvm::Module> ObjectLinker::take() {
  assert(!parts_.empty());
  while (parts_.size() > 1) {
    join_last_two();
  }
  if (added_ > 1) {
    adapt_calls(*parts_.front());
  }
  return std::move(parts_.front());
}

void ObjectLinker::join_last_two() {
  std::unique_ptr<llvm::Module> last = std::move(parts_.back());
  parts_.pop_back();
  if (llvm::Linker::linkModules(*parts_.back(), std::move(last))) {
    fail_build("cannot link the inputs");
  }
}

} // namespace cpudev::compiler
