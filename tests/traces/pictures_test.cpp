// Pictures of timelines that are built by hand, at a cycle a nanosecond.
#include "traces/pictures/pictures.hpp"

#include "tests/support/catch.hpp"
#include "traces/text/markup.hpp"

namespace ascsim::test {
namespace {

using isa::Pipe;
using namespace traces;

Slice slice(int64_t begin, int64_t end, SliceKind kind = SliceKind::Work) { return {Cycles(begin), Cycles(end), kind}; }

// A load, a product that waits for it, and a store that waits on the unit flag, in 2 us.
Timeline product() {
  Timeline timeline{.clock_mhz = 1000, .end = Cycles(2000)};
  Slice store = slice(1000, 2000);
  store.waited = Cycles(500);
  store.held_until = Cycles(1500);
  timeline.tracks = {{{}, Pipe::Mte2, {slice(0, 550)}},
                     {{}, Pipe::Cube, {slice(0, 600, SliceKind::Wait), slice(600, 1510)}},
                     {{}, Pipe::Fix, {store}}};
  return timeline;
}

std::string svg_of(const Timeline& timeline, const std::string& title = "a title") {
  return draw_pipeline(std::array{Panel{title, &timeline}});
}

TEST_CASE("The terminal's timeline tells work from waits") {
  CHECK(draw_in_terminal(product(), 0, 40) ==
        "core0.cubecore0                work wait\n"
        "  mte2    █████▄                28%   0%\n"
        "  cube    ······█████████▁      46%  30%\n"
        "  fixpipe           ~~~~~█████  25%  25%\n"
        "          ┬─────────┬────────┬\n"
        "  us      0         1        2\n"
        "  █ work  ▄ partly  ▁ a little\n"
        "  · waiting  ~ waiting on the unit flag\n");
}

TEST_CASE("Timelines with different clocks share one axis") {
  const Timeline slow = product();
  Timeline fast = product();
  fast.clock_mhz = 2000;
  const std::array panels = {Panel{"slow", &slow}, Panel{"fast", &fast}};
  CHECK_THAT(draw_in_terminal(panels, 40),
             Mentions("  fixpipe           ~~~~~█████  25%") && Mentions("  fixpipe      ~~▄██            25%"));
  // 820 pixels from 140 on, less the gap after a bar.
  CHECK_THAT(draw_pipeline(panels), Mentions("M755.0 65h204.5") && Mentions("M447.5 137h102.0"));
}

TEST_CASE("A window's axis starts where the window does") {
  Timeline timeline = product();
  timeline.begin = Cycles(1000);
  CHECK_THAT(draw_in_terminal(timeline, 0, 40),
             Mentions("  fixpipe ~~~~~~~~~~██████████  50%  50%") && Mentions("1.0       1.5"));
}

TEST_CASE("A wait that never ends shows, however late it begins") {
  Timeline timeline = product();
  Slice hang = slice(2000, 2000, SliceKind::Wait);
  hang.finished = false;
  timeline.tracks[0].slices.push_back(hang);
  CHECK_THAT(draw_in_terminal(timeline, 0, 40), Mentions("x  28%") && Mentions("x waiting for ever"));
  CHECK_THAT(svg_of(timeline), Mentions("waiting for ever"));
}

TEST_CASE("An empty timeline says so") {
  CHECK(draw_in_terminal(product(), 3, 80) == "AI core 3 ran nothing in the trace\n");
  CHECK_THAT(svg_of(Timeline()), Mentions("No instruction ran") && !Mentions("nan"));
}

TEST_CASE("The diagram is coloured by stage if there are stages, and else by pipe") {
  Timeline timeline = product();
  CHECK_THAT(svg_of(timeline), Mentions(">load<") && Mentions("<path stroke='#d9d9d9' d='M550.0 65h204.5'/>"));
  timeline.texts = {"", "QK"};
  timeline.tracks[0].slices[0].stage = timeline.tracks[1].slices[1].stage = TextId{1};
  CHECK_THAT(svg_of(timeline), Mentions(">QK<") && Mentions(">no stage<") && !Mentions(">load<") &&
                                   Mentions("<path stroke='#4c78a8' d='M140.0 37") &&
                                   Mentions("<path stroke='#4c78a8' d='M386.0 51"));
}

TEST_CASE("The diagram stays small, however many slices there are") {
  Timeline timeline{.clock_mhz = 1000, .end = Cycles(2000000), .tracks = {{{}, Pipe::Cube}}};
  for (int64_t i = 0; i < 200000; ++i) timeline.tracks[0].slices.push_back(slice(10 * i, 10 * i + 5));
  const std::string svg = svg_of(timeline);
  CHECK(svg.size() < 4000);
  CHECK_THAT(svg, Mentions("opacity='0.5' d='M140.0 37h820.0'"));
}

TEST_CASE("Users' text stays text") {
  CHECK_THAT(svg_of(product(), "<b>&'\x01"), Mentions(">&lt;b&gt;&amp;&#39;\xef\xbf\xbd<"));
  CHECK_THAT(svg_of(product(), std::string(83, 'a') + "µ and more"), Mentions("aaa…<"));
  CHECK(printable("µ\xe2(\n\x1b") == "µ\xef\xbf\xbd( \xef\xbf\xbd");
  CHECK(csv_cell("plain") == "plain");
  CHECK(csv_cell("-1.5") == "-1.5");
  CHECK(csv_cell("-1+A2") == "'-1+A2");
  CHECK(csv_cell("\t=A1") == "' =A1");
  CHECK(csv_cell("a,\"b\"") == R"("a,""b""")");
}

}  // namespace
}  // namespace ascsim::test
