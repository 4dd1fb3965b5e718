#include "codegen/shared_object.hpp"

#include "common/failure.hpp"
#include "common/files.hpp"
#include "ir/intrinsics.hpp"
#include "os/descriptor.hpp"

#include <lld/Common/Driver.h>
#include <llvm/InterfaceStub/ELFObjHandler.h>
#include <llvm/InterfaceStub/IFSStub.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstring>
#include <list>
#include <set>
#include <sys/mman.h>

LLD_HAS_DRIVER(elf)

namespace cpudev::compiler {
namespace {

/// The first prefix that a function's name has tells its library.
constexpr std::pair<std::string_view, std::string_view> providers[]{
    {"Sleef_", "libsleef.so.3"},
    {"__", "libgcc_s.so.1"},
    {"mem", "libc.so.6"},
    {"bcmp", "libc.so.6"},
    {"str", "libc.so.6"},
    {"snprintf", "libc.so.6"},
    {"", "libm.so.6"}}; // It brings libc, and so whatever else is called.

std::string_view provider_of(std::string_view symbol) {
  return llvm::find_if(providers, [&](auto &each) { return symbol.starts_with(each.first); })
      ->second;
}

llvm::object::ELF64LEObjectFile parse_elf(std::string_view object) {
  return or_fail(llvm::object::ELF64LEObjectFile::create({object, "object"}));
}

std::vector<llvm::StringRef> imports_of(const llvm::object::ELF64LEObjectFile &object) {
  std::vector<llvm::StringRef> names;
  for (const llvm::object::ELFSymbolRef symbol : object.symbols()) {
    // A hidden symbol is in another part of the same library.
    using llvm::object::SymbolRef;
    if ((or_fail(symbol.getFlags()) & (SymbolRef::SF_Undefined | SymbolRef::SF_Hidden)) ==
        SymbolRef::SF_Undefined) {
      names.push_back(or_fail(symbol.getName()));
    }
  }
  return names;
}

int checked_call(int result, const char *call) {
  if (result < 0) {
    const char *reason = std::strerror(errno);
    fail_build("cannot link: ", call, ": ", reason);
  }
  return result;
}

/// lld reads only from paths.
class MemoryFile {
public:
  MemoryFile() : descriptor_(checked_call(memfd_create("cpudev-cc", 0), "memfd_create")) {}

  std::string path() const { return concat("/proc/self/fd/", descriptor_.number); }

  std::string contents() const {
    const auto buffer = llvm::MemoryBuffer::getFile(path());
    or_fail(llvm::errorCodeToError(buffer.getError()), "cannot link: ");
    return (*buffer)->getBuffer().str();
  }

  /// Takes in what `write` sends to the path "-". For any other path, LLVM's writers would make a
  /// temporary file in the same folder.
  void capture(llvm::function_ref<void()> write) const {
    const os::Descriptor saved(checked_call(dup(STDOUT_FILENO), "dup"));
    checked_call(dup2(descriptor_.number, STDOUT_FILENO), "dup2");
    write();
    llvm::outs().flush();
    checked_call(dup2(saved.number, STDOUT_FILENO), "dup2");
  }

private:
  os::Descriptor descriptor_;
};

/// A library with nothing but a name, which is all that the linker takes from it.
void write_stub(const MemoryFile &file, std::string_view name, std::uint16_t machine) {
  llvm::ifs::IFSStub stub;
  stub.SoName = name;
  stub.Target.Arch = machine;
  stub.Target.Endianness = llvm::ifs::IFSEndiannessType::Little;
  stub.Target.BitWidth = llvm::ifs::IFSBitWidthType::IFS64;
  file.capture([&] { or_fail(llvm::ifs::writeBinaryStub("-", stub), "cannot link: "); });
}

std::string run_linker(std::vector<const char *> arguments, const std::list<MemoryFile> &inputs) {
  arguments.insert(arguments.begin(), {"ld.lld", "--threads=1", "-o", "-"});
  std::list<std::string> paths;
  for (const MemoryFile &input : inputs) {
    arguments.push_back(paths.emplace_back(input.path()).c_str());
  }
  const MemoryFile output;
  output.capture([&] {
    const lld::DriverDef elf{lld::Gnu, &lld::elf::link};
    if (lld::lldMain(arguments, llvm::errs(), llvm::errs(), elf).retCode != 0) {
      fail_build();
    }
  });
  return output.contents();
}

} // namespace

void check_imports(std::string_view object) {
  for (const llvm::StringRef name : imports_of(parse_elf(object))) {
    if (name.starts_with(reserved_prefix)) {
      fail_build("a function that is retained outside the kernels, as by the attribute 'used', "
                 "calls a work-item function (",
                 name, ")");
    }
  }
}

std::string link_shared_object(std::span<const std::string> objects) {
  std::set<std::string_view> libraries;
  std::list<MemoryFile> inputs;
  for (const std::string &object : objects) {
    for (const llvm::StringRef name : imports_of(parse_elf(object))) {
      libraries.insert(provider_of(name));
    }
    write_output(inputs.emplace_back().path(), object);
  }
  const std::uint16_t machine = parse_elf(objects.front()).getELFFile().getHeader().e_machine;
  for (const std::string_view library : libraries) {
    write_stub(inputs.emplace_back(), library, machine);
  }
  return run_linker({"-shared", "--build-id", "-Bsymbolic", "--eh-frame-hdr", "-znow",
                     "-znoexecstack", "--hash-style=gnu"},
                    inputs);
}

std::string merge_objects(std::span<const std::string> objects) {
  std::list<MemoryFile> inputs;
  for (const std::string &object : objects) {
    write_output(inputs.emplace_back().path(), object);
  }
  return run_linker({"-r"}, inputs);
}

} // namespace cpudev::compiler
