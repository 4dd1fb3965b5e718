// One list of rows gives both LLVM's option table and the help. Each word is offered first to the
// parser of build options, which the runtime shares, and then to that table.
#include "options.hpp"

#include "advice.hpp"
#include "common/failure.hpp"
#include "common/files.hpp"
#include "os/file_system.hpp"
#include "os/process.hpp"
#include "support/limits.hpp"
#include "support/parse.hpp"
#include "support/settings.hpp"
#include "target/build_option_names.hpp"
#include "target/spirv_translator.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Option/Arg.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Option/OptTable.h>
#include <llvm/Option/Option.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace cpudev::compiler {
namespace {

using llvm::StringLiteral;
using llvm::StringRef;
using llvm::opt::Option;

/// What the options have said so far.
struct Reader {
  Options &options;
  /// The option being read: its word as typed, and its value.
  StringRef word{};
  std::string value{};
  /// The word that chose the product, if any has.
  StringRef product_word{};
  bool wants_dependencies = false;
};

template <Product product> void choose(Reader &reader) {
  if (!reader.product_word.empty() && reader.options.product != product) {
    fail_usage(reader.product_word, " and ", reader.word, " ask for different outputs");
  }
  reader.product_word = reader.word;
  reader.options.product = product;
}

void set_once(std::string_view name, std::string &setting, const std::string &value) {
  if (!setting.empty()) {
    fail_usage(name, " is given twice");
  }
  setting = value;
}

bool is_identifier(StringRef name) {
  return !llvm::isDigit(name.front()) && llvm::all_of(name, [](char letter) {
    return llvm::isAlnum(letter) || letter == '_' || !llvm::isASCII(letter);
  });
}

void set_table_symbol(Reader &reader) {
  choose<Product::linked_table>(reader);
  reader.options.table_symbol = reader.value;
}

void add_header(Reader &reader) {
  const auto [name, file] = StringRef(reader.value).split('=');
  if (name.empty() || file.empty()) {
    fail_usage("--header takes NAME=FILE, not \"", reader.value, '"');
  }
  reader.options.headers.push_back({name.str(), file.str()});
}

void add_spec_constant(Reader &reader) {
  const auto [id_text, value] = StringRef(reader.value).split('=');
  const std::optional<std::uint64_t> id = parse::number(id_text);
  if (!id || *id > UINT32_MAX || value.empty()) {
    fail_usage("--spec-constant takes ID=VALUE, not \"", reader.value, '"');
  }
  reader.options.spec_constants.push_back({static_cast<std::uint32_t>(*id), value.trim().str()});
}

void set_launch_shape(Reader &reader) {
  reader.options.build.launch_shape = target::LaunchShape::parse(reader.value);
  if (!reader.options.build.launch_shape) {
    fail_usage('"', reader.value, "\" is not the shape of a launch");
  }
}

void set_jobs(Reader &reader) {
  const std::uint64_t jobs = parse::number(reader.value).value_or(0);
  if (jobs == 0 || jobs > limits::threads.most) {
    fail_usage("--jobs takes a number from 1 to ", limits::threads.most, ", not \"", reader.value,
               '"');
  }
  reader.options.jobs = static_cast<unsigned>(jobs);
}

struct OptionRow {
  /// Empty in a heading of the help.
  StringLiteral name = "";
  /// What the help calls the option's value. Empty for a flag.
  StringRef value{};
  /// The text before the value when the two are one word.
  StringLiteral joined = "";
  /// Empty if the option shares the next row's line.
  StringRef help{};
  /// Null for a build option, which is here only for the help.
  void (*apply)(Reader &) = nullptr;
};

constexpr OptionRow option_rows[]{
    {.help = "Output:"},
    {"-o", "FILE", "-o", "Write FILE; with several targets, k.so becomes k.TARGET.so",
     [](Reader &r) { set_once("-o", r.options.output, r.value); }},
    {"--target", "TARGET",
     "--target=", "Such as x86-64-v3 or aarch64; repeatable; by default native",
     [](Reader &r) { r.options.targets.push_back(r.value); }},
    {.name = "-c", .apply = choose<Product::object>},
    {.name = "-create-library", .help = "Make one object, which suits every target"},
    {"--table-symbol", "NAME", "--table-symbol=",
     "Make an ELF object to link in, whose list of variants is NAME_variants", set_table_symbol},
    {"--emit-header", "FILE", "--emit-header=", "Write a C and C++ function to launch each kernel",
     [](Reader &r) { set_once("--emit-header", r.options.launcher_header, r.value); }},
    {.name = "-E",
     .help = "Show the preprocessed source",
     .apply = choose<Product::preprocessed_source>},
    {.name = "-fsyntax-only",
     .help = "Check the source, and make nothing",
     .apply = choose<Product::nothing>},
    {.name = "-S", .apply = choose<Product::assembly>},
    {.name = "--emit-llvm",
     .help = "Show the final code as assembly, or as LLVM's IR",
     .apply = choose<Product::llvm_text>},
    {.name = "--manifest",
     .help = "Check the program, and leave its kernels for libcpudev to compile",
     .apply = choose<Product::manifest>},
    {.name = "--fallback",
     .help = "The same, with unoptimised code for hosts with no compiler",
     .apply = choose<Product::fallback_library>},
    {.name = "--embed-bitcode",
     .help = "Let libcpudev specialize the library's kernels for their launches",
     .apply = [](Reader &r) { r.options.embeds_bitcode = true; }},
    {"--kernel", "NAME", "--kernel=", "Compile only this kernel; repeatable",
     [](Reader &r) { r.options.kernels.push_back(r.value); }},
    {.name = "-MD", .apply = [](Reader &r) { r.wants_dependencies = true; }},
    {"-MF", "FILE", "-MF", "List the files read, for Make, in OUTPUT.d or in FILE",
     [](Reader &r) { r.options.dependency_file = r.value; }},
    {"--status-file", "FILE",
     "--status-file=", "Last of all, write the exit status to FILE, as one digit",
     [](Reader &r) { r.options.status_file = r.value; }},

    {.help = "Source:"},
    {.name = "-cl-std=VERSION", .help = "CL1.0 to CL3.0 (default: CL1.2), CLC++1.0 or CLC++2021"},
    {.name = "-D", .value = "NAME[=VALUE]", .help = "Define a macro"},
    {.name = "-U", .value = "NAME", .help = "Undefine a macro"},
    {.name = "-I", .value = "FOLDER", .help = "Search FOLDER for headers"},
    {"--header", "NAME=FILE", "--header=", "Let #include \"NAME\" read FILE", add_header},
    {"--bundle", "FILE", "--bundle=", "Take many headers and objects from one file",
     [](Reader &r) { set_once("--bundle", r.options.bundle, r.value); }},
    {"--options", "FILE", "--options=", "Read a string of build options from FILE",
     [](Reader &r) { r.options.build.take_text(read_input(r.value).bytes); }},
    {.name = "-w, -Werror, -W...", .help = "Clang's options for warnings"},

    {.help = "SPIR-V:"},
    {"--spec-constant", "ID=VALUE", "--spec-constant=", "Set a specialization constant; repeatable",
     add_spec_constant},
    {"--translator", "PROGRAM", "--translator=", "Run this in place of llvm-spirv-19",
     [](Reader &r) { r.options.spirv_translator = r.value; }},

    {.help = "Code:"},
    {.name = "-g", .help = "Add debug information"},
    {.name = "--check[=LIST]",
     .help = "Add checks: bounds, races, barriers, uninit; by default all"},
    {"--source-path", "PATH", "--source-path=", "Name standard input PATH in debug information",
     [](Reader &r) {
       r.options.build.clang_arguments.push_back(
           concat("-fdebug-prefix-map=", Input{"-", ""}.name(), '=', r.value));
     }},
    {.name = "-cl-opt-disable", .help = "Do not optimise"},
    {.name = "-cl-...", .help = "OpenCL's other options, such as -cl-fast-relaxed-math"},
    {.name = "--no-vectorize", .help = "Run one work-item at a time"},
    {.name = "--width",
     .value = "N",
     .help = "Run N work-items at a time: a power of two up to 64"},
    {.name = "--sub-group-size",
     .value = "N",
     .help = "4, 8, 16 (the default), 32 or 64, for kernels that require none"},
    {.name = "--layout",
     .value = "KIND[:AXIS]",
     .help = "In specialized forms: rows, flat, joined or fused"},
    {.name = "--remarks", .help = "Say how wide each kernel runs, or why it is scalar"},
    {"--launch-shape", "SHAPE", "--launch-shape=", "Serve only such launches; for libcpudev's use",
     set_launch_shape},

    {.help = "Passes, reported on standard error:"},
    {"--print-before", "PASS",
     "--print-before=", "Print the IR before PASS, or \"all\"; repeatable",
     [](Reader &r) { r.options.debug.print_before.push_back(r.value); }},
    {"--print-after", "PASS", "--print-after=", "Print the IR after PASS, or \"all\"; repeatable",
     [](Reader &r) { r.options.debug.print_after.push_back(r.value); }},
    {.name = "--time-passes",
     .help = "Print the time that each pass takes",
     .apply = [](Reader &r) { r.options.debug.time_passes = true; }},

    {.help = "Other:"},
    {"--jobs", "N", "--jobs=", "Compile on at most N threads; by default one for each CPU",
     set_jobs},
    {.name = "-h", .apply = [](Reader &r) { r.options.action = Action::show_help; }},
    {.name = "--help",
     .help = "Show this text",
     .apply = [](Reader &r) { r.options.action = Action::show_help; }},
    {.name = "--version",
     .help = "Show the version",
     .apply = [](Reader &r) { r.options.action = Action::show_version; }},
};

/// The entries of LLVM's table: one for each way to spell an option.
std::vector<llvm::opt::OptTable::Info> table_entries() {
  static constexpr StringLiteral one_dash[]{"-"};
  static constexpr StringLiteral two_dashes[]{"--"};
  std::vector<llvm::opt::OptTable::Info> entries;
  const auto add = [&](StringLiteral spelling, Option::OptionClass kind) {
    entries.push_back({spelling.starts_with("--") ? two_dashes : one_dash,
                       spelling,
                       nullptr,
                       {},
                       nullptr,
                       0,
                       static_cast<unsigned char>(kind),
                       0,
                       0,
                       llvm::opt::DefaultVis,
                       0,
                       0,
                       nullptr,
                       nullptr});
  };
  add("-input", Option::InputClass);
  add("-unknown", Option::UnknownClass);
  add("--", Option::RemainingArgsClass);
  for (const OptionRow &row : option_rows) {
    if (row.apply != nullptr && row.value.empty()) {
      add(row.name, Option::FlagClass);
    } else if (row.apply != nullptr) {
      add(row.name, Option::SeparateClass);
      add(row.joined, Option::JoinedClass);
    }
  }
  // LLVM wants the entries after the first two sorted by name, without case. A name follows the
  // longer ones that start with it, a joined form follows its twin, and ids are positions from 1.
  std::ranges::sort(entries.begin() + 2, entries.end(), {}, [](const auto &entry) {
    return std::pair(entry.getName().lower() + '~', entry.Kind == Option::JoinedClass);
  });
  for (unsigned id = 0; auto &entry : entries) {
    entry.ID = ++id;
  }
  return entries;
}

struct OptionTable : llvm::opt::GenericOptTable {
  explicit OptionTable(llvm::ArrayRef<Info> entries) : GenericOptTable(entries) {}
};

std::vector<StringRef> option_names() {
  std::vector<StringRef> names;
  for (const OptionRow &row : option_rows) {
    if (row.apply != nullptr) {
      names.push_back(row.name);
    }
  }
  llvm::append_range(names, target::build_option_names());
  return names;
}

/// `parsed` is null if the option is the last word and lacks its value.
void apply_option(Reader &reader, const llvm::opt::Arg *parsed) {
  if (parsed == nullptr) {
    fail_usage(reader.word, " needs a value");
  }
  const Option::OptionClass kind = parsed->getOption().getKind();
  const auto &values = parsed->getValues();
  if (kind == Option::InputClass || kind == Option::RemainingArgsClass) {
    reader.options.inputs.insert(reader.options.inputs.end(), values.begin(), values.end());
    return;
  }
  if (kind == Option::UnknownClass) {
    fail_usage("unknown option \"", reader.word, "\"; ", advice_for(reader.word, option_names()));
  }
  const OptionRow &row = *std::ranges::find_if(option_rows, [&](const OptionRow &each) {
    return parsed->getSpelling() == each.name || parsed->getSpelling() == each.joined;
  });
  reader.value = values.empty() ? "" : values.front();
  if (kind != Option::FlagClass && reader.value.empty()) {
    fail_usage(row.name, " needs a value");
  }
  row.apply(reader);
}

/// Checks the options against each other, and fills in defaults.
void complete(Options &options, bool wants_dependencies) {
  if (options.inputs.empty() && options.bundle.empty()) {
    fail_usage("no input; see cpudev-cc --help");
  }
  const bool has_header = !options.launcher_header.empty();
  if (has_header && options.product == Product::preprocessed_source) {
    fail_usage("-E and --emit-header ask for different outputs");
  }
  if (has_header && !options.table_symbol.empty() && !is_identifier(options.table_symbol)) {
    fail_usage("--emit-header cannot declare the table \"", options.table_symbol,
               "\", whose name is not an identifier in C");
  }
  if (has_header && options.output.empty() && options.product == Product::kernel_library) {
    options.product = Product::nothing;
  }
  if (options.output.empty() && options.product != Product::nothing) {
    if (options.product != Product::assembly && options.product != Product::llvm_text &&
        options.product != Product::preprocessed_source) {
      fail_usage("no output; name it with -o");
    }
    options.output.push_back('-');
  }
  if (options.targets.size() > 1 && options.output == "-" && options.product != Product::object &&
      options.product != Product::linked_table) {
    fail_usage("standard output takes only one target");
  }
  // The library asks for a status file. A program that it builds may well have no kernel.
  options.warns_of_no_kernel = options.status_file.empty();
  if (options.embeds_bitcode && options.product != Product::kernel_library &&
      options.product != Product::manifest && options.product != Product::fallback_library) {
    fail_usage("--embed-bitcode is only for a kernel library");
  }
  if (wants_dependencies && options.dependency_file.empty()) {
    if (options.output == "-" || options.output.empty()) {
      fail_usage("-MD needs -MF when the output is standard output, or there is none");
    }
    options.dependency_file = options.output + ".d";
  }
  if (options.spirv_translator.empty()) {
    options.spirv_translator = target::find_spirv_translator(
        SettingReader(os::environment_variable), os::real_path("/proc/self/exe"));
  }
  if (options.targets.empty()) {
    options.targets.emplace_back("native");
  }
}

} // namespace

void parse_options(std::span<char *const> arguments, Options &options) {
  const auto entries = table_entries();
  const OptionTable table(entries);
  const llvm::opt::InputArgList list(arguments.data(), arguments.data() + arguments.size());
  const std::vector<std::string> words(arguments.begin(), arguments.end());
  Reader reader{options};
  std::optional<std::string> first_fault;
  try {
    options.build.sub_group_size =
        target::read_sub_group_setting(SettingReader(os::environment_variable));
  } catch (const Error &fault) {
    first_fault = fault.what();
  }
  // Each parser advances `rest` before anything throws.
  for (target::Words rest = words; !rest.empty();) {
    reader.word = rest.front();
    try {
      if (!options.build.take(rest)) {
        auto index = static_cast<unsigned>(words.size() - rest.size());
        const std::unique_ptr<llvm::opt::Arg> parsed = table.ParseOneArg(list, index);
        rest = target::Words(words).subspan(std::min<std::size_t>(index, words.size()));
        apply_option(reader, parsed.get());
      } else if (reader.word == "-create-library") {
        choose<Product::object>(reader);
      }
    } catch (const std::runtime_error &fault) {
      first_fault = first_fault.value_or(fault.what());
    }
  }
  if (first_fault) {
    fail_usage(*first_fault);
  }
  if (options.action == Action::build) {
    complete(options, reader.wants_dependencies);
  }
}

std::string help_text() {
  std::string text = R"(Usage: cpudev-cc [OPTION]... INPUT... -o OUTPUT
Compiles OpenCL C or SPIR-V to a kernel library for libcpudev.

An input is a source, a SPIR-V module, or an object made with -c. "-" is standard
input or output.
)";
  std::string usage;
  for (const OptionRow &row : option_rows) {
    usage += concat(usage.empty() ? "" : ", ", row.name, row.value.empty() ? "" : " ", row.value);
    if (row.name.empty()) {
      text += concat('\n', row.help, '\n');
    } else if (!row.help.empty()) {
      text += llvm::formatv("  {0,-20} {1}\n", usage, row.help).str();
      usage.clear();
    }
  }
  return text + "\nExit status: 0 if built, 1 if the build failed, 2 for an invalid option.\n";
}

} // namespace cpudev::compiler
