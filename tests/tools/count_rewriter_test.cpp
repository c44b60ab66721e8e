// Each case is the expected text, in which `@N` stands for a count of N and `«` `»` for braces that are added.
#include "tools/compiler/count_rewriter.hpp"

#include <regex>

#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

std::string counted(const std::string& text) {
  const std::filesystem::path own[] = {"/own"};
  return compiler::insert_operation_counts(text, own);
}

std::string replaced(const std::string& text, const char* pattern, const char* by) {
  return std::regex_replace(text, std::regex(pattern), by);
}

void check_text(const std::string& marked) {
  const std::string rewritten = counted(replaced(marked, " (@\\d+|«|»)", ""));
  CHECK(replaced(rewritten, R"(::ascsim::isa::count_operations\((\d+), \d+\);)", "@$1") ==
        replaced(replaced(marked, "«", "{"), "»", "}"));
}

void check_body(const std::string& marked) {
  check_text("constexpr int kA = 2, kB = 3; template <typename T, int N> int f(int a, int b, T* p) { " + marked + " }");
}

TEST_CASE("Operators on run-time values are counted") {
  check_body("@3 return a * b + p[a];");
  check_body("@4 a += 1; ++b; a = -a; a >>= 1;");
  check_body("@3 return (a << 1) | (b >> 2);");
  check_body("@2 return a < b ? a : b;");
  check_body("@3 return a < b && b > a;");
  check_body("@2 g(a < b, b > a);");
  check_body("@1 return a * 1.5e-3f;");
  check_body("@2 T* q = p + a, *r = (T*)&q + 1;");
  check_body("@1 return static_cast<std::vector<int>*>(p)->template at<N + 1>(a - 1);");
  check_body("@2 return a / 7 + kA;");
  check_body("@8 a %= b; return 7 / a;");
}

TEST_CASE("What the compiler can work out is free") {
  check_body("a = kA * kB + N / 2 - sizeof(T) * (uint32_t)kA + Config<T>::kSize; b = p[kA + 1];");
  check_body("constexpr int c = g(N) + 1; const int d = c * 2; static_assert(c > 1); using U = V<c + 1>; a = d + 1;");
  check_body("Tile<T, N * 2, (N > 1)> tile; T* q; T& r = *p; int array[N + 1]; decltype(a + b) c;");
  check_body("@1 return a + kA * kB;");
  check_body("{ @1 int kA = a + 1; } a = kA * kB;");
  check_body("int kA = a; @1 return kA * kB;");
  check_body("if constexpr (N > 1 && g(N)) { @1 ++a; } else if (kA > 1) { @1 --a; }");
  check_text("enum class E { X = 1 << 2, Y }; enum { Z }; int f() { return Z + 1; }");
}

TEST_CASE("Loops count each pass, and branches the side that is taken") {
  check_body("@1 for (int i = a + 1; i < b; ++i) { @4 g(i * 2); } @1 return a + b;");
  check_body("for (auto& [x, y] : *p) « @4 g(x + y); »");
  check_body("while (a-- > 0) { @3 }");
  check_body("while (g()) « @1 ; » for (;;) {}");
  check_body("do { @3 ++a; } while (a < b); do « @2 ++a; » while (a < b);");
  check_body("@1 if (a) « @1 if (b) « @1 ++a; » else « @1 --a; » » @1 return a + 1;");
  check_body("@1 if (a) g(); else « @2 if (b > 1) return 0; else « @1 return -a; » »");
  check_body("@3 if (int c = a + 1; c > b) [[likely]] { @1 ++a; }");
  check_body("@1 switch (a) { case kA ? 1 : 2: case 3: @1 ++b; [[fallthrough]]; default: @1 --b; break; }");
  check_body("@1 ++a; again: @2 if (--a) goto again;");
  check_body("try { @1 ++a; } catch (...) { @1 --a; }");
  check_body("g();\n#pragma unroll\nfor (int i = 0; i < N; ++i) « @3 g(); »");
  check_body("@1 ++a;\n#pragma unroll\nfor (int i = 0; i < N; ++i) « @3\n#pragma unroll\nwhile (b) { @1 } »");
}

TEST_CASE("Every kind of function is counted, and nothing else") {
  check_text("struct S : B<(1 > 2)> { int n = 1; S(int a) : B{a + 1}, n(a) { @1 n += a; } public: ~S() { @1 --n; } };");
  check_text(
      "struct alignas(8) S { bool operator<(S o) const { @1 return n < o.n; } int operator()(int a) { @1 "
      "return -a; } S& operator=(S o) { @1 ++n; } };");
  check_text("namespace n { extern \"C\" { __attribute__((aiv)) void k(int a) { @1 ++a; } } }");
  check_text("template <class T = V<int>> auto S<T>::f(T a) noexcept(true) -> V<T> { @1 return a + 1; }");
  check_text("template <class T> concept C = requires(T a) { a + a; };");
  check_text("template <class T> requires requires(T a) { a + a; } void f(T a) { @1 ++a; }");
  check_text("constexpr auto twice = [](int a) { @1 return 2 * a; }; int table[2]{n + 1, 2}; int m{n + 1};");
  check_body("auto h = [&, c = a]<int M>(int d) mutable -> V<int> { @1 return d + M; }; g([&] { @1 ++a; });");
  check_body("struct L { int n : 4; int get() { @1 return n + 1; } };");
  check_body("if constexpr (requires(T t) { t + t; }) g(R\"(if (a) { ++a; })\");");
  check_body("@1 return ({ g(); a + 1; });");
}

TEST_CASE("Host code, vector functions and broken text stay as they are") {
  check_text("int main() { for (int i = 0; i < 9; ++i) g(); }");
  check_text("void launch(int a) { k<<<a + 1>>>(a); }");
  check_text("void f(int a) {const ::ascsim::isa::VectorScope ascsim_scope{}; while (a) --a; }");
  check_body("if (const ::ascsim::isa::VectorScope ascsim_scope{}; true) { while (a) --a; }");
  check_body("if (a) ++a; return a + 1");
  check_body("while (a) { --a;");
}

TEST_CASE("Only the user's files are counted, under the line of the loop or the function") {
  const std::string libraries =
      "# 1 \"k.cpp\"\n# 1 \"/usr/s.h\" 1 3\nint s(int a) { return -a; }\n# 2 \"k.cpp\" 2\n"
      "# 1 \"/own/o.h\" 1\nint o(int a) { return -a; }\n# 7 \"k.cpp\" 2\n";
  // g++ sets off what a system header's macro gives.
  const std::string macro = "\n# 11 \"k.cpp\" 3 4\n(9)\n# 11 \"k.cpp\"\n; }\n}\n";
  CHECK(counted(libraries + "void f(int a)\n{\n++a;\nwhile (a)\n{ a -= " + macro) ==
        libraries + "void f(int a)\n{ ::ascsim::isa::count_operations(1, 7);\n++a;\nwhile (a)\n" +
            "{ ::ascsim::isa::count_operations(2, 10); a -= " + macro);
}

}  // namespace
}  // namespace ascsim::test
