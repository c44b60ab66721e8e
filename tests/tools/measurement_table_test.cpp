// Tables of measurements as people keep them.
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tools/calibration/measurement.hpp"

namespace ascsim::test {
namespace {

using Rows = std::vector<std::pair<std::string, double>>;

// The names and times of a table's rows, and its notes.
struct Reading {
  explicit Reading(std::string_view text) {
    const ScratchFolder folder;
    std::ostringstream stream;
    for (const auto& row : calibration::read_measurements(folder.write("board.csv", text), stream))
      rows.emplace_back(row.name, row.board);
    notes = stream.str();
  }

  Rows rows;
  std::string notes;
};

TEST_CASE("Measurements may have a title, comments and a repeated header") {
  const std::string table = GENERATE(
      as<std::string>(), "Board times, March\n\nname;run;board\na;fa;12,5\n",
      "board,910B3\nname,run,board\na,fa,12.5\n",
      "# name,run,board\nname,run,board\n#cold\n# said,\"so\n\"# warm, later\",,\na,fa,12.5\nname,run,board\n",
      "# name,run,board\na,fa,12.5\n", ",name,run,board\n0,a,fa,12.5\n", "run,board,name\n#fa,1,b\nfa,12.5,a\n");
  CAPTURE(table);
  const Reading reading(table);
  CHECK(reading.rows == Rows{{"a", 12.5}});
  CHECK(reading.notes.empty());
}

TEST_CASE("Further columns are named and passed over, but a slip in a heading is refused") {
  const Reading reading("date,run,time,board,mte4_pct,日期\n1 May,fa,noon,3,7,五月\n");
  CHECK(reading.rows == Rows{{"fa", 3}});
  CHECK_THAT(reading.notes, Mentions("not read: 'date', 'time', 'mte4_pct', '日期'"));
  for (const auto& [typed, meant] : {std::pair<std::string, std::string>{"scael", "scale"},
                                     {"Metrics", "metric"},
                                     {"qualty", "quality"},
                                     {"chop", "chip"}}) {
    CHECK_THROWS_WITH(Reading("run,board," + typed + "\nfa,1,\n"), Mentions("the nearest is '" + meant + "'"));
  }
}

TEST_CASE("A measurement's name may start with a hash") {
  const Reading reading("name,run,board\n#1 small,fa,500\n\"# 2\",fa,4\n# off,fa,7\n#note,see below,later\n");
  CHECK(reading.rows == Rows{{"#1 small", 500}, {"# 2", 4}});
  CHECK_THAT(reading.notes, Mentions("a comment on line 4"));
}

TEST_CASE("A measurement such as 1,206 is read only as the other numbers tell, and with a note") {
  const auto first_of = [](const std::string& first, const std::string& second) {
    return Reading("run\tboard\na\t" + first + "\nb\t" + second);
  };
  CHECK_THROWS_WITH(first_of("1,206", "7"), Mentions("line 2: '1,206' is ambiguous, as it may be 1206 or 1.206"));
  CHECK_THROWS_WITH(first_of("1,206", "1.206"), Mentions("ambiguous"));
  CHECK_THROWS_WITH(first_of("1.206", "7,5"), Mentions("ambiguous"));
  CHECK(first_of("1,206", "7.5").rows[0].second == 1206);
  CHECK(first_of("1,206", "7,5").rows[0].second == 1.206);
  CHECK_THAT(first_of("1,206", "7,5").notes, Mentions("'1,206' on line 2 is read as 1.206"));
  for (const auto& [clear, value] : Rows{{"1.206", 1.206},
                                         {"0,206", 0.206},
                                         {"1206,125", 1206.125},
                                         {"1,206.5", 1206.5},
                                         {"1.206,5", 1206.5},
                                         {"1,206,000", 1206000},
                                         {"1 206", 1206}}) {
    CHECK(first_of(clear, "7").rows[0].second == value);
  }
  CHECK_THROWS_WITH(first_of("1,20,6", "7"), Mentions("must be a number"));
}

TEST_CASE("A number that commas have split is refused") {
  const std::string table = GENERATE(as<std::string>(), "run,board\nfa,1,206\n", "run,board,\nfa,1,206,\n",
                                     "run,board,notes\nfa,1,206,\n", "run,board,notes\nfa,1,206\n");
  CHECK_THROWS_WITH(Reading(table), Mentions("line 2") && Mentions("206"));
}

}  // namespace
}  // namespace ascsim::test
