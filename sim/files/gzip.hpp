// Compresses into a file.
#pragma once

#include <zlib.h>

#include <array>
#include <new>

#include "sim/files/output_file.hpp"

namespace ascsim::sim {

class Gzip {
 public:
  explicit Gzip(OutputFile& file) : file_(file) {
    constexpr int kWithGzipHeader = 16, kDefaultMemoryLevel = 8;
    if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + kWithGzipHeader, kDefaultMemoryLevel,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~Gzip() { deflateEnd(&stream_); }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;

  void write(std::string_view bytes) { compress(bytes, Z_NO_FLUSH); }
  void finish() { compress({}, Z_FINISH); }

 private:
  void compress(std::string_view bytes, int flush) {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream_.avail_in = static_cast<uInt>(bytes.size());
    std::array<char, 1 << 16> compressed{};
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(compressed.data());
      stream_.avail_out = compressed.size();
      deflate(&stream_, flush);
      file_.write({compressed.data(), compressed.size() - stream_.avail_out});
    } while (stream_.avail_out == 0);
  }

  OutputFile& file_;
  z_stream stream_ = {};
};

}  // namespace ascsim::sim
