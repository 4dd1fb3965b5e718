// The headers that exist only in memory: the prelude, Clang's base header, and the host's own.
#pragma once

#include "common/files.hpp"

#include <llvm/Support/VirtualFileSystem.h>

#include <span>
#include <string_view>

namespace cpudev::compiler {

/// Every source starts with this file.
inline constexpr std::string_view prelude_path = "/<cpudev-cc>/prelude.h";

/// The folder of the headers that the host gives with the source.
inline constexpr std::string_view embedded_folder = "/<headers>/";

/// The real files, with the virtual ones laid over them. `headers` must outlive the result.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> file_system_with(std::span<const Input> headers);

bool is_virtual_header(llvm::StringRef path);

} // namespace cpudev::compiler
