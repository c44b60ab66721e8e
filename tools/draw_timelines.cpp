// Draws the first AI core of some traces on one time axis, as an SVG on standard output. It makes the README's picture.
#include <iostream>
#include <list>

#include "tools/compare/readers.hpp"
#include "traces/pictures/pictures.hpp"

int main(int argc, char** argv) {
  try {
    if (argc < 2) throw std::runtime_error("usage: ascsim-draw TRACE... > PICTURE.svg");
    std::list<ascsim::traces::Timeline> timelines;
    std::vector<ascsim::traces::Panel> panels;
    for (const std::filesystem::path path : std::span(argv + 1, argv + argc))
      panels.push_back({path.stem(), &timelines.emplace_back(ascsim::compare::read_trace(path))});
    std::cout << ascsim::traces::draw_pipeline(panels);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
