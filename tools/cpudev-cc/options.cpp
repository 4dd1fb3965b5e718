#include "options.hpp"

#include "common/failure.hpp"
#include "common/files.hpp"

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace cpudev::compiler {
namespace {

class OptionReader {
public:
  OptionReader(target::Words words, Options &options) : rest_(words), options_(options) {}

  void read() {
    std::optional<std::string> first_fault;
    while (!rest_.empty()) {
      try {
        read_next();
      } catch (const std::runtime_error &fault) {
        first_fault = first_fault.value_or(fault.what());
      }
    }
    if (first_fault) {
      fail_usage(*first_fault);
    }
    if (options_.action == Action::build) {
      complete();
    }
  }

private:
  /// Takes at least one word, even if it throws.
  void read_next() {
    current_ = rest_.front();
    if (options_.build.take(rest_)) {
      if (current_ == "-create-library") {
        choose(Product::object);
      }
    } else if (!read_option_with_value()) {
      rest_ = rest_.subspan(1);
      read_lone_word();
    }
  }

  bool has_value(std::string_view name) {
    const std::optional<std::string> value = target::take_option_value(name, rest_);
    value_ = value.value_or("");
    return value.has_value();
  }

  void choose(Product product) {
    if (!product_option_.empty() && options_.product != product) {
      fail_usage(product_option_, " and ", current_, " ask for different outputs");
    }
    product_option_ = current_;
    options_.product = product;
  }

  void read_lone_word() {
    if (current_ == "--") {
      options_.inputs.insert(options_.inputs.end(), rest_.begin(), rest_.end());
      rest_ = {};
    } else if (current_ == "-" || !current_.starts_with("-")) {
      options_.inputs.push_back(current_.str());
    } else if (current_ == "--help" || current_ == "-h") {
      options_.action = Action::show_help;
    } else if (current_ == "--version") {
      options_.action = Action::show_version;
    } else if (current_ == "-c") {
      choose(Product::object);
    } else if (current_ == "-S") {
      choose(Product::assembly);
    } else if (current_ == "--emit-llvm") {
      choose(Product::llvm_text);
    } else if (current_ == "-MD") {
      wants_dependencies_ = true;
    } else {
      fail_usage("unknown option \"", current_, "\"; see cpudev-cc --help");
    }
  }

  bool read_option_with_value() {
    if (has_value("--table-symbol")) {
      choose(Product::linked_table);
      options_.table_symbol = value_;
    } else if (has_value("-o")) {
      set_once("-o", options_.output);
    } else if (has_value("--target")) {
      options_.targets.push_back(value_);
    } else if (has_value("--header")) {
      add_header();
    } else if (has_value("--bundle")) {
      set_once("--bundle", options_.bundle);
    } else if (has_value("--options")) {
      options_.build.take_text(read_input(value_).bytes);
    } else if (has_value("-MF")) {
      options_.dependency_file = value_;
    } else if (has_value("--status-file")) {
      options_.status_file = value_;
    } else {
      return false;
    }
    return true;
  }

  void set_once(std::string_view name, std::string &setting) const {
    if (!setting.empty()) {
      fail_usage(name, " is given twice");
    }
    setting = value_;
  }

  void add_header() {
    const auto [name, file] = llvm::StringRef(value_).split('=');
    if (name.empty() || file.empty()) {
      fail_usage("--header takes NAME=FILE, not \"", value_, '"');
    }
    options_.headers.push_back({name.str(), file.str()});
  }

  void complete() {
    if (options_.build.language == "CL2.0") {
      fail_build("OpenCL C 2.0 is not supported; use -cl-std=CL1.2 or -cl-std=CL3.0");
    }
    if (options_.inputs.empty() && options_.bundle.empty()) {
      fail_usage("no input; see cpudev-cc --help");
    }
    if (options_.output.empty()) {
      if (options_.product != Product::assembly && options_.product != Product::llvm_text) {
        fail_usage("no output; name it with -o");
      }
      options_.output.push_back('-');
    }
    if (options_.targets.size() > 1 && options_.product != Product::object &&
        (options_.output == "-" || options_.product == Product::linked_table)) {
      fail_usage(options_.output == "-" ? "standard output" : "--table-symbol",
                 " takes only one target");
    }
    if (wants_dependencies_ && options_.dependency_file.empty()) {
      if (options_.output == "-") {
        fail_usage("-MD needs -MF when the output is standard output");
      }
      options_.dependency_file = options_.output + ".d";
    }
    if (options_.targets.empty()) {
      options_.targets.emplace_back("native");
    }
  }

  target::Words rest_;
  llvm::StringRef current_;
  std::string value_;
  llvm::StringRef product_option_;
  bool wants_dependencies_ = false;
  Options &options_;
};

} // namespace

void parse_options(std::span<char *const> arguments, Options &options) {
  const std::vector<std::string> words(arguments.begin(), arguments.end());
  OptionReader(words, options).read();
}

std::string_view help_text() {
  return R"(Usage: cpudev-cc [OPTION]... INPUT... -o OUTPUT
Compiles OpenCL C to a kernel library for libcpudev.

An input is a source, or an object made with -c. "-" is standard input or output.

Output:
  -o FILE              Write FILE; with several targets, k.so becomes k.TARGET.so
  --target TARGET      Such as x86-64-v3 or aarch64; repeatable; by default native
  -c, -create-library  Make one object, which suits every target
  --table-symbol NAME  Make an ELF object that defines the cpudev_library NAME
  -S, --emit-llvm      Show the final code as assembly, or as LLVM's IR
  -MD, -MF FILE        List the files read, for Make, in OUTPUT.d or in FILE
  --status-file FILE   Last of all, write the exit status to FILE, as one digit

Source:
  -cl-std=VERSION      CL1.0, CL1.1, CL1.2 (the default) or CL3.0
  -D NAME[=VALUE]      Define a macro
  -U NAME              Undefine a macro
  -I FOLDER            Search FOLDER for headers
  --header NAME=FILE   Let #include "NAME" read FILE
  --bundle FILE        Take many headers and objects from one file
  --options FILE       Read a string of build options from FILE
  -w, -Werror, -W...   Clang's options for warnings

Code:
  -g                   Add debug information
  -cl-opt-disable      Do not optimise
  -cl-...              OpenCL's other options, such as -cl-fast-relaxed-math
  --no-vectorize       Run one work-item at a time
  --width N            Run N work-items at a time: a power of two up to 64
  --remarks            Say how wide each kernel runs, or why it is scalar

  -h, --help           Show this text
  --version            Show the version

Exit status: 0 if built, 1 if the build failed, 2 for an invalid option.
)";
}

} // namespace cpudev::compiler
