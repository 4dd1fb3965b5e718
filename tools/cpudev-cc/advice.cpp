#include "advice.hpp"

#include "support/text.hpp"

#include <llvm/ADT/STLExtras.h>

namespace cpudev::compiler {
namespace {

using llvm::StringRef;

/// Options of C compilers, and ours for the same. The value of one that ends in `=` carries over.
constexpr std::pair<StringRef, StringRef> equivalents[]{
    {"-ffast-math", "-cl-fast-relaxed-math"},
    {"-Ofast", "-cl-fast-relaxed-math"},
    {"-funsafe-math-optimizations", "-cl-unsafe-math-optimizations"},
    {"-ffinite-math-only", "-cl-finite-math-only"},
    {"-fno-signed-zeros", "-cl-no-signed-zeros"},
    {"-fsingle-precision-constant", "-cl-single-precision-constant"},
    {"-fno-vectorize", "--no-vectorize"},
    {"-fno-tree-vectorize", "--no-vectorize"},
    {"-fsanitize=address", "--check=bounds"},
    {"-mavx2", "--target=x86-64-v3"},
    {"-mavx512f", "--target=x86-64-v4"},
    {"-march=", "--target="},
    {"-mcpu=", "--target="},
    {"-std=", "-cl-std="}};

constexpr StringRef needless_options[]{"-shared", "-fPIC", "-fpic", "-lm", "-pipe"};

std::string replacement_for(StringRef word, llvm::ArrayRef<StringRef> known_names) {
  for (const auto &[theirs, ours] : equivalents) {
    if (theirs.ends_with('=') ? word.starts_with(theirs) : word == theirs) {
      return concat(ours, word.drop_front(theirs.size()));
    }
  }
  const StringRef name = word.split('=').first;
  const auto distance_to = [&](StringRef known) {
    return name.ltrim('-').edit_distance_insensitive(known.ltrim('-'));
  };
  const StringRef nearest = *std::ranges::min_element(known_names, {}, distance_to);
  const bool is_near = nearest != name && distance_to(nearest) <= name.ltrim('-').size() / 3;
  return is_near ? concat(nearest, word.drop_front(name.size())) : "";
}

} // namespace

std::string advice_for(StringRef word, llvm::ArrayRef<StringRef> known_names) {
  if (llvm::is_contained(needless_options, word)) {
    return "leave it out, since no output needs it";
  }
  const std::string replacement = replacement_for(word.take_front(200), known_names);
  return replacement.empty() ? "see cpudev-cc --help" : concat("did you mean ", replacement, '?');
}

} // namespace cpudev::compiler
