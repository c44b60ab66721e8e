#include "models/chip.hpp"

#include <cstdlib>

namespace ascsim::models {

Chip::Chip(const sc_core::sc_module_name& name, const Context& context, int ai_cores)
    : sc_module(name),
      context_(context),
      log_("log", clock_),
      ffts_("ffts", clock_, spec_),
      global_memory_("global_memory", clock_, spec_),
      dispatcher_("dispatcher", clock_, spec_) {
  for (int ai_core = 0; ai_core < ai_cores; ++ai_core) {
    const std::string prefix = "core" + std::to_string(ai_core);
    cores_.push_back(std::make_unique<CubeCore>((prefix + "_cube").c_str(), UnitPlace{clock_, spec_, {ai_core, 0}}));
    for (const int part : {1, 2}) {
      cores_.push_back(std::make_unique<VectorCore>((prefix + "_vector" + std::to_string(part - 1)).c_str(),
                                                    UnitPlace{clock_, spec_, {ai_core, part}}));
    }
  }
  for (const auto& core : cores_) {
    core->log(log_);
    core->cross_core(ffts_);
    core->global_memory(global_memory_);
    dispatcher_.cores(*core);
  }
}

void Chip::configure(const ChipSpec& spec) {
  const auto wanted = static_cast<size_t>(spec.cores) * kCoresPerAiCore;
  if (present != nullptr) {
    for (const auto& core : present->cores_) core->release_buffers();
  }
  if (present == nullptr || present->cores_.size() < wanted) {
    setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 0);
    // What is replaced stays in memory, so that happens only once.
    static auto& built = *new std::vector<Chip*>;
    const Context context;
    present = built.emplace_back(new Chip("chip", context, built.empty() ? spec.cores : kMaxAiCores));
    sc_core::sc_start(sc_core::SC_ZERO_TIME);  // ends the elaboration
  }
  present->spec_ = spec;
}

JobResult Chip::run(const Job& job) {
  context_.enter();
  clock_.set(job.begin);
  log_.begin_launch(job.log);
  ffts_.begin_launch(job.blocks, job.blocks * (job.uses_cube ? job.vectors_per_cube : 1), job.vectors_per_cube);
  global_memory_.begin_launch(job.l2, &job.kernel);
  JobResult result{.cores = dispatcher_.begin_launch(job)};
  used_.clear();
  for (const CoreId id : result.cores) used_.emplace_back(cores_[id.index()].get())->begin_launch(job.jitter_seed);

  // This returns when no event is left: either the launch is over or everyone waits.
  simulate();

  result.unstarted_blocks = dispatcher_.unstarted_blocks();
  Cause ending = dispatcher_.last_finish();
  result.end = ending.time();
  if (dispatcher_.all_finished()) {
    for (const CoreId id : result.cores) {
      if (const auto bytes = cores_[id.index()]->unclaimed_results()) result.unclaimed.push_back({id, *bytes});
    }
    result.untaken = ffts_.untaken();
  } else {
    ending = give_up(result);
  }
  result.critical_path = ending.steps(result.end);
  return result;
}

// Work that is in flight lands first, so that the unfinished waits reach the end of the timeline.
Cause Chip::give_up(JobResult& result) {
  Cause ending = dispatcher_.last_finish();
  result.end = clock_.now();
  for (const Core* core : used_) {
    core->collect_blocked(result.deadlocked);
    result.end = std::max(result.end, core->last_activity());
    ending.take_if_later(core->drained());
  }
  clock_.set(result.end);
  for (Core* core : used_) core->abandon();
  simulate();
  static constexpr Label kHang{.name = "hang"};
  const auto lane = static_cast<uint16_t>(lane_of({}, isa::Pipe::Scalar));
  return ending.then({&kHang, lane, Activity::Kind::Hang}, std::max(result.end, ending.time()));
}

void Chip::list_queued(InstructionSet& instructions) const {
  for (const Core* core : used_) core->list_queued(instructions);
}

void Chip::simulate() {
  sc_core::sc_start();
  clock_.catch_up();
}

}  // namespace ascsim::models
