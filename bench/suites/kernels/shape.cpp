#include "suites/kernels/shape.hpp"

#include "harness/measure.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <regex>
#include <utility>

namespace {

using std::to_string;

// Pairs of a work-item function and its new value, an expression in `axis`.
using Redefinitions = std::vector<std::pair<std::string, std::string>>;

std::string prelude(const Redefinitions &redefinitions) {
  std::string functions, macros;
  for (const auto &[name, value] : redefinitions) {
    functions.append("static inline size_t shaped_").append(name);
    functions.append("(uint axis) { return ").append(value).append("; }\n");
    macros.append("#define ").append(name).append(" shaped_").append(name).append("\n");
  }
  return functions + macros;
}

// An expression that numbers the axes from `first` on in one sequence, lowest axis fastest.
std::string linear_id(const std::string &function, const Sizes &shape, size_t first) {
  std::string sum = "(" + function + "(" + to_string(first) + ")";
  size_t stride = 1;
  for (size_t axis = first + 1; axis < shape.size(); ++axis) {
    stride *= shape[axis - 1];
    sum += " + " + to_string(stride) + " * " + function + "(" + to_string(axis) + ")";
  }
  return sum + ")";
}

// Spreads the kernel's last axis over the shape's further axes. A group keeps consecutive ids, and
// the groups follow each other along the shape's last axis.
void raise_rank(Launch &launch, const Sizes &shape) {
  Sizes &global = launch.range.global;
  const size_t folded = global.size() - 1, last = shape.size() - 1;
  const size_t items = count_items({shape.begin() + static_cast<ptrdiff_t>(folded), shape.end()});
  const size_t groups = global[folded] / items;
  global.resize(shape.size());
  for (size_t axis = folded; axis <= last; ++axis) {
    global[axis] = shape[axis] * (axis == last ? groups : 1);
  }

  const auto redefine = [&](const std::string &name, const std::string &value) {
    return std::pair(name,
                     "axis == " + to_string(folded) + " ? " + value + " : " + name + "(axis)");
  };
  const auto scaled = [&](const std::string &name) {
    return to_string(items / shape[last]) + " * " + name + "(" + to_string(last) + ")";
  };
  launch.source.insert(
      0, prelude({redefine("get_global_id", linear_id("get_global_id", shape, folded)),
                  redefine("get_local_id", linear_id("get_local_id", shape, folded)),
                  redefine("get_global_size", scaled("get_global_size")),
                  redefine("get_local_size", scaled("get_local_size")),
                  redefine("get_group_id", "get_group_id(" + to_string(last) + ")")}));
}

// Sets TILE so that a tile has as many work-items as the shape, and numbers them row by row.
Launch retile(Launch launch, Sizes shape) {
  const auto side = static_cast<size_t>(std::lround(std::sqrt(count_items(shape))));
  if (shape.empty() || side * side != count_items(shape)) {
    bench_fail("this kernel needs a square number of work-items in a group");
  }
  const std::string tile = to_string(side), id = linear_id("get_local_id", shape, 0);
  launch.source =
      prelude(
          {{"get_local_id", "axis == 0 ? " + id + " % " + tile + " : " + id + " / " + tile},
           {"get_global_id", "get_group_id(axis) * " + tile + " + shaped_get_local_id(axis)"}}) +
      std::regex_replace(launch.source, std::regex("#define TILE \\d+"), "#define TILE " + tile);

  const Sizes covered = round_up({launch.range.global, {side, side}}).global;
  shape.resize(std::max(shape.size(), covered.size()), 1);
  launch.range = {shape, shape};
  for (size_t axis = 0; axis < covered.size(); ++axis) {
    launch.range.global[axis] *= covered[axis] / side;
  }
  return launch;
}

void add_bounds_check(std::string &source, size_t axis, size_t size) {
  source.insert(source.find('{', source.find("__kernel")) + 1,
                " if (get_global_id(" + to_string(axis) + ") >= " + to_string(size) + ") return;");
}

} // namespace

Sizes parse_shape(std::string_view text) {
  std::match_results<std::string_view::const_iterator> match;
  const std::regex form(R"(NULL|([1-9]\d{0,5})(?:x([1-9]\d{0,5}))?(?:x([1-9]\d{0,5}))?)");
  if (!std::regex_match(text.begin(), text.end(), match, form)) {
    bench_fail("'%s' is not a local size, such as 64, 4x4x4 or NULL", std::string(text).c_str());
  }
  Sizes shape;
  for (size_t axis = 1; axis < match.size() && match[axis].matched; ++axis) {
    shape.push_back(std::stoul(match[axis]));
  }
  return shape;
}

size_t count_items(const Sizes &shape) {
  return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies());
}

Range round_up(Range range) {
  for (size_t axis = 0; axis < range.group.size(); ++axis) {
    const size_t group = range.group[axis];
    range.global[axis] = (range.global[axis] + group - 1) / group * group;
  }
  return range;
}

Launch reshape(Launch standard, Assumes assumes, const Sizes &shape) {
  if (assumes == Assumes::square_tiles) {
    return retile(std::move(standard), shape);
  }
  const Sizes exact = standard.range.global;
  if (shape.empty()) {
    return {std::move(standard.source), {exact}};
  }

  // The group as the kernel sees it.
  Sizes group(exact.size(), 1);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    group[std::min(axis, group.size() - 1)] *= shape[axis];
  }
  Launch launch = {std::move(standard.source), round_up({exact, group})};
  for (size_t axis = 0; axis < exact.size(); ++axis) {
    if (assumes == Assumes::exact_range && launch.range.global[axis] != exact[axis]) {
      add_bounds_check(launch.source, axis, exact[axis]);
    }
  }
  if (shape.size() > exact.size()) {
    raise_rank(launch, shape);
    launch.range.group = shape;
  }
  return launch;
}
