// How one file launches an Ascend C kernel that another defines. The driver adds an OfferedKernel for each to its file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <utility>

namespace ascsim {

// An argument whose parameter the launching file may not know.
struct LaunchArgument {
  enum class Kind : uint8_t { Integer, Real, Pointer, Object };

  template <typename T>
  LaunchArgument(const T& value) : address(&value), bytes(sizeof value) {
    if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
      kind = Kind::Pointer;
      __builtin_memcpy(&integer, &value, sizeof integer);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      kind = Kind::Integer;
      real = static_cast<double>(integer = static_cast<int64_t>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
      kind = Kind::Real;
      real = value;
    }
  }

  // The vendor's generated launchers take a struct by a pointer to it.
  template <typename T>
  T as(const char* kernel) const {
    if constexpr (std::is_pointer_v<T>) {
      if (kind == Kind::Pointer || kind == Kind::Integer) return reinterpret_cast<T>(integer);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      if (kind == Kind::Pointer || kind == Kind::Integer) return static_cast<T>(integer);
    } else if constexpr (std::is_floating_point_v<T>) {
      if (kind == Kind::Real || kind == Kind::Integer) return static_cast<T>(real);
    } else {
      if (kind == Kind::Pointer && integer != 0) return *reinterpret_cast<const T*>(integer);
      if (kind == Kind::Object && bytes == sizeof(T)) return *static_cast<const T*>(address);
    }
    refuse(kernel);
  }

  [[noreturn]] static void refuse(const char* kernel);

  Kind kind = Kind::Object;
  const void* address;
  size_t bytes;
  int64_t integer = 0;
  double real = 0;
};

class OfferedKernel {
 public:
  using Arguments = std::initializer_list<LaunchArgument>;

  // `Offer::launch` holds the launch itself, in the kernel's own file.
  template <typename Offer, typename... Parameters>
  OfferedKernel(Offer /*offer*/, void (*kernel)(Parameters...), const char* name)
      : name_(name), launch_(&enter<Offer, std::decay_t<Parameters>...>) {
    enrol(reinterpret_cast<const void*>(kernel));
  }

  // By the address of the kernel's function. Ends the program with a message if its file does not offer it.
  static const OfferedKernel& of(const void* kernel, const char* name);

  void launch(int64_t blocks, const void* stream, Arguments arguments) const {
    launch_(name_, blocks, stream, arguments);
  }

 private:
  template <typename Offer, typename... Parameters>
  static void enter(const char* name, int64_t blocks, const void* stream, Arguments arguments) {
    if (arguments.size() != sizeof...(Parameters)) LaunchArgument::refuse(name);
    convert<Offer, Parameters...>(name, blocks, stream, arguments.begin(), std::index_sequence_for<Parameters...>{});
  }

  template <typename Offer, typename... Parameters, size_t... Index>
  static void convert([[maybe_unused]] const char* name, int64_t blocks, const void* stream,
                      [[maybe_unused]] const LaunchArgument* arguments, std::index_sequence<Index...> /*indices*/) {
    Offer::launch(blocks, stream, arguments[Index].template as<Parameters>(name)...);
  }

  void enrol(const void* kernel) const;

  const char* name_;
  void (*launch_)(const char*, int64_t, const void*, Arguments);
};

// What `kernel<<<blocks, l2, stream>>>` is rewritten to where the kernel is only declared.
template <typename... Parameters, typename Unused = std::nullptr_t>
auto launcher_of_offered(void (*kernel)(Parameters...), const char* name, int64_t blocks, Unused /*l2*/ = {},
                         const void* stream = nullptr) {
  return [=](Parameters... arguments) {
    OfferedKernel::of(reinterpret_cast<const void*>(kernel), name).launch(blocks, stream, {arguments...});
  };
}

}  // namespace ascsim
