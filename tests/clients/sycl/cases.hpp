// What the SYCL test programs share. Each runs the cases that its arguments name, or else all.
#pragma once

#include <sycl/sycl.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <iostream>
#include <numeric>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

template <class T> using Shared = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>>;

template <class T> Shared<T> shared(sycl::queue &queue, size_t count, T value = {}) {
  return Shared<T>(count, value, typename Shared<T>::allocator_type(queue));
}

/// Whole numbers from 0 to `most`, so that sums are exact in any order. They depend on the seed
/// alone.
template <class T>
Shared<T> random_numbers(sycl::queue &queue, size_t count, unsigned most, unsigned seed = 1) {
  Shared<T> numbers = shared<T>(queue, count);
  std::mt19937 generator(seed);
  for (T &number : numbers) {
    number = static_cast<T>(generator() % (most + 1));
  }
  return numbers;
}

template <class... Parts> [[noreturn]] void fail(int line, const Parts &...parts) {
  std::ostringstream text;
  text.precision(17);
  ((text << "line " << line << ": ") << ... << parts);
  throw std::runtime_error(text.str());
}

#define EXPECT(...) ((__VA_ARGS__) ? void() : fail(__LINE__, #__VA_ARGS__))

template <class Found, class Wanted>
void expect_equal(const Found &found, const Wanted &wanted, int line = __builtin_LINE()) {
  if (!(found == wanted)) {
    fail(line, "found ", found, ", not ", wanted);
  }
}

/// The tolerance is relative for values above 1, and absolute below.
inline void expect_near(std::complex<double> found, std::complex<double> wanted, double tolerance,
                        const std::string &what, int line = __builtin_LINE()) {
  if (!(std::abs(found - wanted) <= tolerance * std::max(1.0, std::abs(wanted)))) {
    fail(line, what, " is ", found, ", not ", wanted);
  }
}

struct Case {
  std::string name;
  void (*run)(sycl::queue &);
};

#define CASE(function)                                                                             \
  Case { #function, function }

inline int run_cases(const std::vector<Case> &cases, int argc, char **argv) {
  std::vector<std::string> names(argv + 1, argv + argc);
  if (names.empty()) {
    for (const Case &known : cases) {
      names.push_back(known.name);
    }
  }
  sycl::queue queue(sycl::cpu_selector_v, [](const sycl::exception_list &errors) {
    for (const std::exception_ptr &error : errors) {
      std::rethrow_exception(error);
    }
  });
  int status = 0;
  for (const std::string &name : names) {
    std::cout << name << ": " << std::flush;
    try {
      const auto found = std::find_if(cases.begin(), cases.end(),
                                      [&](const Case &known) { return known.name == name; });
      if (found == cases.end()) {
        throw std::invalid_argument("there is no such case");
      }
      found->run(queue);
      queue.wait_and_throw();
      std::cout << "passed" << std::endl;
    } catch (const std::exception &error) {
      std::cout << "FAILED: " << error.what() << std::endl;
      status = 1;
    }
  }
  return status;
}
