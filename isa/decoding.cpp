#include "isa/decoding.hpp"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <array>
#include <fstream>

namespace ascsim {

std::string decode_text(std::string_view bytes, Encodings accepted) {
  using Guess = EncodingError::Guess;
  if (bytes.empty()) return {};
  const auto size = static_cast<int32_t>(bytes.size());
  UErrorCode status = U_ZERO_ERROR;
  int32_t mark_size = 0;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is given the size
  const char* const marked = ucnv_detectUnicodeSignature(bytes.data(), size, &mark_size, &status);
  const std::string encoding = marked == nullptr ? "UTF-8" : marked;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  const icu::UnicodeString decoded(bytes.data() + mark_size, size - mark_size, converter.getAlias(), status);
  if (status == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();

  if (encoding != "UTF-8" && (accepted == Encodings::OnlyUtf8 || U_FAILURE(status))) {
    throw EncodingError(Guess::WideOrBinary,
                        fmt::format("it is {}{}; save it as UTF-8", U_FAILURE(status) ? "damaged " : "", encoding));
  }
  if (encoding == "UTF-8" && bytes.find('\0') != std::string_view::npos) {
    throw EncodingError(Guess::WideOrBinary,
                        "it is not text, or is UTF-16 without a byte-order mark; save it as text in UTF-8");
  }
  if (U_FAILURE(status)) {
    throw EncodingError(
        Guess::Legacy, "it is not UTF-8, and may be GBK; save it as UTF-8, or convert it with `iconv -f GBK -t UTF-8`");
  }
  std::string text;
  return decoded.toUTF8String(text);
}

std::string read_text_file(const std::filesystem::path& path, size_t most_bytes, Encodings accepted) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  // In parts, as a pipe does not tell its size.
  for (std::array<char, 1 << 16> part{}; file.read(part.data(), part.size()).gcount() > 0;) {
    if (bytes.size() + static_cast<size_t>(file.gcount()) > most_bytes)
      throw RequestError(fmt::format("it is larger than {} MiB, the limit for such a file", most_bytes >> 20));
    bytes.append(part.data(), static_cast<size_t>(file.gcount()));
  }
  if (!file.eof()) throw RequestError("it is missing or cannot be read");
  return decode_text(bytes, accepted);
}

}  // namespace ascsim
