#include "driver/options.hpp"

#include "common/failure.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <bit>

namespace cpudev::cc {
namespace {

constexpr unsigned widest_vector = 64;
constexpr std::string_view status_option = "--status-file";

constexpr std::string_view options_for_clang[]{"-cl-fast-relaxed-math",
                                               "-cl-finite-math-only",
                                               "-cl-mad-enable",
                                               "-cl-no-signed-zeros",
                                               "-cl-single-precision-constant",
                                               "-cl-unsafe-math-optimizations",
                                               "-w"};

/// Each permits what would gain nothing here, or asks for what is always done.
constexpr std::string_view options_without_effect[]{
    "-cl-denorms-are-zero", "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-kernel-arg-info",  "-cl-no-subgroup-ifp",
    "-cl-strict-aliasing",  "-cl-uniform-work-group-size",
    "-enable-link-options"};

class OptionReader {
public:
  explicit OptionReader(std::span<char *const> arguments) : rest_(arguments) {}

  Options read() {
    while (!rest_.empty()) {
      current_ = take();
      if (current_ == "--") {
        options_.inputs.insert(options_.inputs.end(), rest_.begin(), rest_.end());
        break;
      }
      if (current_ == "-" || !current_.starts_with("-")) {
        options_.inputs.push_back(current_.str());
      } else if (!read_own_option() && !read_build_option()) {
        fail_usage("unknown option \"", current_, "\"; see cpudev-cc --help");
      }
    }
    if (options_.action == Action::build) {
      complete();
    }
    return options_;
  }

private:
  llvm::StringRef take() {
    const llvm::StringRef argument = rest_.front();
    rest_ = rest_.subspan(1);
    return argument;
  }

  /// Matches `name VALUE`, and `-nVALUE` or `--name=VALUE`.
  bool has_value(llvm::StringRef name) {
    llvm::StringRef joined = current_;
    if (current_ == name) {
      joined = rest_.empty() ? "" : take();
    } else if (!joined.consume_front(name) || (name.size() > 3 && !joined.consume_front("="))) {
      return false;
    }
    if (joined.empty()) {
      fail_usage(name, " needs a value");
    }
    value_ = joined.str();
    return true;
  }

  bool is_one_of(std::span<const std::string_view> names) const {
    return std::ranges::find(names, std::string_view(current_)) != names.end();
  }

  void choose(Product product) {
    if (!product_option_.empty() && options_.product != product) {
      fail_usage(product_option_, " and ", current_, " ask for different outputs");
    }
    product_option_ = current_;
    options_.product = product;
  }

  bool read_own_option() {
    if (current_ == "--help" || current_ == "-h") {
      options_.action = Action::show_help;
    } else if (current_ == "--version") {
      options_.action = Action::show_version;
    } else if (current_ == "-c" || current_ == "-create-library") {
      choose(Product::object);
    } else if (current_ == "-S") {
      choose(Product::assembly);
    } else if (current_ == "--emit-llvm") {
      choose(Product::llvm_text);
    } else if (has_value("--table-symbol")) {
      choose(Product::linked_table);
      options_.table_symbol = value_;
    } else if (has_value("-o")) {
      if (!options_.output.empty()) {
        fail_usage("-o is given twice");
      }
      options_.output = value_;
    } else if (has_value("--target")) {
      options_.targets.push_back(value_);
    } else if (has_value("--header")) {
      add_header();
    } else if (current_ == "-MD") {
      wants_dependencies_ = true;
    } else if (has_value("-MF")) {
      options_.dependency_file = value_;
    } else if (has_value(status_option)) {
      // find_status_file() has read it.
    } else if (current_ == "--no-vectorize") {
      options_.vectorize = false;
    } else if (has_value("--width")) {
      set_width();
    } else if (current_ == "--remarks") {
      options_.remarks = true;
    } else {
      return false;
    }
    return true;
  }

  bool read_build_option() {
    std::vector<std::string> &clang = options_.clang_arguments;
    if (has_value("-D") || has_value("-U") || has_value("-I")) {
      clang.push_back(current_.take_front(2).str() + value_);
    } else if (has_value("-cl-std")) {
      set_language();
    } else if (current_ == "-g" || current_ == "-g0") {
      options_.debug_info = current_ == "-g";
    } else if (current_ == "-cl-opt-disable" || current_ == "-O0") {
      options_.optimize = false;
    } else if (current_ == "-O1" || current_ == "-O2" || current_ == "-O3") {
      options_.optimize = true;
    } else if (current_ == "-cl-no-signed-zeroes") { // So OpenCL spells it for a link.
      clang.emplace_back("-cl-no-signed-zeros");
    } else if (is_one_of(options_for_clang) ||
               (current_.starts_with("-W") && !current_.contains(','))) {
      clang.push_back(current_.str());
    } else {
      return is_one_of(options_without_effect);
    }
    return true;
  }

  void add_header() {
    const auto [name, file] = llvm::StringRef(value_).split('=');
    if (name.empty() || file.empty()) {
      fail_usage("--header takes NAME=FILE, not \"", value_, '"');
    }
    options_.headers.push_back({name.str(), file.str()});
  }

  void set_width() {
    if (!llvm::to_integer(value_, options_.width, 10) || !std::has_single_bit(options_.width) ||
        options_.width > widest_vector) {
      fail_usage("--width takes a power of two up to ", widest_vector, ", not \"", value_, '"');
    }
  }

  void set_language() {
    const std::string version = llvm::StringRef(value_).upper();
    // OpenCL counts a real version that the device lacks as a failed build.
    if (version == "CL2.0") {
      fail_build("OpenCL C 2.0 is not supported; use -cl-std=CL1.2 or -cl-std=CL3.0");
    }
    if (!llvm::is_contained({"CL1.0", "CL1.1", "CL1.2", "CL3.0"}, version)) {
      fail_usage("-cl-std takes CL1.0, CL1.1, CL1.2 or CL3.0, not \"", value_, '"');
    }
    options_.clang_arguments.push_back("-cl-std=" + version);
  }

  void complete() {
    if (options_.inputs.empty()) {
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

  std::span<char *const> rest_;
  llvm::StringRef current_;
  std::string value_;
  llvm::StringRef product_option_;
  bool wants_dependencies_ = false;
  Options options_;
};

} // namespace

Options parse_options(std::span<char *const> arguments) { return OptionReader(arguments).read(); }

const char *find_status_file(std::span<char *const> arguments) {
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    llvm::StringRef argument = arguments[index];
    if (argument.consume_front(status_option)) {
      if (argument.consume_front("=")) {
        return argument.begin();
      }
      if (argument.empty() && index + 1 < arguments.size()) {
        return arguments[index + 1];
      }
    }
  }
  return nullptr;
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

} // namespace cpudev::cc
