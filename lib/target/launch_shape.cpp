#include "target/launch_shape.hpp"

#include "support/limits.hpp"
#include "support/parse.hpp"
#include "support/text.hpp"

namespace cpudev::target {
namespace {

template <class Numbers> std::string joined(const Numbers &numbers) {
  std::string text;
  for (const std::uint64_t number : numbers) {
    text += concat(text.empty() ? "" : "x", number);
  }
  return text;
}

/// The numbers of the next field. One that is malformed or above `most` reads as zero.
std::vector<std::uint64_t> take_field(std::string_view &text, std::uint64_t most) {
  parse::take_until(text, '=');
  std::vector<std::uint64_t> numbers;
  for (std::string_view field = parse::take_until(text, ','); !field.empty();) {
    const std::uint64_t number = parse::number(parse::take_until(field, 'x')).value_or(0);
    numbers.push_back(number <= most ? number : 0);
  }
  return numbers;
}

bool describes_a_launch(const LaunchShape &shape) {
  std::uint64_t items = 1;
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    const std::uint32_t size = shape.local_size[axis];
    if ((size != 0) != shape.has_local_size() || (axis >= shape.rank && size > 1) ||
        shape.length[axis] == 0) {
      return false;
    }
    items *= size;
  }
  return shape.rank != 0 && items <= limits::group_size.most;
}

} // namespace

std::string LaunchShape::text() const {
  return concat("rank=", rank, ",local=", joined(local_size), ",length=", joined(length),
                ",many=", int{has_many_groups}, ",offset=", int{has_offset},
                ",local-bytes=", joined(local_bytes),
                image_modes.empty() ? "" : ",images=", joined(image_modes));
}

std::optional<LaunchShape> LaunchShape::parse(std::string_view text) {
  std::string_view rest = text;
  const auto take = [&](std::size_t count, std::uint64_t most) {
    std::vector<std::uint64_t> numbers = take_field(rest, most);
    numbers.resize(count);
    return numbers;
  };
  LaunchShape shape;
  shape.rank = static_cast<std::uint32_t>(take(1, 3)[0]);
  const std::vector<std::uint64_t> sizes = take(3, limits::group_size.most);
  const std::vector<std::uint64_t> lengths = take(3, longest_known_axis);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    shape.local_size[axis] = static_cast<std::uint32_t>(sizes[axis]);
    shape.length[axis] = static_cast<std::uint32_t>(lengths[axis]);
  }
  shape.has_many_groups = take(1, 1)[0] != 0;
  shape.has_offset = take(1, 1)[0] != 0;
  shape.local_bytes = take_field(rest, limits::local_memory.most);
  shape.image_modes = take_field(rest, UINT32_MAX);
  // Whatever was misread above is written back differently.
  return shape.text() == text && describes_a_launch(shape) ? std::optional(shape) : std::nullopt;
}

} // namespace cpudev::target
