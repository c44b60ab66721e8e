#include "tools/compiler/launch_rewriter.hpp"

#include <algorithm>

#include "tests/support/catch.hpp"
#include "tools/compiler/dependencies.hpp"
#include "tools/compiler/kernel_survey.hpp"

namespace ascsim::compiler {
namespace {

std::string rewritten(const std::string& source) {
  return rewrite_launches(source, 7, [](auto&&...) { return Placement::Present; });
}

std::string launch_of(const std::string& callee, const std::string& name, const std::string& configuration) {
  return " ::ascsim::isa::launcher<7ULL, ::ascsim::isa::Presence::Present>([](auto&... ascsim_arguments) -> void { " +
         callee + "(ascsim_arguments...); }, \"" + name + "\", " + configuration + ")";
}

TEST_CASE("a launch becomes a call of the launcher") {
  const auto [before, callee, name] = GENERATE(table<std::string, std::string, std::string>({
      {"", "add", "add"},
      {"if (ready) ", "add<float, (3 > 2), Pair<int, int>>", "add"},
      {"else ", "::ns::inner::add<1>\n  ", "add"},
      {"return ", "Family<T>::template add<2>", "add"},
      {"{ ", "(add<1>)", "add"},
  }));
  CHECK(rewritten(before + callee + "<<<n >> 1, nullptr, s->get()>>>(x, y);") ==
        before + launch_of(callee, name, "n >> 1, nullptr, s->get()") + "(x, y);");
}

TEST_CASE("text that only looks like a launch is left alone") {
  const std::string text = GENERATE("// k<<<1>>>()\n", "/* k<<<1>>>() */", "s = \"k<<<1>>>(\\\"\";",
                                    "s = R\"x(\" k<<<1>>>())x\";", "c = '\"'; n = 1'000; s = \"<<<\";",
                                    "friend S& operator<<<T>(S&, T);", "A<B<C<int>>>(x);", "\"open", "R\"");
  CHECK(rewritten(text) == text);
}

TEST_CASE("a launch across lines keeps every line's number") {
  const std::string source = "a<1><<<\n1,\nnullptr>>>\n(x);\nb<<<2>>>();\n";
  const std::string result = rewritten(source);
  CHECK(std::ranges::count(result, '\n') == 5);
  CHECK(result.ends_with("\n(x);\n" + launch_of("b", "b", "2") + "();\n"));
}

TEST_CASE("the mark of a device function is dropped and an index of that name is kept") {
  CHECK(rewrite_launches("[aicore] int f() { return a[aicore]; }", 7, {}) == "    int f() { return a[aicore]; }");
  CHECK(rewrite_launches("[host,aicore] int f() { return a[host]; }", 7, {}) == "      int f() { return a[host]; }");
}

TEST_CASE("a malformed launch is refused at its line") {
  CHECK_THROWS_WITH(rewritten("\n# 40 \"k.cpp\"\n\nadd<<<1, nullptr>>(x);"), Mentions("k.cpp:41: a launch must"));
  CHECK_THROWS_WITH(rewritten("\n\n; <<<1>>>(x);"), Mentions("line 3"));
}

TEST_CASE("device assembly that reads a register becomes a store") {
  CHECK(rewritten("asm volatile(\"MOV %0, SYS_CNT\\n\"\n : \"+l\"(ticks));") ==
        "::ascsim::isa::store_register(\n::get_sys_cnt(), (ticks));");
  CHECK(rewritten("asm volatile(\"\" ::: \"memory\");") == "asm volatile(\"\" ::: \"memory\");");
}

TEST_CASE("the vendor's flags are sorted from the compiler's") {
  const CompileOptions options = parse_compile_options(
      {"-xcce", "-Xhost-start", "-mllvm", "-cce-aicore-stack-size=0x8000", "--cce-aicore-arch=dav-c310-vec", "-I",
       "a b", "-O2", "-std=c++17", "--cce-fatobj-link", "-lascendcl", "-l", "m", "-shared", "-ok.so"});
  CHECK(options.flags == Command{"-I", "a b", "-O2"});
  CHECK(options.link_words == Command{"-lm"});
  CHECK(options.architectures == std::vector{isa::Architecture::A5});
  CHECK(options.core_kinds == std::vector{isa::CoreKind::Vector});
  CHECK((options.product == Product::SharedLibrary && options.output == "k.so"));
  CHECK(parse_compile_options({"--npu-arch=dav-2201"}).core_kinds.empty());
  CHECK_THROWS_WITH(parse_compile_options({"--npu-arch=dav-c100"}), Mentions("dav-c220"));
  CHECK(parse_compile_options({"--cce-pto-auto-enable"}).flags.back() == "-D__PTO_AUTO__");
}

TEST_CASE("file names survive a list of dependencies") {
  const FileSet files = {"/a b/算子#1.hpp", "/cost$.hpp"};
  CHECK(parse_dependencies(format_dependencies("object", files)) == files);
}

TEST_CASE("a kernel's source tells which cores it needs") {
  const auto cores = [](const std::string& on_cube, const std::string& on_vector) {
    const std::string helpers =
        "namespace n { template <class T = int> using V = Tile<TileType::Vec, T>; "
        "struct Mm { void go() { TMATMUL(c, a, b); } }; extern \"C\" { void other() { TileAcc<float> x; } } } ";
    const auto cube = KernelSurvey(helpers + on_cube, {}).traits_of("k"),
               vector = KernelSurvey(helpers + on_vector, {}).traits_of("k");
    return std::string(needs_core(isa::CoreKind::Cube, cube, vector) ? "C" : "") +
           (needs_core(isa::CoreKind::Vector, cube, vector) ? "V" : "");
  };
  const auto unguarded = [&](const std::string& kernel) { return cores(kernel, kernel); };
  CHECK(unguarded("void k() { n::V<> t; }") == "V");
  CHECK(unguarded("template <int N> void k() { n::Mm().go(); }") == "C");
  CHECK(unguarded("void k(int* p) { *p = 1; }") == "V");
  CHECK(unguarded("__attribute__((aic)) void k() {}") == "C");
  CHECK(cores("void k() { n::Mm().go(); }", "void k() { n::V<> t; }") == "CV");
  CHECK(cores("void k() { wait_flag_dev(1); }", "void k() { n::V<> t; }") == "CV");
  CHECK(cores("void k() {}", "void k() { n::V<> t; }") == "V");
  CHECK(cores("", "void k() {}") == "V");
  CHECK(unguarded("void k();").empty());
  CHECK(unguarded("template <int N = 1 << 10, enable_if_t<(N > 1), int> = 0> void k() { n::Mm().go(); }") == "C");
  CHECK(unguarded("void mm() { n::Mm().go(); } void run() { mm<<<1>>>(); } void k(int run) { a.mm(); }") == "V");
}

TEST_CASE("a launch's template arguments count and kernels of one name must agree") {
  const KernelSurvey survey(
      "using L1 = Tile<TileType::Mat>; template <class T> void generic() {} "
      "namespace a { void k() { L1 t; } } namespace b { void k() { Tile<TileType::Vec> t; } }",
      {});
  CHECK(survey.traits_of("generic", tokenise("generic<L1>")).value_or(KernelTraits{}).uses_cube);
  CHECK(survey.traits_of("k").value_or(KernelTraits{}).is_ambiguous);
}

}  // namespace
}  // namespace ascsim::compiler
