#pragma once

#include <cpudev/query.h>

#include <array>
#include <cstddef>
#include <cstring>
#include <optional>
#include <span>
#include <string>

namespace cpudev::info {

/// The bytes that answer a query, or none. It holds a small value itself, and points to anything
/// larger, so making one never allocates.
class Answer {
public:
  /// The query is unsupported.
  Answer() = default;

  template <class T> static Answer holding(const T &value) noexcept {
    static_assert(sizeof value <= sizeof held_);
    Answer answer;
    answer.size_ = sizeof value;
    std::memcpy(answer.held_.data(), &value, sizeof value);
    return answer;
  }

  template <class T> static Answer lending(std::span<const T> values) noexcept {
    Answer answer;
    answer.size_ = values.size_bytes();
    answer.lent_ = reinterpret_cast<const std::byte *>(values.data());
    return answer;
  }

  bool supported() const noexcept { return size_ != unsupported; }

  std::span<const std::byte> bytes() const noexcept {
    return {lent_ != nullptr ? lent_ : held_.data(), size_};
  }

private:
  static constexpr std::size_t unsupported = SIZE_MAX;

  const std::byte *lent_ = nullptr;
  std::size_t size_ = unsupported;
  std::array<std::byte, 24> held_;
};

/// Ties the description of a type to the C++ type that answers are made from, so that a query's
/// declared type always matches its answer.
template <class T> struct Type {
  cpudev_value_type description;

  static Answer one(T value) noexcept { return Answer::holding(value); }
  static Answer one(std::optional<T> value) noexcept { return value ? one(*value) : Answer(); }

  /// `values` must outlive the answer.
  static Answer many(std::span<const T> values) noexcept { return Answer::lending(values); }
  static Answer many(std::nullopt_t) noexcept { return {}; }

  template <std::size_t size> static Answer many(std::array<T, size> &&values) noexcept {
    return Answer::holding(values);
  }
};

/// The text must outlive the answer.
template <> struct Type<char> {
  cpudev_value_type description;

  static Answer one(const char *text) noexcept {
    return text != nullptr ? with_nul(text, std::strlen(text)) : Answer();
  }
  static Answer one(const std::string &text) noexcept { return with_nul(text.data(), text.size()); }
  static Answer one(std::string &&) = delete;
  static Answer one(const std::string *text) noexcept {
    return text != nullptr ? one(*text) : Answer();
  }
  static Answer one(std::nullopt_t) noexcept { return {}; }

private:
  static Answer with_nul(const char *text, std::size_t length) noexcept {
    return Answer::lending(std::span(text, length + 1));
  }
};

/// Leaves a query unsupported where zero, or no text, stands for a fact that the machine hides.
template <class T> std::optional<T> if_known(T number) noexcept {
  return number != 0 ? std::optional(number) : std::nullopt;
}

inline const std::string *if_known(const std::string &text) noexcept {
  return text.empty() ? nullptr : &text;
}

} // namespace cpudev::info
