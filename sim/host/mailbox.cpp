#include "sim/host/mailbox.hpp"

#include <fcntl.h>
#include <unistd.h>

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

void post(const Ticket& ticket, const Posting& posting) {
  if (!ticket.path.empty())
    std::ofstream(ticket.path) << static_cast<int>(posting.status) << ' ' << posting.has_results;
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
