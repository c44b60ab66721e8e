#include "isa/machine/form.hpp"

#include <xxhash.h>

#include <algorithm>

#include "isa/machine/hash.hpp"

namespace ascsim::isa {
namespace {

// A kernel whose scalars or addresses never repeat must not fill the host's memory.
constexpr size_t kMostKept = 1 << 13;
constexpr int64_t kMostInstructionsKept = 1 << 16;

}  // namespace

std::vector<const Plan*> Form::plans() const {
  std::vector<const Plan*> all;
  for (const Step& step : steps) {
    if (const auto* part = std::get_if<SharedPart>(&step.what)) all.push_back(part->get());
  }
  for (const Plan& plan : reach) all.push_back(&plan);
  return all;
}

const SharedForm& Forms::of(const Invocation& call, const SharedConfiguration& before) {
  const std::span<const uint64_t> record = call.words();
  const uint64_t hash =
      hash_of(XXH3_64bits(record.data(), record.size_bytes()), reinterpret_cast<uintptr_t>(&call.definition()),
              reinterpret_cast<uintptr_t>(before.get()));
  if (const auto found = forms_.find(hash); found != forms_.end()) {
    const Entry& known = found->second;
    if (known.definition == &call.definition() && known.before == before && std::ranges::equal(known.record, record))
      return known.form;
  }
  if (forms_.size() >= kMostKept || instructions_kept_ >= kMostInstructionsKept) {
    forms_.clear();
    instructions_kept_ = 0;
  }
  SharedForm form = follow(call, before, nullptr);
  for (const Step& step : form->steps) {
    if (const auto* part = std::get_if<SharedPart>(&step.what)) instructions_kept_ += (*part)->slots;
  }
  return (forms_[hash] = {&call.definition(), {record.begin(), record.end()}, before, std::move(form)}).form;
}

SharedForm Forms::follow(const Invocation& call, const SharedConfiguration& before, Lowering::CatchUp catch_up) {
  Form form{.name = call.definition().name, .after = before};
  Lowering out(architecture_, *before, call.tiles(), std::move(catch_up));
  try {
    call.definition().lower(out, call.words().data());
    static_cast<Lowering::Outcome&>(form) = out.finish();
    if (out.configuration() != *before) form.after = shared(out.configuration());
  } catch (const OperandError& error) {
    static_cast<Lowering::Outcome&>(form) = out.abandon();
    form.error = error;
  }
  if (form.name.empty()) form.name = form.first_name.empty() ? "an intrinsic" : form.first_name;
  return std::make_shared<const Form>(std::move(form));
}

SharedConfiguration Forms::shared(const Configuration& configuration) {
  if (configurations_.size() >= kMostKept) configurations_ = {{initial_->hash(), initial_}};
  SharedConfiguration& known = configurations_[configuration.hash()];
  if (!known || *known != configuration) known = std::make_shared<const Configuration>(configuration);
  return known;
}

}  // namespace ascsim::isa
