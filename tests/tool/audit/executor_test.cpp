// The executor on small C functions, held against what GCC makes of them. It needs no kernel.

#include <llvm/ADT/StringExtras.h>

#include "abi/catalog.hpp"
#include "audit/tiny_kernel.hpp"
#include "kernel_audit/ir/lower.hpp"
#include "kernel_audit/symbolic/run.hpp"

namespace abiparity::test {
namespace {

using namespace symbolic;

class Executor : public testing::Test {
 protected:
  /// Runs `f(a, b)` once, on symbols.
  Trace run(const std::string& source, llvm::StringRef name = "f", unsigned turns = 20) {
    if (!linker_) {
      write_tiny_kernel(folder_);
      folder_.write("f.c", "#include <tiny.h>\n" + source);
      build_.emplace(llvm::cantFail(KernelBuild::open(folder_.path("kernel"))));
      linker_.emplace(*build_, std::vector<std::string>(), [&](const std::string& path) {
        return audit::lower_file(
            {path, llvm::cantFail(parse_pairs(Words{"i386:x86_64"})).front().kernel,
             build_->flags_for(path)},
            {build_->source_folder()});
      });
    }
    Expected<const code::File&> file = linker_->file(folder_.path("f.c"));
    if (!file) {
      ADD_FAILURE() << toString(file.takeError());
      return Trace();
    }
    const auto symbol = llvm::find_if(
        file->symbols, [&](const code::Symbol& it) { return file->strings[it.name] == name; });
    return symbolic::run(world, *linker_,
                         {.handlers = {{&*file, &*symbol}},
                          .arguments = {a, b},
                          .home = &*file,
                          .effort = {.appetite = Appetite::All, .turns = turns}});
  }

  Model with(std::uint64_t first, std::uint64_t second) const {
    Model model(false);
    model.set(a, first);
    model.set(b, second);
    return model;
  }

  World world{false};
  const Term a = world.terms.read(world.terms.source(Origin::Program, "a"), 0, 8);
  const Term b = world.terms.read(world.terms.source(Origin::Program, "b"), 0, 8);
  Workspace folder_;

 private:
  std::optional<KernelBuild> build_;
  std::optional<audit::Linker> linker_;
};

const char* const bodies[] = {
    "return a < b ? a * 3 - b : (unsigned char)(a ^ b) >> 1;",
    "int x = a; x >>= 3; x /= 5; short y = b; y *= 3; return x % 7 + y + (x < (unsigned)y);",
    "unsigned char c = a; c += b; c <<= 1; _Bool t = b; return c++ + t + !a;",
    "switch (a & 7) { case 0: b++; case 1: b += 2; break; case 3 ... 5: return b; default: b = -b; "
    "} return b * 2;",
    "long s = 0; for (int i = 0; i < (a & 7); i++) { if (i == (b & 3)) continue; if (i == 5) "
    "break; s += i * b; } return s;",
    "int i = a & 3; again: b += i; if (i-- > 0) goto again; return b;",
    "int i = 0; do { b = b * 3 + 1; } while (++i < (a & 3)); return b;",
    "for (int i = 0; i < (a & 3); i++) { if (b & 1) goto out; switch (b & 6) { case 2: b++; } "
    "if (a & 4) goto out; return 7; } b += 9; out: return b;",
    "if (a & 1) goto in; while (b & 1) { b++; in: a += 5; } return a + b;",
    "struct { unsigned x : 3; int y : 7; u64 z : 40; } s = {1, -2, 3}; s.y = a; s.z += b; s.x++; "
    "return s.x + s.y + (s.z >> 9);",
    "union { u64 whole; u16 parts[4]; u8 bytes[8]; } u = {a}; u.parts[b & 3] = 7; return u.whole "
    ">> 12 ^ u.bytes[b & 7];",
    "long x = 1, y = 2, *p = a & 1 ? &x : &y; *p += b; return x * 5 + y;",
    "struct pair p = swapped((struct pair){a, b}), q = p; q.first++; return p.first * 3 + q.first "
    "- q.second;",
    "static const int table[] = {3, 1, 4, 1, 5}; return table[(u64)a % 5] + (a && b) + (a || b++) "
    "+ b;",
    "long (*pick)(long) = a & 2 ? twice : negated; return pick(b) + (b ?: 9);",
    "int n[4] = {a, b}, *p = n + 1; *++p = 8; return (p - n) + n[0] + n[1] + n[2] + n[3];",
    "u8 to[8] = {}; memset(to, 1, 6); memcpy(to, &a, b & 7); return to[0] + to[3] * 3 + to[5] * 5 "
    "+ to[7];",
    ("u32 r; int s; u64 w; return __builtin_add_overflow((u32)a, (u32)b, &r) + 2 * "
     "__builtin_mul_overflow((int)a, (int)b, &s)"
     " + 4 * __builtin_mul_overflow((u64)a, 24UL, &w) + 8 * __builtin_sub_overflow(a, b, &a) + (r "
     "^ s ^ w) * 16;"),
    "return ({ long t = a; if (t > 5) return 77; t + 1; }) + __builtin_offsetof(struct { int k; "
    "short v[9]; }, v[b & 7]) + __builtin_bswap32(a);",
    "static long kept; kept = a; if (b & 1) kept += 3; return kept;",
};

TEST_F(Executor, ComputesWhatGccDoes) {
  const std::int64_t samples[] = {0,        1, 2, 3, 6, 13, -1, -20, 0x80000000, 0x123456789abcdef,
                                  INT64_MIN};
  std::string source =
      "struct pair { long first, second; };\n"
      "static struct pair swapped(struct pair p) { return (struct pair){p.second, p.first}; }\n"
      "static long twice(long x) { return 2 * x; }\nstatic long negated(long x) { return -x; }\n";
  std::string calls;
  for (const auto& [index, body] : llvm::enumerate(bodies)) {
    source += text("int f{0}(long a, long b) {{ {1} }\n", index, body);
    for (const std::int64_t first : samples) {
      for (const std::int64_t second : samples)
        calls += text("printf(\"%u \", f{0}({1:x}, {2:x}));\n", index, first, second);
    }
  }
  run(source, "f0");
  folder_.write("main.c", "#include \"f.c\"\nint printf(const char *, ...);\nint main(void) {\n" +
                              calls + "}\n");
  ASSERT_EQ(folder_.run({"gcc", "-w", "-fwrapv", "-Ikernel/include", "main.c"}).err, "");
  const std::string printed = folder_.run({folder_.path("a.out")}).out;
  const auto numbers = llvm::to_vector(llvm::split(printed, ' '));
  const llvm::StringRef* expected = numbers.begin();
  for (const auto& [index, body] : llvm::enumerate(bodies)) {
    const Trace trace = run(source, text("f{0}", index));
    for (const std::int64_t first : samples) {
      for (const std::int64_t second : samples) {
        Model model = with(first, second);
        EXPECT_TRUE(model.holds(trace.returns)) << body;
        ASSERT_EQ(std::to_string(model.value_of(trace.result)), *expected++)
            << body << " " << first << " " << second;
      }
    }
  }
}

TEST_F(Executor, SaysWhichPathsALoopsBoundCutsOff) {
  const Trace trace = run("int f(u64 a, long b) { while (a--) b += 2; return b; }", "f", 4);
  EXPECT_EQ(with(4, 1).value_of(trace.result), 9U);
  EXPECT_FALSE(with(4, 1).holds(trace.is_cut));
  EXPECT_TRUE(with(5, 1).holds(trace.is_cut));
  EXPECT_FALSE(with(5, 1).holds(trace.returns));
}

TEST_F(Executor, RecordsWhatACallThatIsNotFollowedIsGiven) {
  const Trace trace =
      run("void other(int, int *); int f(int a, int b) { if (a) other(a + 1, &b); return b; }");
  ASSERT_EQ(trace.events.size(), 1U);
  const Event& event = trace.events.front();
  EXPECT_FALSE(with(0, 7).holds(event.guard));
  EXPECT_EQ(with(2, 7).value_of(event.arguments.front()), 3U);
  EXPECT_EQ(with(2, 7).value_of(event.blocks.front().pieces.front().term), 7U);
  EXPECT_TRUE(trace.result->taints & FromUnfollowed);
  EXPECT_TRUE(trace.gaps.empty());
}

TEST_F(Executor, AProgramsAddressThatLeavesSightIsAGap) {
  const Trace trace =
      run("int other(void __user *); int f(long a, long b) { return b ? other((void __user *)a) : "
          "0; }");
  ASSERT_EQ(trace.gaps.size(), 1U);
  EXPECT_EQ(trace.gaps.front().name, "other");
  EXPECT_FALSE(with(1, 0).holds(trace.gaps.front().guard));
}

TEST_F(Executor, AssemblyIsHeldToItsInputs) {
  const Trace trace =
      run("int f(long a, long b) { asm volatile(\"out %0\" : : \"r\"(a + 2)); asm volatile(\"\" "
          "::: \"memory\"); return 0; }");
  ASSERT_EQ(trace.events.size(), 1U);
  EXPECT_EQ(with(5, 0).value_of(trace.events.front().arguments.front()), 7U);
}

TEST_F(Executor, AStatusThatIsPassedOnIsNoSuccess) {
  EXPECT_TRUE(run("int check(void); int f(long a, long b) { int status = check(); if (status) "
                  "return status; return -22; }")
                  .succeeds->is(0));
}

}  // namespace
}  // namespace abiparity::test
