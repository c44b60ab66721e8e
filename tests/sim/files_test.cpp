#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "ascsim/float16.hpp"
#include "sim/files/matrix_file.hpp"
#include "sim/files/output_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"

namespace ascsim::test {
namespace {

using isa::DType;
using Values = std::vector<float>;

template <typename Stored>
std::string bytes_of(const std::vector<double>& values, bool big_endian = false) {
  std::string bytes;
  for (const double value : values) {
    const auto stored = static_cast<Stored>(value);
    bytes.append(reinterpret_cast<const char*>(&stored), sizeof stored);
    if (big_endian) std::reverse(bytes.end() - sizeof stored, bytes.end());
  }
  return bytes;
}

std::string npy(std::string_view descr, std::string_view shape, const std::string& data, bool fortran = false,
                char version = 1) {
  const std::string header = fmt::format("{{'shape': ({}), 'descr': {}, 'fortran_order': {}, }}  \n", shape, descr,
                                         fortran ? "True" : "False");
  std::string file = {'\x93', 'N', 'U', 'M', 'P', 'Y', version, 0, static_cast<char>(header.size()), 0};
  return file.append(version == 1 ? 0 : 2, '\0') + header + data;
}

// Reads the file into a 2 x 3 matrix.
Values read(const std::string& bytes, DType type = DType::F16, std::string_view name = "x.npy") {
  const ScratchFolder folder;
  std::vector<std::byte> storage(24);
  sim::read_matrix(folder.write(name, bytes), {"x", type, 2, 3, storage.data()});
  Values values(6);
  isa::simd::widen(type, storage.data(), values);
  return values;
}

const std::vector<double> kByRows = {1, 2, 3, 4, 5, -6.5}, kByColumns = {1, 4, 2, 5, 3, -6.5};
const Values kExpected = {1, 2, 3, 4, 5, -6.5};

TEST_CASE("every ordinary form of a matrix file gives the same values") {
  CHECK(read(npy("'<f2'", "2, 3", bytes_of<isa::Half>(kByRows))) == kExpected);
  CHECK(read(npy("'<f4'", "2, 3", bytes_of<float>(kByRows), false, 2)) == kExpected);
  CHECK(read(npy("'>f8'", "2L, 3L", bytes_of<double>(kByRows, true), false, 3)) == kExpected);
  CHECK(read(npy("'<f4'", "1, 1, 2, 3", bytes_of<float>(kByColumns), true)) == kExpected);
  CHECK(read(npy("'<V2'", "2, 3", bytes_of<isa::BFloat16>(kByRows)), DType::BF16, "x.bin") == kExpected);
  CHECK(read(bytes_of<isa::Half>(kByRows), DType::F16, "x.bin") == kExpected);
}

TEST_CASE("a double is rounded once on its way to half") {
  // Just above the tie between 1 and 1 + 2^-10. Through float it would become the tie, and then 1.
  CHECK(read(npy("'<f8'", "2, 3", bytes_of<double>({1 + 0x1p-11 + 0x1p-40, 0, 0, 0, 0, 0})))[0] == 1 + 0x1p-10F);
}

TEST_CASE("a matrix file that cannot be used is refused with its cause") {
  const std::string data = bytes_of<float>(kByRows), sound = npy("'<f4'", "2, 3", data);
  CHECK_THROWS_WITH(read(npy("'<f4'", "3, 2", data)), Mentions("(3, 2), but 'x' is 2 x 3 f16; transpose it"));
  CHECK_THROWS_WITH(read(npy("'<f4'", "6,", data)), Mentions("its shape is (6)"));
  CHECK_THROWS_WITH(read(npy("'<i4'", "2, 3", data)), Mentions("its elements are '<i4'"));
  CHECK_THROWS_WITH(read(npy("'<u2'", "2, 3", data.substr(12))), Mentions("its elements are '<u2'"));
  CHECK_THROWS_WITH(read(npy("[('a', '<f4')]", "2, 3", data)), Mentions("records"));
  CHECK_THROWS_WITH(read(npy("'<f4'", "2, -3", data)), Mentions("damaged"));
  CHECK_THROWS_WITH(read(npy("'<f4'", "2, 3", data, false, 4)), Mentions("version 4"));
  CHECK_THROWS_WITH(read(npy("'<f4'", "2, 3", bytes_of<float>({0, 0, 0, 0, 1e6, 0}))),
                    Mentions("[1, 1] is 1000000, which is too large for f16"));
  CHECK_THROWS_WITH(read(std::string("\x93NUMPY\x02\x00\xff\xff\xff\xff", 12)), Mentions("larger than 64 KiB"));
  CHECK_THROWS_WITH(read(npy("'<V2'", "2, 3", data.substr(12))), Mentions("its elements are '<V2'"));
  CHECK_THROWS_WITH(read(sound + "x"), Mentions("25 bytes of data"));
  CHECK_THROWS_WITH(read("twelve bytes", DType::F16, "x.NPY"), Mentions("not a .npy file"));
  for (size_t length = 0; length < sound.size(); ++length)
    CHECK_THROWS_WITH(read(sound.substr(0, length)), Mentions("x.npy"));
}

TEST_CASE("a bf16 matrix is saved as float32 with NumPy's header") {
  const ScratchFolder folder;
  std::string stored = bytes_of<isa::BFloat16>(kByRows);
  sim::write_npy(folder / "x.npy", {"x", DType::BF16, 2, 3, reinterpret_cast<std::byte*>(stored.data())});
  const std::string header = fmt::format("{:<117}\n", "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }");
  CHECK(folder.read("x.npy") == std::string("\x93NUMPY\x01\x00\x76\x00", 10) + header + bytes_of<float>(kByRows));
}

TEST_CASE("an output file replaces the old one only when it is committed") {
  const ScratchFolder folder;
  const std::string path = folder.write("result", "old");
  sim::OutputFile(path).write("abandoned");
  CHECK(folder.read("result") == "old");
  sim::write_file(path, "new");
  CHECK(folder.read("result") == "new");
  CHECK(std::distance(std::filesystem::directory_iterator(folder / ""), {}) == 1);
}

TEST_CASE("a table gets its header once and each row on a line of its own") {
  const ScratchFolder folder;
  sim::append_row(folder / "new/table.csv", "a,b", "1,2");
  sim::append_row(folder / "new/table.csv", "a,b", "3,4");
  CHECK(folder.read("new/table.csv") == "a,b\n1,2\n3,4\n");
  sim::append_row(folder.write("edited.csv", "a,b\n1,2"), "a,b", "3,4");
  CHECK(folder.read("edited.csv") == "a,b\n1,2\n3,4\n");
}

}  // namespace
}  // namespace ascsim::test
