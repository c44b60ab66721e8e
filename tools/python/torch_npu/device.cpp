// The device "npu", in PyTorch's slot for a private device. Its tensors lie in the host's memory, where ascsim knows
// their bounds, and PyTorch's own operators run on copies on the CPU. It is compiled for the user's own PyTorch.
#include <ATen/EmptyTensor.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/ops/_reshape_alias_native.h>
#include <ATen/ops/as_strided_native.h>
#include <ATen/ops/convolution.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/unfold_native.h>
#include <ATen/ops/view_as_complex_native.h>
#include <ATen/ops/view_as_real_native.h>
#include <ATen/ops/view_native.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/DeviceGuard.h>
#include <c10/core/impl/alloc_cpu.h>
#include <torch/library.h>

extern "C" void ascsim_note_array(int64_t first, int64_t bytes, int64_t slack);

namespace {

constexpr auto kNpu = c10::DeviceType::PrivateUse1;
constexpr c10::DispatchKeySet kKeys(c10::DispatchKey::PrivateUse1);
// A kernel that overruns a tensor by less still runs as on a board, and harms no other.
constexpr size_t kSlack = 64 << 10;
constexpr size_t kAlignment = 512;

thread_local c10::DeviceIndex current = 0;

struct Devices : c10::impl::DeviceGuardImplInterface {
  c10::DeviceType type() const override { return kNpu; }
  c10::Device getDevice() const override { return {kNpu, current}; }
  c10::Device exchangeDevice(c10::Device to) const override { return {kNpu, std::exchange(current, to.index())}; }
  void setDevice(c10::Device to) const override { current = to.index(); }
  void uncheckedSetDevice(c10::Device to) const noexcept override { current = to.index(); }
  c10::DeviceIndex deviceCount() const noexcept override { return 8; }
  c10::Stream getStream(c10::Device of) const noexcept override { return c10::Stream(c10::Stream::DEFAULT, of); }
  c10::Stream getDefaultStream(c10::Device of) const override { return getStream(of); }
  c10::Stream exchangeStream(c10::Stream to) const noexcept override { return getStream(to.device()); }
  // A launch has ended when it returns, so there is nothing to wait for.
  void record(void**, const c10::Stream&, c10::DeviceIndex, c10::EventFlag) const override {}
  void block(void*, const c10::Stream&) const override {}
  bool queryEvent(void*) const override { return true; }
  bool queryStream(const c10::Stream&) const override { return true; }
  void synchronizeStream(const c10::Stream&) const override {}
};

struct Memory : c10::Allocator {
  static void release(void* data) {
    ascsim_note_array(reinterpret_cast<intptr_t>(data), 0, 0);
    std::free(data);
  }
  c10::DataPtr allocate(size_t bytes) override {
    void* data = std::aligned_alloc(kAlignment, bytes / kAlignment * kAlignment + kSlack + kAlignment);
    TORCH_CHECK_WITH(OutOfMemoryError, data != nullptr, "the host has no room for ", bytes, " bytes of a tensor");
    std::memset(data, 0, bytes + kAlignment);
    ascsim_note_array(reinterpret_cast<intptr_t>(data), static_cast<int64_t>(bytes), kSlack);
    return {data, data, release, {kNpu, current}};
  }
  c10::DeleterFnPtr raw_deleter() const override { return release; }
  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }
} memory;

struct Hooks : at::PrivateUse1HooksInterface {
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex /*device*/) const override { return true; }
  c10::Allocator* getPinnedMemoryAllocator() const override { return c10::GetCPUAllocator(); }
  void resizePrivateUse1Bytes(const c10::Storage& storage, size_t bytes) const override {
    const c10::DeviceGuard guard(storage.device());
    c10::DataPtr grown = memory.allocate(bytes);
    std::memcpy(grown.get(), storage.data(), std::min(bytes, storage.nbytes()));
    storage.set_data_ptr_noswap(std::move(grown));
    storage.set_nbytes(bytes);
  }
} hooks;

at::Tensor empty(c10::IntArrayRef size, std::optional<at::ScalarType> type, std::optional<at::Layout> /*layout*/,
                 std::optional<at::Device> device, std::optional<bool> /*is_pinned*/,
                 std::optional<at::MemoryFormat> format) {
  const c10::OptionalDeviceGuard guard(device);
  return at::detail::empty_generic(size, &memory, kKeys, c10::dtype_or_default(type), format);
}

at::Tensor empty_strided(c10::IntArrayRef size, c10::IntArrayRef stride, std::optional<at::ScalarType> type,
                         std::optional<at::Layout> /*layout*/, std::optional<at::Device> device,
                         std::optional<bool> /*is_pinned*/) {
  const c10::OptionalDeviceGuard guard(device);
  return at::detail::empty_strided_generic(size, stride, &memory, kKeys, c10::dtype_or_default(type));
}

// The same bytes as a tensor of the CPU.
at::Tensor seen_by_cpu(const at::Tensor& tensor) {
  if (tensor.is_cpu()) return tensor;
  c10::Storage bytes({}, tensor.storage().nbytes(), {tensor.storage().mutable_data(), c10::kCPU});
  at::Tensor seen = at::detail::make_tensor<c10::TensorImpl>(
      std::move(bytes), c10::DispatchKeySet(c10::DispatchKey::CPU), tensor.dtype());
  seen.unsafeGetTensorImpl()->set_sizes_and_strides(tensor.sizes(), tensor.strides(), tensor.storage_offset());
  seen._set_conj(tensor.is_conj());
  seen._set_neg(tensor.is_neg());
  return seen;
}

at::Tensor copy(const at::Tensor& from, const at::Tensor& to, bool /*may_return_early*/) {
  seen_by_cpu(to).copy_(seen_by_cpu(from));
  return to;
}

// Public kernels count on a contiguous result here, whatever the strides of the model are.
at::Tensor empty_like(const at::Tensor& model, std::optional<at::ScalarType> type, std::optional<at::Layout> /*layout*/,
                      std::optional<at::Device> device, std::optional<bool> /*is_pinned*/,
                      std::optional<at::MemoryFormat> format) {
  const at::TensorOptions options =
      at::dtype(type.value_or(model.scalar_type())).device(device.value_or(model.device()));
  return at::empty(model.sizes(), options, format == at::MemoryFormat::Preserve ? std::nullopt : format);
}

const at::Tensor& resize(const at::Tensor& tensor, c10::IntArrayRef size, std::optional<at::MemoryFormat> format) {
  if (tensor.sizes() != size) tensor.unsafeGetTensorImpl()->set_sizes_contiguous(size);
  if (format) tensor.unsafeGetTensorImpl()->empty_tensor_restride(*format);
  const size_t bytes =
      at::detail::computeStorageNbytes(size, tensor.strides(), tensor.itemsize(), tensor.storage_offset());
  if (bytes > tensor.storage().nbytes()) hooks.resizePrivateUse1Bytes(tensor.storage(), bytes);
  return tensor;  // NOLINT(bugprone-return-const-ref-from-parameter): as resize_ is declared
}

at::Tensor copy_and_resize(const at::Tensor& from, const at::Tensor& to) {
  return copy(from, to.resize_(from.sizes()), false);
}

at::Tensor convolve(const at::Tensor& input, const at::Tensor& weight, const std::optional<at::Tensor>& bias,
                    c10::IntArrayRef stride, c10::IntArrayRef padding, c10::IntArrayRef dilation, bool is_transposed,
                    c10::IntArrayRef output_padding, int64_t groups) {
  const std::optional<at::Tensor> added = bias && bias->defined() ? std::optional(seen_by_cpu(*bias)) : std::nullopt;
  return at::convolution(seen_by_cpu(input), seen_by_cpu(weight), added, stride, padding, dilation, is_transposed,
                         output_padding, groups)
      .to(input.device());
}

void run_on_cpu(const c10::OperatorHandle& operation, torch::jit::Stack* stack) {
  at::native::cpu_fallback(operation, stack, true);
}

C10_REGISTER_GUARD_IMPL(PrivateUse1, Devices);
[[maybe_unused]] const bool kIsRegistered = [] {
  c10::SetAllocator(kNpu, &memory);
  at::RegisterPrivateUse1HooksInterface(&hooks);
  return true;
}();

}  // namespace

extern "C" int ascsim_torch_device() { return static_cast<unsigned char>(current); }
extern "C" void ascsim_torch_set_device(int device) { current = static_cast<c10::DeviceIndex>(device); }

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  library.impl("empty.memory_format", empty);
  library.impl("empty_strided", empty_strided);
  library.impl("_copy_from", copy);
  library.impl("_copy_from_and_resize", copy_and_resize);
  library.impl("empty_like", empty_like);
  library.impl("resize_", resize);
  library.impl("convolution_overrideable", convolve);
  library.impl("as_strided", at::native::as_strided_tensorimpl);
  library.impl("view", at::native::view);
  library.impl("_reshape_alias", at::native::_reshape_alias);
  library.impl("unfold", at::native::unfold);
  library.impl("view_as_real", at::native::view_as_real);
  library.impl("view_as_complex", at::native::view_as_complex);
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<&run_on_cpu>());
}
