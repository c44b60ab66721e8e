#include "isa/text/instructions/copies.hpp"

#include "ascsim/machine/product.hpp"
#include "isa/text/instructions/scaled.hpp"
#include "pto/instructions/gather_global.hpp"

namespace ascsim::isa::text::tiles {
namespace {

// A view's type does not hold its layout. While the text is read it is taken to suit the tile, and the run checks it.
template <typename Record, typename Issue>
Issuer with_view(const Use& use, const Signature& signature, int tile, int view, Record record, Issue issue_checked) {
  const std::vector<Value> known = use.static_values();
  record.tile = known[static_cast<size_t>(tile)].tile;
  record.global = known[static_cast<size_t>(view)].global;
  record.global.layout = record.tile.layout == Layout::Zn ? Layout::Dn : std::min(record.tile.layout, Layout::Nz);
  if constexpr (requires { record.indices; }) record.global.layout = Layout::Nd;
  use.require_accepted(refusal_of(signature, record, use.architecture()));

  return
      [=, &signature, target = use.architecture(), position = use.argument(view).position](Values values, Site site) {
        Record call = record;
        call.tile = values[static_cast<size_t>(tile)].tile;
        call.global = values[static_cast<size_t>(view)].global;
        if constexpr (requires { call.indices; }) call.indices = values[call.indices.number - 1U].tile;
        Rules rules(signature, target);
        check_layouts(rules, call);
        if (const char* broken = rules.refusal().rule)
          throw TextError(position, std::string(signature.name) + " " + broken);
        issue_checked(call, site);
      };
}

template <typename Record>
auto issuing(DefinitionOf<Record> definition) {
  return [definition](const Record& call, Site site) { issue(definition, call, site); };
}

Issuer load_tile(const Use& use) {
  use.require(use.integer("init_out_buffer") == 0, 1, "does not support init_out_buffer; use pto.texpands");
  if (use.tile(1).space == Space::L1 && use.type(1).fractal_bytes == kScaleFractalBytes) return load_scales(use);
  return with_view(use, signatures::tload, 1, 0, Load{}, [target = use.architecture()](const Load& call, Site site) {
    issue_load(ops::tload, call, target, Call{site});
  });
}

Issuer prefetch(const Use& use) {
  return issuer_of(use, signatures::tprefetch, ops::tprefetch, [](const Given& given) {
    return Prefetch{given.tile(1), given.global(0)};
  });
}

// The dialect names no Coalesce mode: indices of the tile's own shape pick elements, and others pick rows.
TableAccess access_by(const Use& use, int data) {
  constexpr int kIndices = 1;
  const TileOperand &values = use.tile(data), indices = use.static_values()[kIndices].tile;
  return {.indices = indices,
          .by_rows = indices.rows != values.rows || indices.cols != values.cols ||
                     !may_equal(indices.valid_rows, values.valid_rows) ||
                     !may_equal(indices.valid_cols, values.valid_cols)};
}

Issuer gather_from_table(const Use& use) {
  TableAccess access = access_by(use, 2);
  access.beyond =
      beyond_of(static_cast<pto::GatherOOB>(use.choice("gatherOob", {"undefined", "clamp", "wrap", "zero"})));
  return with_view(use, signatures::mgather, 2, 0, access, issuing(ops::mgather));
}

Issuer scatter_to_table(const Use& use) {
  TableAccess access = access_by(use, 0);
  access.beyond =
      beyond_of(static_cast<pto::ScatterOOB>(use.choice("scatterOob", {"undefined", "skip", "clamp", "wrap"})));
  access.update = static_cast<pto::ScatterAtomicOp>(use.choice("scatterAtomicOp", {"none", "add", "max", "min"}));
  access.last_wins = access.update == pto::ScatterAtomicOp::None;
  return with_view(use, signatures::mscatter, 0, 2, access, issuing(ops::mscatter));
}

}  // namespace

Issuer store_plain_tile(const Use& use) {
  use.require(use.choice("stPhase", {"unspecified", "partial", "final"}) == 0 &&
                  use.choice("reluPreMode", {"no_relu", "normal_relu"}) == 0 && use.out() == 1,
              0, "needs an acc tile for stPhase, ReLU and quantisation");
  const Store store{.adds = use.choice("atomicType", {"atomic_none", "atomic_add"}) == 1};
  return with_view(use, signatures::tstore_plain, 0, 1, store, issuing(ops::tstore_plain));
}

void add_copies(Table& table) {
  // The assembler copies a view's layout onto its loads and stores.
  table.push_back({"tload", {"g>t"}, load_tile, {"layout", "init_out_buffer"}});
  table.push_back({"tprefetch", {"g>t"}, prefetch, {"layout"}});
  table.push_back({"mgather", {"gt>t"}, gather_from_table, {"gatherOob"}});
  table.push_back({"mscatter", {"tt>g"}, scatter_to_table, {"scatterAtomicOp", "scatterOob"}});
}

}  // namespace ascsim::isa::text::tiles
