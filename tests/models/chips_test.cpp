// The built-in chips, and chip files.
#include "isa/errors.hpp"
#include "models/chips/chip_catalog.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"

namespace ascsim::models {
namespace {

int64_t kib(const ChipSpec& spec, isa::Space space) { return spec.capacity[isa::index_of(space)].count() / 1024; }

std::string objection_to(std::string_view text) {
  try {
    parse_chip(text, "mine");
  } catch (const RequestError& error) {
    return error.what();
  }
  return "accepted";
}

std::string with_figures(const std::string& figures) { return R"({"base": "910b1", "figures": {)" + figures + "}}"; }

TEST_CASE("The six built-in chips have their documented cores and clocks and buffers") {
  const std::map<std::string, std::pair<int, double>> documented = {{"910b1", {24, 1850}}, {"910b2", {24, 1800}},
                                                                    {"910b3", {20, 1800}}, {"910b4", {20, 1500}},
                                                                    {"a3", {24, 1800}},    {"950", {32, 1650}}};
  REQUIRE(built_in_chips().size() == documented.size());
  for (const std::string& name : built_in_chips()) {
    CAPTURE(name);
    const ChipSpec spec = load_chip(name);
    const bool a5 = name == "950";
    CHECK(std::pair(spec.cores, spec.clock_mhz) == documented.at(name));
    CHECK((spec.architecture == isa::Architecture::A5) == a5);
    CHECK(spec.system_counter_mhz == (a5 ? 1000 : 50));
    CHECK(kib(spec, isa::Space::Ub) == (a5 ? 256 : 192));
    CHECK(kib(spec, isa::Space::L1) == 512);
    CHECK(kib(spec, isa::Space::L0a) == 64);
    CHECK(kib(spec, isa::Space::L0b) == 64);
    CHECK(kib(spec, isa::Space::L0c) == (a5 ? 256 : 128));
    for (const auto& [key, figure] : spec.figures) CHECK((figure.origin != Origin::User && !figure.source.empty()));
  }
}

TEST_CASE("SoC names are found in any letter case") {
  for (const std::string& name : vendor_soc_names()) CHECK_NOTHROW(load_chip(name));
  CHECK(load_chip("ASCEND910b3").cores == 20);
  CHECK(load_chip("910B4").clock_mhz == 1500);
  CHECK(load_chip("ascend910_9599").cores == 36);
  CHECK(load_chip("ascend910_9599").architecture == isa::Architecture::A5);
  CHECK_THROWS_WITH(load_chip("Ascend910C3"), Mentions("the nearest is 'Ascend910B3'"));
}

TEST_CASE("Each 950DT has the HBM and L2 of the vendor's platform files") {
  const std::array<int64_t, 8> gib = {144, 96, 126, 84, 96, 64, 84, 56}, mib = {128, 128, 112, 112, 128, 128, 112, 112};
  for (const std::string& name : vendor_soc_names()) {
    if (!name.starts_with("Ascend950DT")) continue;
    CAPTURE(name);
    const auto variant = static_cast<size_t>(name.back() - '1');
    CHECK(kib(load_chip(name), isa::Space::Gm) == gib.at(variant) << 20);
    CHECK(load_chip(name).l2.capacity.count() == mib.at(variant) << 20);
  }
}

TEST_CASE("No chip calls its fit validated, and each gives an error outside the fit") {
  for (const std::string& name : vendor_soc_names()) {
    const std::string line = load_chip(name).validation;
    CHECK_THAT(line, Mentions("off by"));
    CHECK((line.starts_with("fitted") || line.starts_with("not validated")));
  }
}

TEST_CASE("A chip file overrides some figures of its base") {
  const test::ScratchFolder folder;
  const ChipSpec spec = load_chip(folder.write("mine.json", R"({"base": "910b4", "figures": {"cores": 8}})"));
  CHECK(spec.name == "mine");
  CHECK(spec.cores == 8);
  CHECK(spec.figures.at("cores").origin == Origin::User);
  CHECK(spec.clock_mhz == 1500);
  CHECK_THROWS_WITH(load_chip(folder / "absent.json"), Mentions("absent.json") && Mentions("missing"));
}

TEST_CASE("A chip survives being written and read again") {
  ChipSpec spec = load_chip(GENERATE("910b3", "950", "Ascend910_9599"));
  apply_setting(spec, " l2.gb_per_s = 1234.5 ");
  const ChipSpec again = parse_chip(chip_to_json(spec), "other");
  CHECK(again.l2.gb_per_s == 1234.5);
  CHECK(again.cores == spec.cores);
  CHECK(again.architecture == spec.architecture);
  CHECK(chip_to_json(again) == chip_to_json(spec));
}

TEST_CASE("A chip file may have CRLF and comments") {
  CHECK(parse_chip("{\r\n// mine\r\n\"base\": 950, /* fewer */ \"figures\": {\"cores\": 4}\r\n}\r\n", "x").cores == 4);
}

TEST_CASE("An unknown key is refused with the nearest name") {
  CHECK_THAT(objection_to(with_figures(R"("clock_mzh": 1)")), Mentions("the nearest is 'clock_mhz'"));
  CHECK_THAT(objection_to(R"({"base": "910b1", "figure": {}})"), Mentions("the nearest is 'figures'"));
  CHECK_THAT(objection_to(R"({"base": "950", "figures": {"path.l1_to_gm.setup_cycles": 1}})"), Mentions("no figure"));
}

TEST_CASE("A figure out of range is refused with the nearest valid value") {
  CHECK_THAT(objection_to(with_figures(R"("cores": 0)")), Mentions("the nearest valid value is 1"));
  CHECK_THAT(objection_to(with_figures(R"("cores": 1e30)")), Mentions("the nearest valid value is 64"));
  CHECK_THAT(objection_to(with_figures(R"("cores": 2.5)")), Mentions("whole number"));
  CHECK_THAT(objection_to(with_figures(R"("cores": "8")")), Mentions("without quotes"));
}

TEST_CASE("A malformed chip file is refused with the reason") {
  CHECK_THAT(objection_to(with_figures(R"("cores": 2, "Cores": 3)")), Mentions("stands twice"));
  CHECK_THAT(objection_to(R"({"format": 2, "novelty": 1})"), Mentions("newer ascsim"));
  CHECK_THAT(objection_to(R"({"figures": {}})"), Mentions("names no base"));
  CHECK_THAT(objection_to(R"({"base": "910b9"})"), Mentions("base is unknown"));
  CHECK_THAT(objection_to(R"({"architecture": "a5"})"), Mentions("names no base"));
  CHECK_THAT(objection_to(R"({"base": )"), Mentions("not valid JSON"));
  CHECK_THAT(objection_to(""), Mentions("not valid JSON"));
  CHECK_THAT(objection_to("[]"), Mentions("must be a JSON object"));
  CHECK_THAT(objection_to(std::string(100000, '[')), Mentions("nested deeper"));
}

TEST_CASE("A setting needs a known key and a valid number") {
  ChipSpec spec = load_chip("910b1");
  for (const char* setting : {"cores", "cores=", "cores=8x", "cores=nan", "clock_mhz=inf", "=1", "core=1"}) {
    CAPTURE(setting);
    CHECK_THROWS_AS(apply_setting(spec, setting), RequestError);
  }
  CHECK(spec.cores == 24);
}

}  // namespace
}  // namespace ascsim::models
