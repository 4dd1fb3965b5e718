#include "common/files.hpp"

#include "common/failure.hpp"
#include "os/descriptor.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <cstring>
#include <fcntl.h>

namespace cpudev::compiler {
namespace {

llvm::Error write_bytes(llvm::raw_fd_ostream &stream, std::string_view bytes) {
  stream << bytes;
  stream.flush();
  const std::error_code error = stream.error();
  stream.clear_error();
  return llvm::errorCodeToError(error);
}

llvm::Error write_in_place(const std::string &path, std::string_view bytes) {
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  return error ? llvm::errorCodeToError(error) : write_bytes(stream, bytes);
}

llvm::Error write_and_rename(const std::string &path, std::string_view bytes) {
  // Not LLVM's temporary files: they take each % in the path for a place to put a random digit.
  const std::string temporary = concat(path, '.', getpid(), ".tmp");
  llvm::Error error = write_in_place(temporary, bytes);
  if (!error) {
    error = llvm::errorCodeToError(llvm::sys::fs::rename(temporary, path));
  }
  if (error) {
    unlink(temporary.c_str());
  }
  return error;
}

/// Whether a rename would replace the name of a device, a pipe or an open descriptor.
bool is_special(const std::string &path) {
  llvm::sys::fs::file_status status;
  return path == "-" || path.starts_with("/proc/") || path.starts_with("/dev/fd/") ||
         path == "/dev/stdout" || path == "/dev/stderr" ||
         (!llvm::sys::fs::status(path, status) && is_other(status));
}

std::string escaped_for_make(std::string_view path) {
  std::string text;
  std::size_t backslashes = 0;
  for (const char letter : path) {
    if (letter == '\n') {
      fail_build("a dependency file cannot name \"", path, "\", which has a line break");
    }
    if (letter == ' ' || letter == '\t') {
      text.append(backslashes + 1, '\\');
    } else if (letter == '#') {
      text += '\\';
    } else if (letter == '$') {
      text += '$';
    }
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text;
}

} // namespace

Input read_input(const std::string &path, std::size_t most_bytes) {
  Input input{path, {}};
  const os::Descriptor file(input.is_standard_input() ? dup(STDIN_FILENO)
                                                      : open(path.c_str(), O_RDONLY));
  std::array<char, 64 << 10> block;
  ssize_t count = file.number;
  while (count >= 0 && (count = ::read(file.number, block.data(), block.size())) > 0) {
    input.bytes.append(block.data(), count);
    if (input.bytes.size() > most_bytes) {
      fail_build(input.name(), " is past the limit of ", most_bytes, " bytes");
    }
  }
  if (count < 0) {
    const char *reason = std::strerror(errno);
    fail_build("cannot read ", input.name(), ": ", reason);
  }
  return input;
}

void write_output(const std::string &path, std::string_view bytes) {
  or_fail(is_special(path) ? write_in_place(path, bytes) : write_and_rename(path, bytes),
          "cannot write ", path, ": ");
}

std::string dependency_rule(std::span<const std::string> outputs,
                            std::span<const std::string> inputs) {
  std::string rule;
  for (const std::string &output : outputs) {
    rule += concat(rule.empty() ? "" : " ", escaped_for_make(output));
  }
  rule += ':';
  for (const std::string &input : inputs) {
    rule += concat(" \\\n  ", escaped_for_make(input));
  }
  return rule + '\n';
}

} // namespace cpudev::compiler
