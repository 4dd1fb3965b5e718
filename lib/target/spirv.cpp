#include "target/spirv.hpp"

#include "support/error.hpp"
#include "target/spirv_support.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>
#include <set>

namespace cpudev::target {
namespace {

// The numbers are those of Khronos' specification.
constexpr std::uint32_t spirv_magic = 0x07230203;
constexpr std::size_t word_size = sizeof(std::uint32_t);
constexpr std::size_t spirv_header_size = 5 * word_size;
constexpr std::uint32_t largest_id_bound = 4'194'303;

enum class Op : std::uint16_t {
  Name = 5,
  MemoryModel = 14,
  EntryPoint = 15,
  Capability = 17,
  TypeInt = 21,
  TypeFloat = 22,
  SpecConstantTrue = 48,
  SpecConstantFalse = 49,
  SpecConstant = 50,
  Function = 54,
  FunctionEnd = 56,
  FunctionCall = 57,
  Decorate = 71
};

constexpr std::uint32_t shader_capability = 1;
constexpr std::uint32_t physical32_addressing = 1;
constexpr std::uint32_t physical64_addressing = 2;
constexpr std::uint32_t opencl_memory_model = 2;
constexpr std::uint32_t spec_id_decoration = 1;
constexpr std::uint32_t linkage_decoration = 41;
/// Of SPV_INTEL_global_variable_decorations, and of SPV_INTEL_global_variable_host_access.
constexpr std::uint32_t host_access_decorations[]{6147, 6188};

template <class... Parts> [[noreturn]] void refuse_damaged(const Parts &...parts) {
  fail(CPUDEV_ERROR_INVALID_BINARY, "the SPIR-V module is ", parts...);
}

template <class... Parts> [[noreturn]] void refuse_kind(const Parts &...parts) {
  fail(CPUDEV_ERROR_UNSUPPORTED_FORMAT, "the SPIR-V module is ", parts...);
}

std::uint32_t word_at(std::string_view bytes, std::size_t index) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data() + index * word_size, word_size);
  return word;
}

struct SpirvInstruction {
  Op op() const { return static_cast<Op>(word_at(bytes, 0)); }

  std::string_view operands_from(std::size_t index) const {
    if ((index + 1) * word_size >= bytes.size()) {
      refuse_damaged("damaged: the instruction at byte ", offset, " lacks an operand");
    }
    return bytes.substr((index + 1) * word_size);
  }

  std::uint32_t operand(std::size_t index) const { return word_at(operands_from(index), 0); }

  std::string_view text(std::size_t index) const {
    const std::string_view rest = operands_from(index);
    return rest.substr(0, rest.find('\0'));
  }

  std::string_view bytes;
  std::size_t offset;
};

void check_spirv_header(std::string_view module) {
  if (!is_spirv(module)) {
    fail(CPUDEV_ERROR_INVALID_BINARY, module.starts_with("; SPIR-V")
                                          ? "this is SPIR-V as text; assemble it with spirv-as"
                                          : "this is no SPIR-V module: it lacks the magic number");
  }
  if (word_at(module, 0) != spirv_magic) {
    refuse_kind("big-endian, but the device is little-endian");
  }
  if (module.size() < spirv_header_size || module.size() % word_size != 0) {
    refuse_damaged("truncated: it has ", module.size(), " bytes");
  }
  const std::uint32_t major = word_at(module, 1) >> 16;
  const std::uint32_t minor = (word_at(module, 1) >> 8) & 0xff;
  if (major != 1 || minor > newest_spirv_minor) {
    refuse_kind("of version ", major, '.', minor, ", but the device runs 1.0 to 1.",
                newest_spirv_minor);
  }
  if (word_at(module, 3) > largest_id_bound) {
    refuse_damaged("damaged: it claims ", word_at(module, 3), " ids, but the most is ",
                   largest_id_bound);
  }
}

/// Goes on while `visit` returns true.
template <class Visit> void walk_spirv(std::string_view module, Visit visit) {
  check_spirv_header(module);
  for (std::size_t offset = spirv_header_size; offset < module.size();) {
    const std::size_t size = (word_at(module, offset / word_size) >> 16) * word_size;
    if (size == 0) {
      refuse_damaged("damaged: the instruction at byte ", offset, " has no length");
    }
    if (size > module.size() - offset) {
      refuse_damaged("truncated: it ends inside the instruction at byte ", offset);
    }
    if (!visit(SpirvInstruction{module.substr(offset, size), offset})) {
      return;
    }
    offset += size;
  }
}

template <class Visit> void walk_declarations(std::string_view module, Visit visit) {
  walk_spirv(module, [&](const SpirvInstruction &instruction) {
    visit(instruction);
    return instruction.op() != Op::Function;
  });
}

void check_memory_model(const SpirvInstruction &model) {
  if (model.operand(0) == physical32_addressing) {
    refuse_kind("for 32-bit addresses; compile it for spir64");
  }
  if (model.operand(0) != physical64_addressing || model.operand(1) != opencl_memory_model) {
    refuse_kind("not for OpenCL: its memory model must be Physical64 OpenCL");
  }
}

} // namespace

bool is_spirv(std::string_view bytes) noexcept {
  return bytes.size() >= word_size &&
         (word_at(bytes, 0) == spirv_magic || word_at(bytes, 0) == __builtin_bswap32(spirv_magic));
}

void check_spirv(std::string_view module) {
  bool has_memory_model = false;
  bool is_in_function = false;
  std::set<std::uint32_t> needed;
  std::set<std::uint32_t> functions;
  walk_spirv(module, [&](const SpirvInstruction &instruction) {
    const Op op = instruction.op();
    if (op == Op::Capability && instruction.operand(0) == shader_capability) {
      refuse_kind("a shader for Vulkan or OpenGL, but the device runs OpenCL's kernels");
    } else if (op == Op::MemoryModel) {
      check_memory_model(instruction);
      has_memory_model = true;
    } else if (op == Op::EntryPoint && instruction.text(2).empty()) {
      refuse_damaged("damaged: the kernel at byte ", instruction.offset, " has no name");
    } else if (op == Op::EntryPoint || op == Op::FunctionCall) {
      needed.insert(instruction.operand(op == Op::EntryPoint ? 1 : 2));
    } else if (op == Op::Function) {
      functions.insert(instruction.operand(1));
    }
    is_in_function = op == Op::Function || (is_in_function && op != Op::FunctionEnd);
    return true;
  });
  if (!has_memory_model) {
    refuse_damaged("truncated or damaged: it has no memory model");
  }
  if (is_in_function) {
    refuse_damaged("truncated: it ends inside a function");
  }
  for (const std::uint32_t id : needed) {
    if (!functions.contains(id)) {
      refuse_damaged("truncated or damaged: it lacks the function %", id);
    }
  }
}

std::vector<SpecConstant> find_spec_constants(std::string_view module) {
  using enum SpecConstant::Kind;
  std::map<std::uint32_t, std::uint32_t> spec_ids;
  std::map<std::uint32_t, std::pair<SpecConstant::Kind, std::uint32_t>> types;
  std::vector<SpecConstant> constants;
  walk_declarations(module, [&](const SpirvInstruction &instruction) {
    const Op op = instruction.op();
    if (op == Op::Decorate && instruction.operand(1) == spec_id_decoration) {
      spec_ids[instruction.operand(0)] = instruction.operand(2);
    } else if (op == Op::TypeInt || op == Op::TypeFloat) {
      types[instruction.operand(0)] = {op == Op::TypeInt ? integer : real,
                                       instruction.operand(1) / 8};
    } else if (op >= Op::SpecConstantTrue && op <= Op::SpecConstant &&
               spec_ids.contains(instruction.operand(1))) {
      const auto [kind, size] =
          op == Op::SpecConstant ? types[instruction.operand(0)] : std::pair(boolean, 1U);
      if (op == Op::SpecConstant && (size == 0 || instruction.operands_from(2).size() < size)) {
        refuse_damaged("damaged: the constant at byte ", instruction.offset, " is no number");
      }
      constants.push_back({spec_ids[instruction.operand(1)], kind, size, instruction.offset});
    }
  });
  return constants;
}

void set_spec_constant(std::span<char> module, std::uint32_t id, std::string_view value) {
  std::vector<SpecConstant> constants = find_spec_constants({module.data(), module.size()});
  std::erase_if(constants, [&](const SpecConstant &any) { return any.id != id; });
  if (constants.empty()) {
    fail(CPUDEV_ERROR_NOT_FOUND, "the SPIR-V module has no specialization constant ", id);
  }
  for (const SpecConstant &constant : constants) {
    if (constant.size != value.size()) {
      fail(CPUDEV_ERROR_INVALID_SIZE, "the specialization constant ", id, " has ", constant.size,
           " bytes, but the value has ", value.size());
    }
  }
  for (const SpecConstant &constant : constants) {
    char *instruction = module.data() + constant.offset;
    if (constant.kind == SpecConstant::Kind::boolean) {
      const Op op = value[0] != 0 ? Op::SpecConstantTrue : Op::SpecConstantFalse;
      std::memcpy(instruction, &op, sizeof op);
    } else {
      // The rest of a narrow number's word is zero already, as a kernel's integers have no sign.
      std::memmove(instruction + 3 * word_size, value.data(), value.size());
    }
  }
}

std::vector<HostAccess> find_host_accesses(std::string_view module) {
  std::map<std::uint32_t, std::string_view> names;
  std::vector<std::pair<std::uint32_t, std::string_view>> decorated;
  walk_declarations(module, [&](const SpirvInstruction &instruction) {
    if (instruction.op() == Op::Name) {
      names.try_emplace(instruction.operand(0), instruction.text(1));
    } else if (instruction.op() != Op::Decorate) {
      return;
    } else if (instruction.operand(1) == linkage_decoration) {
      names[instruction.operand(0)] = instruction.text(2);
    } else if (std::ranges::count(host_access_decorations, instruction.operand(1)) != 0) {
      decorated.emplace_back(instruction.operand(0), instruction.text(3));
    }
  });
  std::vector<HostAccess> accesses;
  accesses.reserve(decorated.size());
  for (const auto &[id, name] : decorated) {
    accesses.push_back({names[id], name});
  }
  return accesses;
}

} // namespace cpudev::target
