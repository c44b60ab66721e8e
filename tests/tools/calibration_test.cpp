// `ascsim validate` and `ascsim fit`.
#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/source_folder.hpp"

namespace ascsim::test {
namespace {

constexpr std::string_view kRun = "probe-exchange --rounds 8 --timing-only";

bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

TEST_CASE("Every family of board measurements is within its bound, as the docs show it") {
  const CommandResult result = command("validate");
  INFO(result.out << result.err);
  CHECK(result.status == 0);
  std::ostringstream page;
  page << std::ifstream(source_folder() + "/docs/accuracy.md").rdbuf();
  INFO("`tools/dev samples` remakes the table");
  CHECK(has(page.str(), result.out));
}

TEST_CASE("Validation gives each row's error, and fails past the bound") {
  const ScratchFolder folder;
  const double time = time_of(std::string(kRun));
  const auto validate = [&](double board) {
    return command("validate --json", {folder.write("board.csv", fmt::format("run,board\n{},{}\n", kRun, board))});
  };
  const CommandResult near = validate(time / 1.04);
  CHECK(near.status == 0);
  CHECK(std::abs(sim::Json::parse(near.out)["rows"][0]["error_pct"].get<double>() - 4) < 1e-6);
  CHECK(validate(time / 1.06).status == 1);
}

TEST_CASE("Measurements open as spreadsheets save them") {
  const ScratchFolder folder;
  const std::string table =
      GENERATE("\xef\xbb\xbfRun,Board\r\n{0},12.5\r\n\r\n", "run;board\n{0};12,5\n",
               "# our board, cold\nboard\trun\n 12.5 \t\"{0}\"", "run,board,,\r{0},1.25e1,,\r,,,\r",
               "sep=;\r\nRun;Board;Cube Pct;Notes\r\n{0};12,5;;a warm day\r\n");
  const CommandResult result =
      command("validate --json", {folder.write("board.csv", fmt::format(fmt::runtime(table), kRun))});
  INFO(result.err);
  const sim::Json rows = sim::Json::parse(result.out)["rows"];
  REQUIRE(rows.size() == 1);
  CHECK(rows[0]["board"] == 12.5);
}

TEST_CASE("A bad table is refused with its cause") {
  const ScratchFolder folder;
  const auto [table, cause] = GENERATE(
      Catch::Generators::table<std::string, std::string>({{"", "a line of headings"},
                                                          {"run,bord\nfa,1\n", "the nearest is 'board'"},
                                                          {"run,board\nfa,12 us\n", "line 2: board is '12 us'"},
                                                          {"run,board\nfa,12,5\n", "'5' stands under no heading"},
                                                          {"run,board\n\"fa,1\n", "a quote is never closed"},
                                                          {"run,board\nfa --chip 950,1\n", "has the column 'chip'"},
                                                          {"run,board\nfa --s1 0,1\n", "cannot run"}}));
  const CommandResult result = command("validate", {folder.write("board.csv", table)});
  CAPTURE(table, result.err);
  CHECK(result.status == 2);
  CHECK(has(result.err, cause));
}

TEST_CASE("The only family cannot be left out") {
  const ScratchFolder folder;
  const std::string table = folder.write("board.csv", fmt::format("family,run,board\nonly,{},12\n", kRun));
  const CommandResult result = command("fit --leave-out only", {table});
  CHECK(result.status == 2);
  CHECK(has(result.err, "no measurement is left"));
}

TEST_CASE("A family that is left out is predicted by the others, and not by its own times") {
  const ScratchFolder folder;
  const auto row = [](std::string_view family, int rows, double slower) {
    const std::string run = fmt::format("probe-read --rows {} --cols 4096 --l2 cold --timing-only", rows);
    return fmt::format("{},{},{},{}\n", family, run, slower * time_of(run + " --set hbm.gb_per_s=900"),
                       slower == 1 ? "micro" : "whole");
  };
  // The last family took twice as long as its board should have, so an honest prediction is off by half.
  const std::string table = folder.write(
      "board.csv", "family,run,board,fit\n" + row("probes", 3072, 1) + row("probes", 6144, 1) + row("odd", 4608, 2));
  const CommandResult result = command("fit --leave-out-each", {table});
  INFO(result.out << result.err);
  CHECK(std::abs(std::stod(result.out.substr(result.out.find("mean of the families") + 20)) - 50) < 3);
}

TEST_CASE("Names stay text in the plot") {
  const ScratchFolder folder;
  command("validate --plot",
          {folder / "plot.svg",
           folder.write("board.csv", fmt::format("family,run,board\n<b>&\x1b\uffff中,{},12\n", kRun))});
  CHECK(has(folder.read("plot.svg"), "&lt;b&gt;&amp;\ufffd\ufffd中"));
  CHECK_FALSE(has(folder.read("plot.svg"), "<b>"));
}

TEST_CASE("A fit to another board's times predicts a run that it never saw") {
  const ScratchFolder folder;
  const auto run = [](int rows) {
    return fmt::format("probe-read --rows {} --cols 4096 --l2 cold --timing-only", rows);
  };
  const auto on_board = [&](int rows) { return time_of(run(rows) + " --set hbm.gb_per_s=900"); };
  const std::string table = folder.write(
      "board.csv", fmt::format("run,board\n{},{}\n{},{}\n", run(3072), on_board(3072), run(6144), on_board(6144)));
  REQUIRE(command("fit --out", {folder / "mine.json", table}).status == 0);
  CHECK(time_of(run(12288)) < 0.75 * on_board(12288));
  CHECK(std::abs(time_of(run(12288) + " --chip " + folder / "mine.json") / on_board(12288) - 1) < 0.03);
}

}  // namespace
}  // namespace ascsim::test
