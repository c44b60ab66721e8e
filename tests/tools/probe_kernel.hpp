#pragma once

namespace probe {

struct Sighting {
  int core_macro;  // 1 on the cube, 2 on a vector core
  int architecture;
  int last_ticket;  // from a function-local static that starts at 100
};

// Each core takes two tickets, or five, and writes its sighting at 3 * block + part.
void launch(int blocks, bool twice, Sighting* sightings);

// Called by the initialiser of a global in the kernel's file.
int count_construction();

}  // namespace probe
