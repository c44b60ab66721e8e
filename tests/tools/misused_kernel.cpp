// A host program with one scene for each way to use or misuse the runtime; its argument names the scene. The comment
// "<- SCENE KIND" marks the line of the scene's one finding, and "<- SCENE" each other line that it must name.
#include <acl/acl.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <fstream>
#include <map>
#include <pto/pto-inst.hpp>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr int kCount = 64;
constexpr size_t kBytes = kCount * sizeof(float);
constexpr size_t kLarge = 1 << 16;  // more than the buffer of a file

__global__ AICORE void twice(__gm__ float* z, __gm__ float* x) {
  using View = pto::GlobalTensor<float, pto::Shape<1, 1, 1, 1, kCount>, pto::Stride<1, 1, 1, kCount, 1>>;
  View from(x), to(z);
  pto::Tile<pto::TileType::Vec, float, 1, kCount> tile;
  TASSIGN(tile, 0);
  TLOAD(tile, from);
  pipe_barrier(PIPE_ALL);
  TADD(tile, tile, tile);
  pipe_barrier(PIPE_ALL);
  TSTORE(to, tile);
}

// The C library's accesses are not announced to the checks.
__global__ __attribute__((aiv)) AICORE void measure(__gm__ float* z, __gm__ char* text) {
  *z = static_cast<float>(std::strlen(text));
}

float* on_device(size_t bytes, float value) {
  void* memory = nullptr;
  aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  const std::vector<float> values(bytes / sizeof(float), value);
  aclrtMemcpy(memory, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  return static_cast<float*>(memory);
}

float* pinned(size_t bytes) {
  void* memory = nullptr;
  aclrtMallocHost(&memory, bytes);
  return static_cast<float*>(memory);
}

float first_of(const float* device) {
  float value = 0;
  aclrtMemcpy(&value, 4, device, 4, ACL_MEMCPY_DEVICE_TO_HOST);  // <- early_copy host
  return value;
}

void download(float* host, const float* device, aclrtStream stream) {
  aclrtMemcpyAsync(host, kBytes, device, kBytes, ACL_MEMCPY_DEVICE_TO_HOST, stream);  // <- early_read
}

// Each returns whether the values were right.
struct Scenes {
  std::string file;
  aclrtStream a = nullptr, b = nullptr;
  float* x = on_device(kBytes, 1);
  float* y = on_device(kBytes, 0);
  float* z = on_device(kLarge, 0);
  float* host = pinned(kBytes);
  float* wide = pinned(kLarge);
  int zeroes = open("/dev/zero", O_RDWR);

  bool early_copy() const {
    twice<<<1, nullptr, a>>>(z, x);  // <- early_copy
    aclrtSynchronizeStream(b);
    const bool is_right = first_of(z) == 2;  // <- early_copy
    aclrtFree(z);
    return is_right;
  }

  bool early_read() const {
    download(host, x, a);
    return host[3] == 1;  // <- early_read host
  }

  bool early_refill() const {
    aclrtMemcpyAsync(y, kBytes, host, kBytes, ACL_MEMCPY_HOST_TO_DEVICE, a);  // <- early_refill
    const bool is_right = *static_cast<volatile float*>(host) == 0;
    host[1] = 5;  // <- early_refill host
    return is_right;
  }

  bool early_free() const {
    twice<<<1, nullptr, a>>>(z, x);  // <- early_free
    return aclrtFree(x) == 0;        // <- early_free host
  }

  bool two_streams() const {
    twice<<<1, nullptr, a>>>(y, x);  // <- two_streams
    twice<<<1, nullptr, b>>>(z, y);  // <- two_streams race
    aclrtSynchronizeDevice();
    return first_of(z) == 4;
  }

  bool dead_stream() const {
    aclrtDestroyStream(a);           // <- dead_stream
    twice<<<1, nullptr, a>>>(z, x);  // <- dead_stream host
    return aclrtGetLastError(ACL_RT_THREAD_LEVEL) == 107003 && first_of(z) == 0;
  }

  bool dereference() const {
    return x[5] == 1;  // <- dereference host
  }

  bool in_vector() const {
    const std::vector<float> copy(z, z + kLarge / 4);  // <- in_vector host
    return copy.back() == 0;
  }

  bool in_thread() const {
    bool is_right = false;
    std::thread([&] { is_right = x[1] == 1; }).join();  // <- in_thread host
    return is_right;
  }

  bool in_fwrite() const {
    return std::fwrite(z, 4, kLarge / 4, std::tmpfile()) == kLarge / 4;  // <- in_fwrite host
  }

  bool in_file_stream() const {
    return std::ifstream("/dev/zero").read(reinterpret_cast<char*>(z), kLarge).good();  // <- in_file_stream host
  }

  bool to_file_stream() const {
    return std::ofstream(file).write(reinterpret_cast<char*>(z), kLarge).good();  // <- to_file_stream host
  }

  bool in_pwrite() const {
    return pwrite(fileno(std::tmpfile()), x, kBytes, 8) == kBytes;  // <- in_pwrite host
  }

  bool in_pread() const {
    return pread(zeroes, x, kBytes, 0) == kBytes;  // <- in_pread host
  }

  bool in_readv() const {
    const iovec parts[] = {{host, kBytes}, {x, kBytes}, {wide, kBytes}};
    return readv(zeroes, parts, 3) == 3 * kBytes;  // <- in_readv host
  }

  bool in_send() const {
    int ends[2] = {};
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    return send(ends[0], x, kBytes, 0) == kBytes;  // <- in_send host
  }

  bool into_busy_half() const {
    aclrtMemcpyAsync(z, kLarge, wide + kLarge / 8, kLarge / 2, ACL_MEMCPY_HOST_TO_DEVICE, a);  // <- into_busy_half
    return read(zeroes, wide, kLarge) == kLarge;                                               // <- into_busy_half host
  }

  bool early_second_part() const {
    aclrtMemcpyAsync(host, 128, x, 128, ACL_MEMCPY_DEVICE_TO_HOST, a);
    aclrtMemcpyAsync(host + 32, 128, x, 128, ACL_MEMCPY_DEVICE_TO_HOST, b);  // <- early_second_part
    return host[40] == 1;                                                    // <- early_second_part host
  }

  bool freed_pinned() const {
    aclrtFreeHost(host);  // <- freed_pinned
    return host[0] == 0;  // <- freed_pinned host
  }

  bool sound() const {
    twice<<<1, nullptr, a>>>(y, x);
    const bool input_is_right = first_of(x) == 1;
    download(wide, y, a);
    wide[kCount] = 7;  // on the page of the copy, but not in it
    aclrtSynchronizeStream(a);
    aclrtMemset(z, kLarge, 'a', 5);
    measure<<<1, nullptr, b>>>(y, reinterpret_cast<char*>(z));
    aclrtDestroyStream(b);
    return input_is_right && wide[0] == 2 && first_of(y) == 5;
  }

  bool crash() const { return *reinterpret_cast<volatile float*>(a) == 0; }
  bool jump() const { return reinterpret_cast<bool (*)()>(x)(); }
};

}  // namespace

int main(int /*count*/, char** words) {
  aclInit(nullptr);
  aclrtSetDevice(0);
  Scenes scenes{std::string(words[0]) + ".bin"};
  aclrtCreateStream(&scenes.a);
  aclrtCreateStream(&scenes.b);
  const std::map<std::string, bool (Scenes::*)() const> by_name = {{"early_copy", &Scenes::early_copy},
                                                                   {"early_read", &Scenes::early_read},
                                                                   {"early_refill", &Scenes::early_refill},
                                                                   {"early_free", &Scenes::early_free},
                                                                   {"two_streams", &Scenes::two_streams},
                                                                   {"dead_stream", &Scenes::dead_stream},
                                                                   {"dereference", &Scenes::dereference},
                                                                   {"in_vector", &Scenes::in_vector},
                                                                   {"in_thread", &Scenes::in_thread},
                                                                   {"in_fwrite", &Scenes::in_fwrite},
                                                                   {"in_file_stream", &Scenes::in_file_stream},
                                                                   {"to_file_stream", &Scenes::to_file_stream},
                                                                   {"in_pwrite", &Scenes::in_pwrite},
                                                                   {"in_pread", &Scenes::in_pread},
                                                                   {"in_readv", &Scenes::in_readv},
                                                                   {"in_send", &Scenes::in_send},
                                                                   {"into_busy_half", &Scenes::into_busy_half},
                                                                   {"early_second_part", &Scenes::early_second_part},
                                                                   {"freed_pinned", &Scenes::freed_pinned},
                                                                   {"sound", &Scenes::sound},
                                                                   {"crash", &Scenes::crash},
                                                                   {"jump", &Scenes::jump}};
  return (scenes.*by_name.at(words[1]))() ? 0 : 3;
}
