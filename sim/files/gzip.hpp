// Compresses into a file. The same bytes always give the same file.
#pragma once

#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>

#include "sim/files/output_file.hpp"

namespace ascsim::sim {

class Gzip {
 public:
  explicit Gzip(OutputFile& file) {
    constexpr std::streamsize kBufferBytes = 1 << 16;
    stream_.push(boost::iostreams::gzip_compressor(boost::iostreams::gzip::best_speed, kBufferBytes), kBufferBytes);
    stream_.push(FileSink{{}, &file}, kBufferBytes);
  }

  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is given
  void write(std::string_view bytes) { stream_.sputn(bytes.data(), std::ssize(bytes)); }
  void finish() { stream_.pop(); }

 private:
  struct FileSink : boost::iostreams::sink {
    OutputFile* file;

    std::streamsize write(const char* bytes, std::streamsize count) const {
      file->write({bytes, static_cast<size_t>(count)});
      return count;
    }
  };

  boost::iostreams::filtering_ostreambuf stream_;
};

}  // namespace ascsim::sim
