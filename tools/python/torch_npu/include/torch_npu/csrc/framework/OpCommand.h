// How an extension hands its launch to PyTorch's queue. Here it runs at once.
#pragma once

#include <c10/util/Exception.h>

#include <functional>
#include <string>

#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace at_npu::native {

class OpCommand {
 public:
  static void RunOpApi(const std::string& name, const std::function<int()>& launch, bool /*waits*/ = false) {
    const int status = launch();
    TORCH_CHECK(status == 0, name, " failed with ", status);
  }
  static void RunOpApiV2(const std::string& name, const std::function<int()>& launch, bool waits = false) {
    RunOpApi(name, launch, waits);
  }

  OpCommand& Name(const std::string& name) { return name_ = name, *this; }
  OpCommand& SetCustomHandler(const std::function<int()>& launch) { return launch_ = launch, *this; }
  void Run() const {
    TORCH_CHECK(launch_, "ascsim does not have the vendor's operator ", name_);
    RunOpApi(name_, launch_);
  }

 private:
  std::string name_;
  std::function<int()> launch_;
};

}  // namespace at_npu::native
