#include "program/kernel.hpp"

#include "device/allocation_table.hpp"
#include "program/kernel_forms.hpp"
#include "program/record.hpp"
#include "target/image.hpp"
#include "target/sub_groups.hpp"

#include <bit>

namespace cpudev::program {
namespace {

const char *or_empty(const char *text) { return text != nullptr ? text : ""; }

std::uint32_t read_address_space(const cpudev_parameter &record) {
  constexpr std::array<std::uint32_t, 5> usual{CPUDEV_SPACE_PRIVATE, CPUDEV_SPACE_GLOBAL,
                                               CPUDEV_SPACE_LOCAL, CPUDEV_SPACE_GLOBAL,
                                               CPUDEV_SPACE_PRIVATE};
  const std::uint32_t space = record.address_space != 0 ? record.address_space : usual[record.kind];
  if (space != usual[record.kind] &&
      (record.kind != CPUDEV_PARAMETER_POINTER || space != CPUDEV_SPACE_CONSTANT)) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "address space ", space, " does not go with kind ",
         record.kind);
  }
  return space;
}

std::uint64_t read_element_size(const cpudev_parameter &record) {
  if (record.kind != CPUDEV_PARAMETER_POINTER && record.kind != CPUDEV_PARAMETER_LOCAL) {
    return 0;
  }
  if (record.struct_size >= sizeof record && record.element_size != 0) {
    return record.element_size;
  }
  constexpr std::array<std::uint64_t, 13> scalar_sizes{0, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8, 1};
  // OpenCL C's vectors of three take the room of four, and Rust's arrays do not. Rust's type names
  // are told apart by not ending in '*'.
  const std::string_view type = or_empty(record.type_name);
  const bool is_padded = record.lanes == 3 && (type.empty() || type.ends_with('*'));
  const std::uint32_t lanes = is_padded ? 4 : std::max(record.lanes, 1U);
  return record.scalar < scalar_sizes.size() ? scalar_sizes[record.scalar] * lanes : 0;
}

void check_slot(const cpudev_parameter &record) {
  if (record.size == 0) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "its size is 0");
  }
  if (record.kind == CPUDEV_PARAMETER_POINTER && record.size != sizeof(void *)) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "a pointer has ", sizeof(void *), " bytes, not ", record.size);
  }
  if (record.kind == CPUDEV_PARAMETER_LOCAL && record.size != sizeof(std::uint64_t)) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "the slot of local memory has 8 bytes, not ", record.size);
  }
  if (record.kind == CPUDEV_PARAMETER_IMAGE && record.size != sizeof(target::ImageDescriptor)) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "the slot of an image has ", sizeof(target::ImageDescriptor),
         " bytes, not ", record.size);
  }
  if (record.kind == CPUDEV_PARAMETER_SAMPLER && record.size != sizeof(std::uint64_t)) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "the slot of a sampler has 8 bytes, not ", record.size);
  }
  limits::argument_bytes.check(std::uint64_t{record.offset} + record.size);
}

Parameter read_parameter(const cpudev_parameter &record) {
  // Scalars and qualifiers are only passed on, so values from later versions are accepted.
  if (record.kind > CPUDEV_PARAMETER_SAMPLER) {
    fail(CPUDEV_ERROR_INVALID_ENUMERATION, "kind ", record.kind, " is unknown");
  }
  check_slot(record);
  return {.name = or_empty(record.name),
          .offset = record.offset,
          .size = record.size,
          .is_local = record.kind == CPUDEV_PARAMETER_LOCAL,
          .kind = record.kind,
          .scalar = record.scalar,
          .lanes = std::max(record.lanes, 1U),
          .address_space = read_address_space(record),
          .qualifiers = record.qualifiers,
          .type_name = or_empty(record.type_name),
          .element_size = read_element_size(record)};
}

void read_parameters(const cpudev_kernel_desc &desc, Kernel &kernel) {
  limits::argument_bytes.check(desc.argument_size);
  std::vector<bool> taken;
  for (std::uint32_t index = 0; index < desc.parameter_count; ++index) {
    const cpudev_parameter &record =
        read_record(desc.parameters, index, "parameters", offsetof(cpudev_parameter, element_size));
    try {
      kernel.parameters.push_back(read_parameter(record));
      if (kernel.parameters.back().is_local) {
        kernel.local_slots.push_back(record.offset);
      }
      const std::uint32_t end = record.offset + record.size;
      if (desc.argument_size != 0 && end > desc.argument_size) {
        fail(CPUDEV_ERROR_INVALID_VALUE, "it ends at byte ", end, ", past the argument_size of ",
             desc.argument_size);
      }
      taken.resize(std::max<std::size_t>(taken.size(), end));
      for (std::uint32_t byte = record.offset; byte < end; ++byte) {
        if (taken[byte]) {
          fail(CPUDEV_ERROR_INVALID_VALUE, "it overlaps an earlier one at byte ", byte);
        }
        taken[byte] = true;
      }
    } catch (const Error &error) {
      fail(error.status(), "parameter ", index, " \"", or_empty(record.name), "\": ", error.what());
    }
  }
  kernel.argument_size = std::max(desc.argument_size, static_cast<std::uint32_t>(taken.size()));
}

void find_image_modes(Kernel &kernel) {
  for (const std::uint32_t kind : {CPUDEV_PARAMETER_IMAGE, CPUDEV_PARAMETER_SAMPLER}) {
    const std::uint32_t within =
        kind == CPUDEV_PARAMETER_IMAGE ? offsetof(target::ImageDescriptor, format) : 0;
    for (const Parameter &parameter : kernel.parameters) {
      if (parameter.kind == kind) {
        kernel.image_mode_slots.push_back(parameter.offset + within);
      }
    }
  }
}

std::array<std::uint64_t, 3> read_group_size(const cpudev_kernel_desc &desc) {
  std::array size = std::to_array(desc.required_group_size);
  if (size[0] == 0 && (size[1] != 0 || size[2] != 0)) {
    fail(CPUDEV_ERROR_INVALID_GROUP_SIZE, "its required group size is 0 on axis 0, but not on all");
  }
  if (size[0] != 0) {
    for (std::uint64_t &axis : size) {
      axis = std::max<std::uint64_t>(axis, 1);
      limits::group_size.check(axis);
    }
    limits::group_size.check(size[0] * size[1] * size[2]);
  }
  return size;
}

cpudev_kernel_flags flags_of(const cpudev_kernel_desc &desc) noexcept {
  return desc.struct_size >= offsetof(cpudev_kernel_desc, vector_items) ? desc.flags : 0;
}

void read_sub_group_sizes(const cpudev_kernel_desc &desc, Kernel &kernel) {
  if (desc.struct_size <= offsetof(cpudev_kernel_desc, required_sub_group_size)) {
    return;
  }
  const std::uint32_t size = kernel.sub_group_size = desc.sub_group_size;
  const std::uint32_t required = kernel.required_sub_group_size = desc.required_sub_group_size;
  if (std::popcount(size) > 1 || size > target::largest_sub_group) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "its sub_group_size is ", size,
         "; it must be zero, or a power of two up to ", target::largest_sub_group);
  }
  if (required != 0 && required != size) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "it requires sub-groups of ", required,
         ", but its sub_group_size is ", size);
  }
  if (desc.struct_size > offsetof(cpudev_kernel_desc, required_sub_group_count)) {
    const std::uint64_t count = kernel.required_sub_group_count = desc.required_sub_group_count;
    if (count != 0 && size == 0) {
      fail(CPUDEV_ERROR_INVALID_VALUE,
           "it requires a number of sub-groups, but has no sub_group_size");
    }
    limits::group_size.check(count);
    limits::group_size.check(count * size);
  }
}

/// All but the entry, which may be null.
Kernel read_description(const cpudev_kernel_desc &desc) {
  Kernel kernel;
  static_cast<Form &>(kernel) = read_form(desc);
  kernel.name = or_empty(desc.name);
  try {
    limits::local_memory.check(desc.local_memory_size);
    limits::stack_bytes.check(desc.stack_size);
    limits::item_memory.check(kernel.item_memory_for(1));
    kernel.required_group_size = read_group_size(desc);
    read_sub_group_sizes(desc, kernel);
    read_parameters(desc, kernel);
    find_image_modes(kernel);
  } catch (const Error &error) {
    fail(error.status(), "kernel \"", kernel.name, "\": ", error.what());
  }
  kernel.attributes = or_empty(desc.attributes);
  if (kernel.checks != 0) {
    device::start_checked_mode();
  }
  return kernel;
}

Kernel read_manifest_kernel(const target::ManifestKernel &described) {
  const target::Signature &signature = described.signature;
  std::vector<cpudev_parameter> parameters;
  parameters.reserve(signature.parameters.size());
  for (const target::Parameter &each : signature.parameters) {
    parameters.push_back({sizeof(cpudev_parameter), each.kind, each.offset, each.size, each.scalar,
                          each.lanes, each.address_space, each.qualifiers, each.name.c_str(),
                          each.type_name.c_str(), each.element_size});
  }
  cpudev_kernel_desc desc{};
  desc.struct_size = sizeof desc;
  desc.name = signature.name.c_str();
  desc.parameters = parameters.data();
  desc.parameter_count = static_cast<std::uint32_t>(parameters.size());
  desc.attributes = signature.attributes.c_str();
  desc.argument_size = signature.argument_size;
  std::ranges::copy(signature.required_group_size, desc.required_group_size);
  desc.local_memory_size = described.local_memory_size;
  desc.sub_group_size = signature.sub_group_size;
  desc.required_sub_group_size = signature.required_sub_group_size;
  desc.required_sub_group_count = signature.required_sub_group_count;
  desc.stack_size = described.stack_size;
  desc.item_memory_size = described.item_memory_size;
  desc.flags = signature.checks << target::first_check_flag;
  return read_description(desc);
}

} // namespace

std::uint64_t Kernel::largest_group() const noexcept {
  if (required_group_size[0] != 0) {
    return required_group_size[0] * required_group_size[1] * required_group_size[2];
  }
  if (required_sub_group_count != 0) {
    return required_sub_group_count * sub_group_size;
  }
  std::uint64_t items = limits::group_size.most;
  while (item_memory_for(items) > limits::item_memory.most) {
    items -= target::item_capacity_step;
  }
  return items;
}

Kernel read_kernel(const cpudev_kernel_desc *desc) {
  read_record(desc, 0, "the kernel's description", offsetof(cpudev_kernel_desc, flags));
  constexpr std::uint64_t known_flags =
      CPUDEV_KERNEL_ORDERED_GROUPS | target::all_checks << target::first_check_flag;
  if ((flags_of(*desc) & ~known_flags) != 0) {
    fail(CPUDEV_ERROR_UNSUPPORTED_FEATURE,
         "the kernel's description sets a flag that this version of the library does not know");
  }
  if (desc->entry == nullptr) {
    fail(CPUDEV_ERROR_INVALID_NULL_POINTER, "kernel \"", or_empty(desc->name),
         "\": its entry is NULL");
  }
  return read_description(*desc);
}

Form read_form(const cpudev_kernel_desc &desc) noexcept {
  const std::uint64_t vector_items =
      desc.struct_size >= offsetof(cpudev_kernel_desc, sub_group_size) ? desc.vector_items : 0;
  return {.entry = desc.entry,
          .local_memory_size = desc.local_memory_size,
          .stack_size = desc.stack_size,
          .item_memory_size = desc.item_memory_size,
          .vector_items =
              static_cast<std::uint32_t>(std::min<std::uint64_t>(vector_items, UINT32_MAX)),
          .has_ordered_groups = (flags_of(desc) & CPUDEV_KERNEL_ORDERED_GROUPS) != 0,
          .checks = static_cast<target::Checks>(flags_of(desc) >> target::first_check_flag) &
                    target::all_checks};
}

Ref<Kernel> find_kernel(const Ref<Program> &program, std::string_view name) {
  const auto found = program->kernels.find(name);
  if (found == program->kernels.end()) {
    fail(CPUDEV_ERROR_NOT_FOUND, "the program has no kernel \"", name, "\"; it has ",
         program->kernels.empty() ? "none" : program->kernel_names);
  }
  KernelForms *forms = program->forms ? program->forms->find(name) : nullptr;
  const bool runs_record =
      forms == nullptr ||
      (found->second != nullptr && !program->forms->compiler.manifest().has_fallback_code);
  Kernel kernel =
      runs_record ? read_kernel(found->second) : read_manifest_kernel(forms->described());
  kernel.forms = forms;
  kernel.user = UserData(program->variables.data(), nullptr);
  kernel.program = program;
  return Ref<Kernel>::make(std::move(kernel));
}

} // namespace cpudev::program
