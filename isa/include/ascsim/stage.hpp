// What the driver turns `#pragma ascsim stage NAME` into.
#pragma once

namespace ascsim::isa {

// Returns the name that held before; null stands for none.
const char* exchange_stage(const char* name);

// Calls belong to the stage while this lives.
class Stage {
 public:
  explicit Stage(const char* name) : outer_(exchange_stage(name)) {}
  ~Stage() { exchange_stage(outer_); }
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

 private:
  const char* outer_;
};

}  // namespace ascsim::isa
