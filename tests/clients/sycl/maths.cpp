// Arithmetic in kernels, which must agree with the same expressions on the host.
#include "cases.hpp"

#include <array>
#include <cstring>
#include <sycl/ext/oneapi/bfloat16.hpp>

namespace {

template <class T> std::complex<double> widened(T value) { return static_cast<double>(value); }
template <class T> std::complex<double> widened(std::complex<T> value) { return value; }

/// Compares each element of the array that `function` returns, for arguments between 0.1 and 0.9.
template <class T, class Function>
void compare(sycl::queue &queue, double tolerance, Function function, int line = __builtin_LINE()) {
  constexpr size_t count = 101;
  auto arguments = shared<T>(queue, count);
  for (size_t i = 0; i < count; ++i) {
    arguments[i] = static_cast<T>(0.1F + 0.008F * float(i));
  }
  auto results = shared<decltype(function(T(), T()))>(queue, count);
  queue
      .parallel_for(count, [=, in = arguments.data(), out = results.data()](
                               sycl::id<1> i) { out[i] = function(in[i], in[i * 7 % count]); })
      .wait();
  for (size_t i = 0; i < count; ++i) {
    const auto wanted = function(arguments[i], arguments[i * 7 % count]);
    for (size_t k = 0; k < wanted.size(); ++k) {
      expect_near(widened(results[i][k]), widened(wanted[k]), tolerance,
                  "element " + std::to_string(k) + " of item " + std::to_string(i), line);
    }
  }
}

template <class T, class... Values> std::array<T, sizeof...(Values)> list(Values... values) {
  return {static_cast<T>(values)...};
}

const auto sycl_functions = [](auto x, auto y) {
  using T = decltype(x);
  return list<T>(sycl::sin(x), sycl::cospi(x), sycl::tan(x), sycl::atan2(x, y), sycl::exp(x),
                 sycl::exp10(x), sycl::log2(x), sycl::pow(x, y), sycl::pown(x, 3), sycl::sqrt(x),
                 sycl::rsqrt(x), sycl::hypot(x, y), sycl::tanh(x), sycl::erf(x), sycl::fma(x, y, x),
                 sycl::floor(x * T(8)), sycl::fmin(x, y), sycl::clamp(x, T(0.25F), T(0.75F)),
                 sycl::mix(x, y, x), sycl::copysign(x, -y), sycl::ldexp(x, 3), sycl::isless(x, y),
                 sycl::max(x, y), sycl::min(x, y), x / y, x * y - x);
};

void builtins(sycl::queue &queue) {
  compare<float>(queue, 1e-5, sycl_functions);
  compare<double>(queue, 1e-13, sycl_functions);
}

void half(sycl::queue &queue) {
  compare<sycl::half>(queue, 5e-3, sycl_functions);
  compare<float>(queue, 0, [](float x, float y) {
    const sycl::half2 pair = sycl::float2(x, y).convert<sycl::half, sycl::rounding_mode::rte>();
    return list<float>(sycl::half(x), pair.y(), (pair + pair).x(),
                       sycl::bit_cast<unsigned short>(sycl::half(y)),
                       sycl::isinf(sycl::half(x * 1e6F)));
  });
}

void bfloat16(sycl::queue &queue) {
  compare<float>(queue, 0, [](float x, float y) {
    const sycl::ext::oneapi::bfloat16 a = x, b = y;
    return list<float>(a, a + b, a * b, a < b);
  });
}

void cmath(sycl::queue &queue) {
  const auto functions = [](auto x, auto y) {
    using T = decltype(x);
    int exponent = 0, quotient = 0;
    T whole = 0;
    const T mantissa = std::frexp(x, &exponent), fraction = std::modf(x * 8, &whole),
            rest = std::remquo(x * 4, T(1), &quotient);
    return list<T>(std::sin(x), std::cos(x), std::tan(x), std::asin(x), std::acos(x),
                   std::atan2(x, y), std::sinh(x), std::cosh(x), std::asinh(x), std::atanh(x),
                   std::exp(x), std::exp2(x), std::expm1(x), std::log(x), std::log10(x),
                   std::log1p(x), std::pow(x, y), std::sqrt(x), std::cbrt(x), std::hypot(x, y),
                   std::erfc(x), std::tgamma(x), std::lgamma(x), std::fmod(x, y), std::fdim(x, y),
                   std::fabs(-x), std::round(x * 8), std::ceil(x * 8), std::nextafter(x, y),
                   std::ilogb(x), std::scalbn(x, 2), std::isnan(std::log(-x)), std::signbit(x - y),
                   mantissa, exponent, fraction, whole, rest, quotient);
  };
  compare<float>(queue, 1e-5, functions);
  compare<double>(queue, 1e-13, functions);
}

void complex(sycl::queue &queue) {
  const auto functions = [](auto x, auto y) {
    using Complex = std::complex<decltype(x)>;
    const Complex z(x, y), w(-y, 2 * x);
    return list<Complex>(z + w, z * w, z / w, std::conj(z), std::abs(z), std::arg(w), std::norm(z),
                         std::polar(x, y), std::exp(z), std::log(w), std::sqrt(w), std::pow(z, w),
                         std::sin(z), std::cosh(z), std::tanh(z), std::asin(z), std::atanh(z));
  };
  compare<float>(queue, 1e-4, functions);
  compare<double>(queue, 1e-12, functions);
}

void vectors(sycl::queue &queue) {
  compare<float>(queue, 1e-5, [](float x, float y) {
    const sycl::float4 a(x, y, 1, -x), b = a.swizzle<3, 2, 1, 0>();
    const sycl::float3 normal =
        sycl::normalize(sycl::cross(sycl::float3(x, y, 1), sycl::float3(1, 0, x)));
    const sycl::marray<float, 5> roots = sycl::sqrt(sycl::marray<float, 5>(x, y, x, y, x + y));
    const sycl::float4 chosen = sycl::select(a, b, a > b);
    const sycl::int4 rounded = (a * 64).convert<int, sycl::rounding_mode::rtn>();
    float cosine = 0;
    const float sine =
        sycl::sincos(x, sycl::address_space_cast<sycl::access::address_space::private_space,
                                                 sycl::access::decorated::no>(&cosine));
    return list<float>(sycl::dot(a, b), sycl::length(a), normal.x(), normal.z(), roots[4],
                       chosen.x(), chosen.y(), rounded.w(), sycl::exp(a).y(), sycl::any(a < b),
                       sine, cosine);
  });
  compare<float>(queue, 1e-2, [](float x, float y) {
    return list<float>(sycl::native::exp(x), sycl::native::divide(x, y),
                       sycl::half_precision::log(x));
  });
}

void integers(sycl::queue &queue) {
  compare<float>(queue, 0, [](float x, float y) {
    const auto a = sycl::bit_cast<unsigned>(x) * 2654435761U, b = sycl::bit_cast<unsigned>(y);
    const std::int64_t wide = -std::int64_t{a} * 12345;
    unsigned char bytes[8];
    std::memset(bytes, 0, sizeof bytes);
    std::memcpy(bytes + b % 4, &a, sizeof a);
    return list<std::int64_t>(sycl::clz(a), sycl::ctz(b), sycl::popcount(a), sycl::rotate(a, b),
                              sycl::mul_hi(a, b), sycl::add_sat(a, b), sycl::hadd(a, b),
                              sycl::abs(wide), wide / 1000, wide % (b % 97 + 1), wide >> 7,
                              std::min(a, b), std::abs(int(a) / 2), bytes[3]);
  });
}

} // namespace

int main(int argc, char **argv) {
  return run_cases({CASE(builtins), CASE(half), CASE(bfloat16), CASE(cmath), CASE(complex),
                    CASE(vectors), CASE(integers)},
                   argc, argv);
}
