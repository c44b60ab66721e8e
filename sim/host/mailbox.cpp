#include "sim/host/mailbox.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <fstream>

namespace ascsim::sim {

namespace fs = std::filesystem;

Ticket take_ticket(const fs::path& mailbox) {
  for (int number = 1; !mailbox.empty(); ++number) {
    const fs::path path = mailbox / std::to_string(number);
    const int descriptor = open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor >= 0) {
      close(descriptor);
      return {number, path};
    }
    if (errno != EEXIST) break;
  }
  return {};
}

// Allocates nothing, as it also tells that the memory has run out.
void post(const Ticket& ticket, const Posting& posting) {
  const int descriptor = open(ticket.path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  const std::array text = {static_cast<char>('0' + static_cast<int>(posting.status)), ' ',
                           posting.has_results ? '1' : '0'};
  [[maybe_unused]] const ssize_t written = write(descriptor, text.data(), text.size());
  close(descriptor);
}

std::vector<Posting> read_postings(const fs::path& mailbox) {
  std::vector<Posting> postings;
  while (std::ifstream ticket{mailbox / std::to_string(postings.size() + 1)}) {
    int status = 0;
    bool has_results = false;
    ticket >> status >> has_results;
    postings.push_back({static_cast<ExitStatus>(status), has_results});
  }
  return postings;
}

fs::path posted_summary(const fs::path& mailbox, int ticket) { return mailbox / (std::to_string(ticket) + ".json"); }

fs::path folder_of_process(const fs::path& folder, int ticket) {
  return ticket == 1 ? folder : folder / ("process_" + std::to_string(ticket));
}

}  // namespace ascsim::sim
