// The one place where the bytes of users' inputs become text.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "isa/errors.hpp"

namespace ascsim {

// The message starts with "it", so that the caller can put the input's name in front.
class EncodingError : public RequestError {
 public:
  enum class Guess : uint8_t { WideOrBinary, Legacy };

  EncodingError(Guess guess, const std::string& message) : RequestError(message), guess_(guess) {}

  // At what the bytes are.
  Guess guess() const { return guess_; }

 private:
  Guess guess_;
};

// A compiler cannot read UTF-16, and a shell drops its zero bytes from an argument.
enum class Encodings : bool { AnyUnicode, OnlyUtf8 };

// The bytes are UTF-8, unless a byte-order mark names another form of Unicode. Gives UTF-8 without the mark.
std::string decode_text(std::string_view bytes, Encodings accepted = Encodings::AnyUnicode);

// Throws EncodingError, or a RequestError whose message starts in the same way.
std::string read_text_file(const std::filesystem::path& path, size_t most_bytes,
                           Encodings accepted = Encodings::AnyUnicode);

}  // namespace ascsim
