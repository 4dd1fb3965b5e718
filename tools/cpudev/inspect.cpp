// cpudev inspect
#include "command.hpp"
#include "format.hpp"
#include "json.hpp"
#include "library_file.hpp"
#include "output.hpp"

#include <memory>

namespace cli {
namespace {

struct InspectOptions {
  std::vector<std::string> files;
  bool json = false;
};

std::string needs_of(const cpudev_kernel_desc &kernel) {
  const auto bytes = [](std::uint64_t size, const char *of_what) {
    return size == 0 ? "" : fmt::format("{} of {}", format_bytes(size), of_what);
  };
  const auto side = [&](int axis) {
    return std::max<std::uint64_t>(kernel.required_group_size[axis], 1);
  };
  return join(
      {kernel.required_group_size[0] == 0
           ? ""
           : fmt::format("groups of {}x{}x{}", side(0), side(1), side(2)),
       kernel.sub_group_size == 0 ? "" : fmt::format("sub-groups of {}", kernel.sub_group_size),
       bytes(kernel.local_memory_size, "local memory"),
       bytes(kernel.item_memory_size, "memory for each work-item"),
       bytes(kernel.stack_size, "stack")});
}

void show(const LibraryFile &library) {
  constexpr std::size_t label_width = 11;
  print("{}\n", styled(Style::strong, printable(library.path)));
  print_row("Target", label_width, library.target);
  print_row("Runs here", label_width, library.obstacle.empty() ? "yes" : "no: " + library.obstacle);
  print_row("Format", label_width, std::to_string(library.format_version));
  print_row("Libraries", label_width,
            library.libraries.empty() ? "none" : printable(join(library.libraries)));
  print_row("Kernels", label_width, std::to_string(library.kernels.size()));
  for (const KernelRecord &kernel : library.kernels) {
    print("  {}\n", printable(kernel.signature()));
    if (const std::string needs = needs_of(kernel.fields); !needs.empty()) {
      print("    {}\n", styled(Style::faint, "needs " + needs));
    }
  }
}

void run(const InspectOptions &options) {
  const std::vector<LibraryFile> libraries(options.files.begin(), options.files.end());
  if (options.json) {
    print_json(libraries);
    return;
  }
  for (const LibraryFile &library : libraries) {
    write(&library == libraries.data() ? "" : "\n");
    show(library);
  }
}

} // namespace

Command inspect_command() {
  const auto options = std::make_shared<InspectOptions>();
  return {"inspect",
          "List a kernel library's target, kernels and needs, without running it",
          {{"FILE", "A kernel library, or each of its variants", &options->files},
           {"-j,--json", "Print JSON", &options->json}},
          [options] { run(*options); }};
}

} // namespace cli
