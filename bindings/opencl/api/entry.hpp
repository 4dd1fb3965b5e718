// `entry<function>` is the C entry point of a function of the driver. It resolves the handle of
// each parameter that is a reference, in order, and turns exceptions into error codes. What the
// function returns decides which parameters the entry point adds at the end:
//
//   void        none
//   cl_int      none; it is the error code
//   Answer      param_value_size, param_value and param_value_size_ret
//   Result<T>   errcode_ret
#pragma once

#include "api/answer.hpp"
#include "api/handles.hpp"
#include "core/context.hpp"

namespace cpudev::opencl {

template <class T> struct Result {
  T value;
  cl_int error = CL_SUCCESS;
};

template <class T> struct Passed {
  using Raw = T;
  static T receive(T value) noexcept { return value; }
  static Context *context(T) noexcept { return nullptr; }
};

template <class T> struct Passed<T &> {
  using Object = std::remove_const_t<T>;
  using Raw = typename Object::Handle;

  static T &receive(Raw handle) { return resolve<Object>(handle); }

  static Context *context(Raw handle) noexcept {
    if constexpr (requires(Object &object) { object.context(); }) {
      if (Object *object = find<Object>(handle)) {
        return &object->context();
      }
    }
    return nullptr;
  }
};

/// Returns the code for the exception that is being handled, and tells a non-null `context` why.
cl_int report_exception(const Context *context) noexcept;

template <auto function> struct Entry;

template <class Returned, class First, class... Rest, Returned (*function)(First, Rest...)>
struct Entry<function> {
  using Subject = typename Passed<First>::Raw;

  /// This is a constructor because only arguments in braces are evaluated in order.
  struct Call {
    template <class Use> Call(Use use, First first, Rest... rest) {
      if constexpr (std::is_void_v<Returned>) {
        function(first, rest...);
      } else {
        use(function(first, rest...));
      }
    }
  };

  template <class Use>
  static cl_int run(Use use, Subject subject, typename Passed<Rest>::Raw... rest) noexcept {
    try {
      [[maybe_unused]] const Call call{use, Passed<First>::receive(subject),
                                       Passed<Rest>::receive(rest)...};
      return CL_SUCCESS;
    } catch (...) {
      return report_exception(Passed<First>::context(subject));
    }
  }

  static cl_int act(Subject subject, typename Passed<Rest>::Raw... rest) {
    cl_int returned = CL_SUCCESS;
    const cl_int error = run([&](cl_int code) { returned = code; }, subject, rest...);
    return error != CL_SUCCESS ? error : returned;
  }

  static cl_int answer(Subject subject, typename Passed<Rest>::Raw... rest, size_t size,
                       void *value, size_t *size_ret) {
    return run([&](const Returned &answer) { answer.deliver(size, value, size_ret); }, subject,
               rest...);
  }

  static auto make(Subject subject, typename Passed<Rest>::Raw... rest, cl_int *errcode_ret) {
    Returned result{};
    const cl_int error = run([&](const Returned &made) { result = made; }, subject, rest...);
    if (errcode_ret != nullptr) {
      *errcode_ret = error != CL_SUCCESS ? error : result.error;
    }
    return result.value;
  }

  static constexpr auto choose() noexcept {
    if constexpr (std::is_void_v<Returned> || std::is_same_v<Returned, cl_int>) {
      return &act;
    } else if constexpr (std::is_same_v<Returned, Answer>) {
      return &answer;
    } else {
      return &make;
    }
  }
};

template <auto function> inline constexpr auto entry = Entry<function>::choose();

} // namespace cpudev::opencl
