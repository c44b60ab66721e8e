// The colours of a pipeline diagram, and what they stand for.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "traces/pictures/pictures.hpp"

namespace ascsim::traces::pictures {

struct Ink {
  std::string meaning;
  std::string_view colour;
};

// An index into Palette::inks().
using InkId = size_t;

class Palette {
 public:
  explicit Palette(std::span<const Panel> panels);

  // In the legend's order.
  const std::vector<Ink>& inks() const { return inks_; }
  InkId work(const Timeline& timeline, const Track& track, const Slice& slice) const;
  InkId unit_flag() const { return inks_.size() - 2; }
  InkId hang() const { return inks_.size() - 1; }

 private:
  std::vector<Ink> inks_;
  std::map<std::string, InkId> stages_;  // empty if the colours stand for pipes
};

}  // namespace ascsim::traces::pictures
