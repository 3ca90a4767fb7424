// fix and gen on the kernel's headers, judged by GCC and by running programs.

#include <llvm/ADT/StringExtras.h>

#include <filesystem>
#include <map>

#include "abi/catalog.hpp"
#include "model/layout.hpp"
#include "support/compilers.hpp"
#include "support/reading.hpp"

namespace abiparity::test {
namespace {

namespace fs = std::filesystem;

Words installed(Words headers) {
  std::erase_if(headers, [](const std::string& it) {
    return !fs::exists("/usr/i686-linux-gnu/include/" + it);
  });
  return headers;
}

/// They compile together, and have many records that differ. Later kernels lack some of DRM's.
const Words headers = installed({"drm/drm.h",       "drm/i915_drm.h",       "drm/radeon_drm.h",
                                 "drm/mga_drm.h",   "drm/via_drm.h",        "linux/btrfs.h",
                                 "linux/capi.h",    "linux/cdrom.h",        "linux/fb.h",
                                 "linux/fd.h",      "linux/filter.h",       "linux/hdreg.h",
                                 "linux/ipmi.h",    "linux/kd.h",           "linux/mtio.h",
                                 "linux/sysinfo.h", "linux/usbdevice_fs.h", "linux/videodev2.h",
                                 "mtd/mtd-abi.h",   "rdma/ib_user_mad.h",   "linux/fdreg.h",
                                 "linux/i2c-dev.h", "linux/ppp_defs.h",     "linux/agpgart.h",
                                 "drm/r128_drm.h",  "drm/savage_drm.h",     "linux/dvb/frontend.h",
                                 "linux/hpet.h",    "linux/pg.h",           "linux/vt.h"});

/// What the kernel's records have too little of.
constexpr const char* own_header = R"(#pragma once
struct bits { char c; unsigned long long a : 40, b : 30; long s : 5; int : 3; unsigned t : 9; long l; };
struct grid { struct { short k; long v[2]; } rows[2][3]; struct bits bits; double d; _Bool on; };
)";

/// One source for both sides. The 32-bit program fills each record at random, lists its values and
/// writes it. The 64-bit one converts it, lists it, and sends it back for the first to compare.
constexpr const char* harness = R"(
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
static int filling;
static uint64_t next(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state ^ state >> 29;
}
#define NUMBER(m) if (filling) m = next(); else printf(#m " %lld\n", (long long)m);
#define REAL(m) if (filling) m = (int)next(); else printf(#m " %f\n", (double)m);
#define POINTER(m) if (filling) m = (__typeof__(m))(uintptr_t)next(); \
  else printf(#m " %llu\n", (unsigned long long)(uintptr_t)m);
#define BITMAP(m, bits) for (unsigned b = 0, w = 8 * sizeof m[0]; b < bits; b++) \
  if (filling) m[b / w] |= (next() >> 40 & 1UL) << b % w; else printf("%d", (int)(m[b / w] >> b % w & 1));
#ifdef __LP64__
#include "compat.h"
#define TRIP(type, twin, stem) { static type x; static twin t; \
  assert(fread(&t, sizeof t, 1, in) == 1); \
  memset(&x, 0xaa, sizeof x); assert(stem##_from_compat(&x, &t) == 0); visit_##stem(&x); \
  memset(&t, 0xaa, sizeof t); assert(stem##_to_compat(&t, &x) == 0); fwrite(&t, sizeof t, 1, out); }
#else
#define TRIP(type, twin, stem) { static type x, back; \
  filling = 1; visit_##stem(&x); filling = 0; visit_##stem(&x); fwrite(&x, sizeof x, 1, out); \
  assert(!in || (fread(&back, sizeof x, 1, in) == 1 && !memcmp(&x, &back, sizeof x))); }
#endif
)";

/// Statements that reach every value. The model gives only the names; GCC lays them out.
std::string visit(const std::vector<Member>& user, const std::vector<Member>& kernel,
                  const std::string& prefix) {
  std::string code;
  for (const auto [index, member] : llvm::enumerate(user)) {
    const auto other = member.name.empty() ? kernel.begin() + static_cast<std::ptrdiff_t>(index)
                                           : std::ranges::find(kernel, member.name, &Member::name);
    if (other >= kernel.end() || member.bit_size == 0) continue;
    if (member.purpose != Purpose::Data &&
        (member.bit_size != other->bit_size || member.type.extents != other->type.extents)) {
      continue;
    }
    const Type& type = member.type;
    std::string name = prefix + member.name;
    if (type.extents != other->type.extents && type.element_bits != other->type.element_bits) {
      code += text("BITMAP({0}, {1})\n", name, member.bit_size);
      continue;
    }
    for (const std::uint64_t extent : type.extents) {
      const std::string i = text("i{0}", name.size());
      code += text("for (int {0} = 0; {0} < {1}; {0}++) ", i, extent);
      name += "[" + i + "]";
    }
    if (type.is_aggregate()) {
      code += "{\n" +
              visit(type.record ? type.record->members : member.members,
                    type.record ? other->type.record->members : other->members,
                    member.name.empty() ? name : name + ".") +
              "}\n";
      continue;
    }
    const char* number = type.kind == TypeKind::Float ? "REAL" : "NUMBER";
    code += text("{{ {0}({1}) }\n", type.kind == TypeKind::Pointer ? "POINTER" : number, name);
  }
  return code;
}

std::map<std::string, RecordPtr> records_of(const Words& paths, bool system,
                                            const std::string& abi) {
  std::map<std::string, RecordPtr> records;
  const Interface read =
      read_headers({.paths = paths, .system = system}, *llvm::cantFail(find_abi(abi)));
  for (const Unit& unit : read.units) {
    for (const RecordPtr& record : unit.records) records[record->name] = record;
  }
  return records;
}

class SlowKernel : public testing::Test, public Workspace {
 protected:
  /// Gives the number of records that made the trip.
  std::size_t round_trip(const Machine& machine, const Words& paths, bool system) const {
    const Words arguments = {"gen", "compat", "--pair", machine.pair(), "-o", "compat.h"};
    const Outcome made = abiparity(arguments + (system ? Words{"--system"} : Words{}) + paths);
    EXPECT_FALSE(contains(made.err, "unchecked"));
    const std::string compat = read("compat.h");
    const auto kernel = records_of(paths, system, machine.kernel);

    std::string source = "#include <stddef.h>\n#include <stdint.h>\n";
    for (const std::string& header : paths) source += "#include \"" + header + "\"\n";
    source += harness;
    std::string trips;
    for (const auto& [name, record] : records_of(paths, system, machine.user)) {
      const std::string stem = name.substr(name.find(' ') + 1);
      if (!contains(compat, text("int {0}_from_compat({1} *", stem, name))) continue;
      source += text("static void visit_{0}({1} *{0}) {{\n{2}}\n", stem, name,
                     visit(record->members, kernel.at(name)->members, stem + "->"));
      trips += text("TRIP({0}, {1} compat_{2}, {2})\n", name, record->is_union ? "union" : "struct",
                    stem);
    }
    write(
        "trip.c",
        source +
            "int main(int count, char **words) {\n"
            "FILE *out = fopen(words[1], \"w\"), *in = count > 2 ? fopen(words[2], \"r\") : 0;\n" +
            trips + "return fclose(out);\n}\n");
    EXPECT_TRUE(succeeds(run(Words{machine.user_compiler} + default_time_flags +
                             Words{"-static", "trip.c", "-o", "user"})));
    EXPECT_TRUE(succeeds(run({machine.kernel_compiler, "-static", "trip.c", "-o", "kernel"})));

    const Outcome sent = run(machine.user_runner + Words{path("user"), "sent"});
    const Outcome seen = run(machine.kernel_runner + Words{path("kernel"), "returned", "sent"});
    EXPECT_TRUE(succeeds(sent));
    EXPECT_TRUE(succeeds(seen));
    const std::size_t same = std::ranges::mismatch(sent.out, seen.out).in1 - sent.out.begin();
    const std::size_t line = sent.out.rfind('\n', same) + 1;
    EXPECT_EQ(sent.out.substr(line, 200), seen.out.substr(line, 200));
    EXPECT_GT(sent.out.size(), trips.size());
    EXPECT_TRUE(succeeds(run(machine.user_runner + Words{path("user"), "again", "returned"})));
    return llvm::count(trips, '\n');
  }

  void expect_round_trips(const Machine& machine) const {
    write("own.h", own_header);
    EXPECT_EQ(round_trip(machine, {path("own.h")}, false), 2U);
    write(".abiparity.yaml",
          "schema: 1\ncompat: [{record: struct usbdevfs_urb, member: iso_frame_desc, count: 0}]\n");
    const std::size_t count = round_trip(machine, headers, true);
    EXPECT_GE(count, 80U);
    std::printf("%zu records made the trip on %s\n", count, machine.pair().c_str());
  }
};

TEST_F(SlowKernel, ConvertersRoundTripBetweenI386AndX8664) {
  REQUIRE_PROGRAMS(x86.programs())
  expect_round_trips(x86);
  const std::tuple<const char*, int, int> sizes[] = {{"sock_fprog", 8, 16},
                                                     {"drm_version", 36, 64},
                                                     {"usbdevfs_urb", 44, 56},
                                                     {"btrfs_ioctl_send_args", 68, 72}};
  for (const auto& [name, narrow, wide] : sizes) {
    EXPECT_TRUE(
        contains(read("compat.h"), text("(sizeof(struct compat_{0}) == {1},", name, narrow)));
    EXPECT_TRUE(contains(read("compat.h"), text("(sizeof(struct {0}) == {1},", name, wide)));
    EXPECT_NE(read("trip.c").find(text("TRIP(struct {0},", name)), std::string::npos) << name;
  }
}

TEST_F(SlowKernel, ConvertersRoundTripBetweenPpcAndPpc64) {
  REQUIRE_PROGRAMS(power.programs())
  expect_round_trips(power);
}

TEST_F(SlowKernel, EveryGccAcceptsTheAssertions) {
  REQUIRE_PROGRAMS(cross_compilers)
  ASSERT_TRUE(succeeds(abiparity(Words{"gen", "asserts", "--system", "-o", "pins.c"} + headers)));
  EXPECT_GT(llvm::StringRef(read("pins.c")).count("\nABIPARITY_"), 4000U);
  for (const std::string& gcc : cross_compilers) {
    EXPECT_TRUE(succeeds(run(Words{gcc} + default_time_flags + Words{"-fsyntax-only", "pins.c"})))
        << gcc;
  }
}

TEST_F(SlowKernel, FixMendsNineInTenAndAllStillCompiles) {
  REQUIRE_PROGRAMS(x86.programs())
  for (const char* folder :
       {"asm", "asm-generic", "drm", "linux", "misc", "mtd", "rdma", "sound", "video", "xen"}) {
    fs::create_directories(path("tree"));
    fs::copy(fs::path("/usr/i686-linux-gnu/include") / folder, path("tree") + "/" + folder,
             fs::copy_options::recursive);
  }

  const Outcome outcome = abiparity({"fix", "--write", "--pair", x86.pair(), "tree"});
  const std::size_t mended = llvm::StringRef(outcome.err).count(": mended '");
  const std::size_t left = llvm::StringRef(outcome.err).count(": left '");
  std::printf("mended %zu root causes and left %zu\n", mended, left);
  // Those that an unread branch shapes must be left, so they are counted apart.
  std::size_t unproven = 0;
  for (const char* reason : {"no side reads", "not every mix", "at fault only with", " with -D"})
    unproven += llvm::StringRef(outcome.err).count(reason);
  EXPECT_LT(unproven, 30U);
  EXPECT_GT(mended, (left - unproven) * 9);
  EXPECT_EQ(abiparity({"fix", "--pair", x86.pair(), "tree"}).out, "");

  // A header that fails must have failed before: the compiler's own tree is the original.
  const Outcome verdicts =
      run({"sh", "-c", R"(cd tree && find * -name '*.h' | while read -r header; do
    compiles() { echo "#include <$header>" | "$0" "$@" -fsyntax-only -w -xc - 2>/dev/null; }
    if compiles -I.; then echo "$header"; elif compiles; then echo "$header" >&2; fi
  done)",
           x86.user_compiler});
  EXPECT_GT(llvm::count(verdicts.out, '\n'), 800);
  EXPECT_EQ(verdicts.err, "");
}

}  // namespace
}  // namespace abiparity::test
