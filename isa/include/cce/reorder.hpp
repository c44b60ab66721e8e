// The CCE intrinsics that gather, sort and transpose.
#pragma once

#include "ascsim/elements.hpp"
#include "ascsim/machine/registers.hpp"
#include "ascsim/machine/reorder.hpp"
#include "cce/generation.hpp"

enum ub_addr8_t : uint8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };
enum vpart_t : uint8_t { L128, H128 };

template <typename T>
void vgather(T* dst, const uint32_t* offsets, uint64_t source, int64_t repeat_stride, int64_t repeats, ASCSIM_SITE) {
  using namespace ascsim::isa;
  ASCSIM_ONLY_ON_A2A3();
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "vgather takes elements of 16 or 32 bits");
  const VectorOperand to{address_in(Space::Ub, dst), 1, repeat_stride};
  issue(ops::vector_gather,
        {dtype_of<T>(), false, to, address_in(Space::Ub, offsets), {static_cast<uint32_t>(source)}, repeats}, site);
}

template <typename T>
void vgather(T* /*dst*/, const uint32_t* /*offsets*/, uint64_t /*config*/) {
  static_assert(sizeof(T) == 0, "ascsim does not support the packed form of vgather; pass its fields one by one");
}

template <typename T>
void vgatherb(T* dst, const uint32_t* offsets, uint64_t source, int64_t repeat_stride, int64_t block_stride,
              int64_t repeats, ASCSIM_SITE) {
  using namespace ascsim::isa;
  ASCSIM_ONLY_ON_A2A3();
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "vgatherb takes elements of 16 or 32 bits");
  const VectorOperand to{address_in(Space::Ub, dst), block_stride, repeat_stride};
  issue(ops::vector_gather,
        {dtype_of<T>(), true, to, address_in(Space::Ub, offsets), {static_cast<uint32_t>(source)}, repeats}, site);
}

template <typename T>
void vbitsort(T* dst, const T* values, const uint32_t* indices, int64_t repeats, ASCSIM_SITE) {
  using namespace ascsim::isa;
  static_assert(OneOf<T, float, half>, "vbitsort takes float or half");
  issue(ops::run_sort,
        {dtype_of<T>(), address_in(Space::Ub, dst), address_in(Space::Ub, values), address_in(Space::Ub, indices),
         repeats},
        site);
}

template <typename T>
void vmrgsort4(T* dst, T* const* lists, int64_t repeats, int64_t pairs0, int64_t pairs1, int64_t pairs2, int64_t pairs3,
               bool until_exhausted, int64_t list_bits, ASCSIM_SITE) {
  using namespace ascsim::isa;
  static_assert(OneOf<T, float, half>, "vmrgsort4 takes float or half");
  ListMerge merge{dtype_of<T>(), address_in(Space::Ub, dst), {}, {pairs0, pairs1, pairs2, pairs3}, list_bits, repeats};
  merge.until_exhausted = until_exhausted;
  // The array may end with the last list that takes part.
  for (int list = 0; list < kMergedLists && (list_bits >> list & 1) != 0; ++list)
    merge.lists[list] = address_in(Space::Ub, lists[list]);
  issue(ops::list_merge, merge, site);
}

template <typename T>
void vmrgsort4(T* dst, T* const* lists, uint64_t pairs, uint64_t config, ASCSIM_SITE) {
  const auto bits = [](uint64_t word, int first, int width) {
    return static_cast<int64_t>(ascsim::isa::BitField{first, width}.of(word));
  };
  vmrgsort4(dst, lists, bits(config, 0, 8), bits(pairs, 0, 16), bits(pairs, 16, 16), bits(pairs, 32, 16),
            bits(pairs, 48, 16), bits(config, 12, 1) != 0, bits(config, 8, 4), site);
}

inline int64_t get_vms4_sr(ASCSIM_SITE) {
  int64_t counts = 0;
  issue(ascsim::isa::ops::read_merged_counts, {ascsim::isa::results::kMergedCounts, sizeof counts}, site, &counts);
  return counts;
}

template <typename T>
void vtranspose(T* dst, const T* source, ASCSIM_SITE) {
  using namespace ascsim::isa;
  static_assert(sizeof(T) == 2, "vtranspose takes elements of 16 bits");
  issue(ops::square_transpose, {address_in(Space::Ub, dst), address_in(Space::Ub, source)}, site);
}

inline void set_va_reg_sb(ub_addr8_t which, const uint64_t* addresses, ASCSIM_SITE) {
  ascsim::isa::AddressListWrite write{which};
  for (uint32_t& address : write.addresses) address = static_cast<uint32_t>(*addresses++);
  issue(ascsim::isa::ops::address_list_write, write, site);
}

inline void vld_va_reg(ub_addr8_t which, const uint64_t* table, vpart_t part, ASCSIM_SITE) {
  using namespace ascsim::isa;
  issue(ops::address_list_load, {which, address_in(Space::Ub, table + (part == H128 ? kAddressesPerRegister : 0))},
        site);
}

inline void scatter_vnchwconv_b8(ub_addr8_t dst, ub_addr8_t source, int64_t repeats, int64_t dst_stride,
                                 int64_t source_stride, bool to_high_half, bool from_high_half, ASCSIM_SITE) {
  issue(ascsim::isa::ops::list_transpose,
        {1, {dst, dst_stride, to_high_half}, {source, source_stride, from_high_half}, repeats}, site);
}

inline void scatter_vnchwconv_b16(ub_addr8_t dst, ub_addr8_t source, int64_t repeats, int64_t dst_stride,
                                  int64_t source_stride, ASCSIM_SITE) {
  issue(ascsim::isa::ops::list_transpose, {2, {dst, dst_stride}, {source, source_stride}, repeats}, site);
}

inline void scatter_vnchwconv_b32(ub_addr8_t dst, ub_addr8_t source, int64_t repeats, int64_t dst_stride,
                                  int64_t source_stride, ASCSIM_SITE) {
  issue(ascsim::isa::ops::list_transpose, {4, {dst, dst_stride}, {source, source_stride}, repeats}, site);
}
