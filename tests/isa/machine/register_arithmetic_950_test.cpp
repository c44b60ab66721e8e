// The register instructions that compute, each against a plain formula, under seeded predicates.
#include <cmath>

#include "tests/isa/machine/register_trial.hpp"

namespace ascsim::test {
namespace {

// In `formula`, t is the trial and i the lane. In `call`, d is the result, x and y the sources, and p the predicate.
#define EXPECT_LANES(T, call, formula)                                                                           \
  {                                                                                                              \
    INFO(#call);                                                                                                 \
    RegisterTrial<T> t(__LINE__);                                                                                \
    t.run([&](auto& d, [[maybe_unused]] auto& x, [[maybe_unused]] auto& y, [[maybe_unused]] auto& p) { call; }); \
    t.expect(                                                                                                    \
        t.kLanes, [&]([[maybe_unused]] int i) -> double { return formula; }, tolerance_of<T>());                 \
  }
#define EXPECT_ACTIVE(T, call, formula) EXPECT_LANES(T, call, t.is_on(i) ? (formula) : 0)

template <typename T>
double tolerance_of() {
  return std::is_integral_v<T> ? 0 : sizeof(T) == 2 ? 1e-3 : 1e-6;
}

int whole(double value) { return static_cast<int>(value); }

TEMPLATE_TEST_CASE("Register arithmetic goes by lane", "", float, half, int32_t, int16_t){
    EXPECT_ACTIVE(TestType, vadd(d, x, y, p), t.a(i) + t.b(i)) EXPECT_ACTIVE(TestType, vsub(d, x, y, p),
                                                                             t.a(i) - t.b(i))
        EXPECT_ACTIVE(TestType, vmul(d, x, y, p), t.a(i) * t.b(i)) EXPECT_ACTIVE(TestType, vdiv(d, x, y, p),
                                                                                 t.a(i) / t.b(i))
            EXPECT_ACTIVE(TestType, vmax(d, x, y, p),
                          std::max(t.a(i), t.b(i))) EXPECT_ACTIVE(TestType, vmin(d, x, y, p), std::min(t.a(i), t.b(i)))
                EXPECT_ACTIVE(TestType, vmula(d, x, y, p),
                              t.old(i) + t.a(i) * t.b(i)) EXPECT_ACTIVE(TestType, vmadd(d, x, y, p),
                                                                        t.old(i) * t.a(i) + t.b(i))
                    EXPECT_ACTIVE(TestType, vaxpy(d, x, 3, p),
                                  t.old(i) + t.a(i) * 3) EXPECT_ACTIVE(TestType, vadds(d, x, 3, p), t.a(i) + 3)
                        EXPECT_ACTIVE(TestType, vmuls(d, x, 3, p),
                                      t.a(i) * 3) EXPECT_ACTIVE(TestType, vmaxs(d, x, 3, p), std::max(t.a(i), 3.0))
                            EXPECT_ACTIVE(TestType, vmins(d, x, 3, p),
                                          std::min(t.a(i), 3.0)) EXPECT_ACTIVE(TestType, vneg(d, x, p), -t.a(i))
                                EXPECT_ACTIVE(TestType, (vsub(d, x, y, p), vabs(d, d, p)), std::abs(t.a(i) - t.b(i)))
                                    EXPECT_ACTIVE(TestType, (vsub(d, x, y, p), vrelu(d, d, p)),
                                                  std::max(t.a(i) - t.b(i), 0.0))
                                        EXPECT_ACTIVE(TestType, vabsdif(d, x, y, p), std::abs(t.a(i) - t.b(i)))
                                            EXPECT_ACTIVE(TestType, vdup(d, 7, p), 7)
                                                EXPECT_ACTIVE(TestType, vdup(d, x, p, POS_HIGHEST), t.a(t.kLanes - 1))
                                                    EXPECT_LANES(TestType, vbr(d, 7), 7)
                                                        EXPECT_LANES(TestType, vci(d, 5), 5 + i)
                                                            EXPECT_LANES(TestType, vadd(d, x, y, p, MODE_MERGING),
                                                                         t.is_on(i) ? t.a(i) + t.b(i) : t.old(i))
                                                                EXPECT_LANES(TestType, vmov(d, x, p, MODE_MERGING),
                                                                             t.is_on(i) ? t.a(i) : t.old(i))
                                                                    EXPECT_LANES(TestType, vsel(d, x, y, p),
                                                                                 t.is_on(i) ? t.a(i) : t.b(i))}

TEMPLATE_TEST_CASE("Registers of reals have their functions", "", float, half){
    EXPECT_ACTIVE(TestType, vexp(d, x, p), std::exp(t.a(i))) EXPECT_ACTIVE(TestType, vln(d, x, p), std::log(t.a(i)))
        EXPECT_ACTIVE(TestType, vsqrt(d, x, p), std::sqrt(t.a(i)))
            EXPECT_ACTIVE(TestType, (vneg(d, x, p), vlrelu(d, d, 0.5, p)), -t.a(i) / 2)
                EXPECT_ACTIVE(TestType, (vneg(d, x, p), vprelu(d, d, y, p)), -t.a(i) * t.b(i))
                    EXPECT_ACTIVE(TestType, (vmuls(d, x, 0.25, p), vtrc(d, d, ROUND_C, p)), std::ceil(t.a(i) / 4))
                        EXPECT_ACTIVE(float, vexpdif(d, x, y, p, PART_EVEN), std::exp(t.a(i) - t.b(i)))}

TEMPLATE_TEST_CASE("Registers of integers have logic and shifts", "", int32_t, int16_t){
    EXPECT_ACTIVE(TestType, vand(d, x, y, p), whole(t.a(i)) & whole(t.b(i)))
        EXPECT_ACTIVE(TestType, vor(d, x, y, p), whole(t.a(i)) | whole(t.b(i)))
            EXPECT_ACTIVE(TestType, vxor(d, x, y, p), whole(t.a(i)) ^ whole(t.b(i)))
                EXPECT_ACTIVE(TestType, vnot(d, x, p), ~whole(t.a(i)))
                    EXPECT_ACTIVE(TestType, vmod(d, x, y, p), whole(t.a(i)) % whole(t.b(i)))
                        EXPECT_ACTIVE(TestType, vshl(d, x, y, p), whole(t.a(i)) << whole(t.b(i)))
                            EXPECT_ACTIVE(TestType, vshr(d, x, y, p), whole(t.a(i)) >> whole(t.b(i)))
                                EXPECT_ACTIVE(TestType, vshls(d, x, 2, p), t.a(i) * 4)
                                    EXPECT_ACTIVE(TestType, vshrs(d, x, 1, p), whole(t.a(i)) / 2)
                                        EXPECT_LANES(TestType, vselr(d, x, y), t.a(whole(t.b(i))))}

TEST_CASE("Wide register arithmetic gives carries and high halves") {
  vector_bool carry;
  vector_u32 other;
  EXPECT_ACTIVE(uint32_t, (vsubc(carry, other, x, y, p), vdup(d, 1, carry)), t.a(i) >= t.b(i))
  EXPECT_ACTIVE(uint32_t, (vnot(x, x, p), vaddc(carry, other, x, y, p), vaddcs(carry, d, y, y, carry, p)),
                2 * t.b(i) + (t.b(i) > t.a(i)))
  EXPECT_ACTIVE(uint32_t, (vshls(x, x, 28, p), vmull(other, d, x, y, p)), whole(t.a(i) * t.b(i)) / 16)
}

TEMPLATE_TEST_CASE("Comparisons make predicates, which combine", "", float, int16_t) {
  vector_bool q, r;
  EXPECT_ACTIVE(TestType, (vcmp_eq(q, x, y, p), vdup(d, 1, q)), t.a(i) == t.b(i))
  EXPECT_ACTIVE(TestType, (vcmp_ne(q, x, y, p), vdup(d, 1, q)), t.a(i) != t.b(i))
  EXPECT_ACTIVE(TestType, (vcmp_lt(q, x, y, p), vdup(d, 1, q)), t.a(i) < t.b(i))
  EXPECT_ACTIVE(TestType, (vcmp_le(q, x, y, p), vdup(d, 1, q)), t.a(i) <= t.b(i))
  EXPECT_ACTIVE(TestType, (vcmps_gt(q, x, 4, p), vdup(d, 1, q)), t.a(i) > 4)
  EXPECT_ACTIVE(TestType, (vcmps_ge(q, x, 4, p), pnot(q, q, p), vdup(d, 1, q)), t.a(i) < 4)
  const auto both = [&](auto& x, auto& y) { vcmps_gt(q, x, 4, pset_b8(PAT_ALL)), vcmps_gt(r, y, 4, pset_b8(PAT_ALL)); };
  EXPECT_ACTIVE(TestType, (both(x, y), pand(q, q, r, p), vdup(d, 1, q)), t.a(i) > 4 && t.b(i) > 4)
  EXPECT_ACTIVE(TestType, (both(x, y), por(q, q, r, p), vdup(d, 1, q)), t.a(i) > 4 || t.b(i) > 4)
  EXPECT_ACTIVE(TestType, (both(x, y), pxor(q, q, r, p), vdup(d, 1, q)), (t.a(i) > 4) != (t.b(i) > 4))
  EXPECT_LANES(TestType, (both(x, y), psel(q, q, r, p), vdup(d, 1, q)), (t.is_on(i) ? t.a(i) : t.b(i)) > 4)
}

TEST_CASE("Predicates come from patterns, counts and each other") {
  vector_bool q, r;
  uint32_t count = 70;
  EXPECT_LANES(float, vdup(d, 1, pset_b32(PAT_VL8)), i < 8)
  EXPECT_LANES(float, vdup(d, 1, pset_b32(PAT_M3)), i % 3 == 0)
  EXPECT_LANES(float, vdup(d, 1, pset_b16(PAT_VL8)), i < 4)
  EXPECT_LANES(float, (plt_b32(count, POST_UPDATE), vdup(d, 1, plt_b32(count, POST_UPDATE))), i < 6)
  CHECK(count == 0);
  EXPECT_LANES(int16_t, (punpack(q, p, HIGHER), vdup(d, 1, q)), t.bit(128 + i))
  EXPECT_LANES(int8_t, (ppack(q, p, LOWER), vdup(d, 1, q)), i < 128 && t.bit(2 * i))
  EXPECT_LANES(float, (pintlv_b32(q, r, p, pset_b32(PAT_ALL)), vdup(d, 1, r)), i % 2 == 1 || t.is_on(32 + i / 2))
  EXPECT_LANES(float, (pdintlv_b32(q, r, p, p), vdup(d, 1, r)), t.is_on((2 * i + 1) % 64))
}

// Over the active lanes of a run.
template <typename T>
double fold(RegisterTrial<T>& trial, int first, int count, double start, double (*step)(double, double)) {
  for (int lane = first; lane < first + count; ++lane) start = trial.is_on(lane) ? step(start, trial.a(lane)) : start;
  return start;
}

double sum(double left, double right) { return left + right; }

template <typename T>
int first_with(RegisterTrial<T>& trial, double value) {
  int lane = 0;
  while (!trial.is_on(lane) || trial.a(lane) != value) ++lane;
  return lane;
}

template <typename T>
int active_before(RegisterTrial<T>& trial, int end) {
  return whole(fold(trial, 0, end, 0, [](double count, double) { return count + 1; }));
}

template <typename T>
double nth_active(RegisterTrial<T>& trial, int index) {
  for (int lane = 0; lane < trial.kLanes; ++lane) {
    if (trial.is_on(lane) && index-- == 0) return trial.a(lane);
  }
  return 0;
}

TEST_CASE("Reductions put their results low, with an extreme's first index"){
    EXPECT_LANES(float, vcadd(d, x, p), i == 0 ? fold(t, 0, 64, 0, sum) : 0)
        EXPECT_LANES(float, vcgadd(d, x, p), i < 8 ? fold(t, 8 * i, 8, 0, sum) : 0)
            EXPECT_LANES(float, vcpadd(d, x, p), i < 32 ? fold(t, 2 * i, 2, 0, sum) : 0)
                EXPECT_LANES(int16_t, vcgmax(d, x, p), i < 8 ? fold(t, 16 * i, 16, INT16_MIN, std::fmax) : 0)
                    EXPECT_LANES(int16_t, vcgmin(d, x, p), i < 8 ? fold(t, 16 * i, 16, INT16_MAX, std::fmin) : 0)
                        EXPECT_LANES(int32_t, vcmax(d, x, p),
                                     i == 0   ? fold(t, 0, 64, 0, std::fmax)
                                     : i == 1 ? first_with(t, fold(t, 0, 64, 0, std::fmax))
                                              : 0) EXPECT_LANES(int32_t, vcmin(d, x, p),
                                                                i == 0   ? fold(t, 0, 64, 9, std::fmin)
                                                                : i == 1 ? first_with(t, fold(t, 0, 64, 9, std::fmin))
                                                                         : 0)}

TEST_CASE("Lanes are zipped, packed, squeezed and counted") {
  vector_s16 other;
  vector_s32 wide;
  EXPECT_LANES(int16_t, vintlv(other, d, x, y), i % 2 == 0 ? t.a(64 + i / 2) : t.b(64 + i / 2))
  EXPECT_LANES(int16_t, vdintlv(d, other, x, y), i < 64 ? t.a(2 * i) : t.b(2 * i - 128))
  EXPECT_LANES(int16_t, vpack(d, reinterpret_cast<vector_s32&>(x), HIGHER), i < 64 ? 0 : t.a(2 * i - 128))
  EXPECT_LANES(int16_t, (vneg(x, x, pset_b8(PAT_ALL)), vunpack(wide, x, LOWER), vmov(d, wide)),
               i % 2 == 0 ? -t.a(i / 2) : -1)
  EXPECT_LANES(int16_t, vsqz(d, x, p), nth_active(t, i))
  EXPECT_LANES(int16_t, vusqz(d, p), active_before(t, i))
  const auto counted = [](RegisterTrial<uint16_t>& trial, int least, int most) {
    int count = 0;
    for (int byte = 0; byte < 256; ++byte)
      count +=
          trial.bit(byte) && trial.at<uint8_t>(kLeft, byte) >= least && trial.at<uint8_t>(kLeft, byte) <= most ? 1 : 0;
    return count;
  };
  EXPECT_LANES(uint16_t, dhistv2(d, x, p, Bin_N0), t.old(i) + counted(t, i, i))
  EXPECT_LANES(uint16_t, chistv2(d, x, p, Bin_N0), t.old(i) + counted(t, 0, i))
}

TEST_CASE("A register's cast keeps narrow values inside the wide lanes") {
  vector_f32 wide;
  vector_f8e4m3 small;
  vector_f8e8m0 scale;
  EXPECT_ACTIVE(bfloat16_t, (vcvt(scale, x, p, ROUND_C, PART_EVEN), vcvt(d, scale, p, PART_EVEN)),
                std::exp2(std::ceil(std::log2(t.a(i)))))
  EXPECT_ACTIVE(bfloat16_t, (vcvt(scale, x, p, ROUND_Z, PART_EVEN), vcvt(d, scale, p, PART_EVEN)),
                std::exp2(std::floor(std::log2(t.a(i)))))
  EXPECT_LANES(half, (vcvt(wide, x, p, PART_ODD), vcvt(d, wide, pset_b32(PAT_ALL), ROUND_R, RS_ENABLE, PART_EVEN)),
               i % 2 == 0 && t.is_on(i + 1) ? t.a(i + 1) : 0)
  EXPECT_ACTIVE(int32_t, (vcvt(wide, x, p, ROUND_R), vmuls(wide, wide, -0.25, p), vcvt(d, wide, p, ROUND_F, RS_ENABLE)),
                std::floor(-t.a(i) / 4))
  EXPECT_ACTIVE(float, (vcvt(small, x, p, ROUND_R, RS_ENABLE, PART_P2), vcvt(d, small, pset_b8(PAT_ALL), PART_P2)),
                t.a(i))
  EXPECT_LANES(float, (vcvt(small, x, p, ROUND_R, RS_ENABLE, PART_P2), vcvt(d, small, pset_b8(PAT_ALL), PART_P1)), 0)
}

}  // namespace
}  // namespace ascsim::test
