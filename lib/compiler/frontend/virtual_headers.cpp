#include "frontend/virtual_headers.hpp"

#include "frontend/half_names.hpp"
#include "support/text.hpp"
#include "target/extensions.hpp"

extern "C" const char cpudev_opencl_base_header[];

namespace cpudev::compiler {
namespace {

constexpr std::string_view own_folder = prelude_path.substr(0, prelude_path.rfind('/') + 1);

/// Clang takes SPIR's macros to mean that every optional feature is present.
constexpr const char *fixed_macros = R"(#pragma clang system_header
#undef __SPIR
#undef __SPIR__
#undef __SPIR64
#undef __SPIR64__
#undef __opencl_c_pipes
#define __IMAGE_SUPPORT__ 1
#define __OPENCL_VERSION__ 300
#define __CPUDEV__ 1
// Beside the generic overloads, Clang then declares those that need no cast.
#define __opencl_c_named_address_space_builtins 1
// Clang declares these as `long long`, which has 128 bits in OpenCL C, but gives them 64.
#define __builtin_readcyclecounter() ((unsigned long)__builtin_readcyclecounter())
#define __builtin_readsteadycounter() ((unsigned long)__builtin_readsteadycounter())
#define __builtin_extend_pointer(p) ((unsigned long)__builtin_extend_pointer(p))
#define __builtin_llrint(x) __builtin_lrint(x)
#define __builtin_llrintf(x) __builtin_lrintf(x)
#define __builtin_llrintl(x) __builtin_lrintl(x)
#define __builtin_llround(x) __builtin_lround(x)
#define __builtin_llroundf(x) __builtin_lroundf(x)
#define __builtin_llroundl(x) __builtin_lroundl(x)
)";

std::string prelude_text() {
  return concat(fixed_macros, target::extension_macro_definitions(),
                without_half_vectors("#include \"opencl-c-base.h\"\n"));
}

} // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> file_system_with(std::span<const Input> headers) {
  using llvm::MemoryBuffer;
  const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  memory->addFile(prelude_path, 0, MemoryBuffer::getMemBufferCopy(prelude_text()));
  memory->addFile(concat(own_folder, "opencl-c-base.h"), 0,
                  MemoryBuffer::getMemBuffer(cpudev_opencl_base_header));
  // Of two with one name the first counts, as OpenCL demands.
  for (const Input &header : headers) {
    memory->addFile(concat(embedded_folder, header.path), 0,
                    MemoryBuffer::getMemBuffer(header.bytes));
  }
  auto both =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  both->pushOverlay(memory);
  return both;
}

bool is_virtual_header(llvm::StringRef path) {
  return path.starts_with(own_folder) || path.starts_with(embedded_folder);
}

} // namespace cpudev::compiler
