// `--since` and incremental `drift` leave headers out. They must find all that is new in the full
// run, and nothing that it lacks.

#include <filesystem>
#include <set>

#include "readings/headers.hpp"
#include "support/tangled_headers.hpp"

namespace abiparity::test {
namespace {

using Facts = std::set<std::string>;

/// One line for each thing that a report says, however it is folded.
Facts facts_in(const Outcome& outcome) {
  if (outcome.out.empty()) return {outcome.err};
  Facts facts;
  const llvm::json::Object report = outcome.json();
  for (const llvm::json::Object& finding : all_changes(report)) {
    const std::string subject = string(finding, "subject");
    facts.insert(
        text("{0} {1} {2}", string(finding, "severity"), subject, string(finding, "member")));
    for (const std::string& name : strings(finding, "affects"))
      facts.insert(text("{0} -> {1}", subject, name));
  }
  for (const auto& entry : objects(report, "unchecked"))
    facts.insert("unchecked " + string(entry, "file"));
  return facts;
}

/// A repository in which every kind of input bears on some header.
class Project : public Workspace {
 public:
  explicit Project(unsigned seed)
      : headers_(seed / 4, 6), has_database_(seed % 3 == 0), has_generated_(seed % 5 < 2) {
    headers_.write(*this, "include");
    run({"sh", "-c", "sed -i s,linux/,, include/*.h"});
    write(".gitignore", "build\n");
    write("README.md", "A project.\n");
    write("Makefile", "FLAGS = -DWORD=int\n");
    write("include/by_flag.h", "#ifdef WORD\nstruct by_flag { WORD v; };\n#endif\n");
    write("include/by_text.h", "#include \"word.txt\"\nstruct by_text { text_word v; };\n");
    write("include/word.txt", "typedef int text_word;\n");
    write("include/base.h", "#define BASE 1\nstruct job { int id; };\n");
    write("include/leaning.h", "#define NEXT (BASE + 1)\n#define RUN _IOW('j', 1, struct job)\n");
    write("include/sample.h", "struct sample { __u64 ip; };\nstruct old { long v; };\n");
    write("include/bystander.h", "struct bystander { long v; };\n");
    write("include/skipped.h", "struct skipped { long v; };\n");
    write(".abiparity.yaml", spec + "skip: [skipped.h]\n");
    write("main.c", "#include \"include/by_flag.h\"\n");
    write("flags.rsp", "-DUNUSED\n");
    list("");
    if (has_generated_) {
      write("build/config.h", "typedef int config_word;\n");
      write("include/by_config.h",
            "#include \"../build/config.h\"\nstruct by_config { config_word v; };\n");
    }
    git({"init", "-q"});
    git({"add", "."});
    // Half of the commits are later than the files that git ignores.
    git({"commit", "-qm", "first"}, seed % 2 == 0 ? "" : "2099-01-01T00:00:00");
    is_old_enough_ = seed % 2 != 0;
  }

  void edit(unsigned seed) {
    switch (seed % 17) {
      case 0:
        return write("include/word.txt", "typedef long text_word;\n");
      case 1:
        return write("include/base.h", "#define BASE sizeof(long)\nstruct job { int id; };\n");
      case 2:
        return write("include/base.h", "#define BASE 1\n");
      case 3:
        return write("include/twin.h", "#define BASE 2\n");
      case 4:
        return write("include/sample.h",
                     "struct sample_v2 { __u32 ip; };\nstruct old { long v; };\n");
      case 5:
        return write("include/sample.h", "struct sample { __u64 ip; };\n");
      case 6:
        return write(".abiparity.yaml", spec);
      case 7:
        return remove(".abiparity.yaml");
      case 8:
        word_ = "long";
        return write("Makefile", "FLAGS = -DWORD=long\n");
      case 9:
        return write("flags.rsp", "-fshort-enums -Dint=long\n");
      // A file's time cannot show a change that comes before a commit's date.
      case 10:
        return is_old_enough_ ? write("README.md", "") : list("-Dint=long");
      case 11:
        return is_old_enough_ ? remove("build/config.h")
                              : write("build/config.h", "typedef long config_word;\n");
      default:
        headers_.patch(seed);
        run({"sh", "-c", "rm include/h[0-9]*.h"});
        headers_.write(*this, "include");
        run({"sh", "-c", "sed -i s,linux/,, include/*.h"});
    }
  }

  Outcome check(const Words& options = {}) const {
    Words arguments = Words{"--no-fixes", "--pair", "i386:x86_64"} + options;
    if (read(".abiparity.yaml").empty()) arguments.emplace_back("include");
    if (has_database_) arguments = arguments + Words{"-p", "build"};
    return check_json(*this, arguments + Words{"--", "-DWORD=" + word_});
  }

 private:
  void remove(const std::string& name) const { std::filesystem::remove(path(name)); }

  void list(const std::string& flags) const {
    write(
        "build/compile_commands.json",
        text(
            R"([{{"directory": "{0}", "file": "main.c", "command": "cc @flags.rsp {1} -c main.c"}])",
            path(), flags));
  }

  void git(const Words& arguments, const std::string& date = "") const {
    Words command{"env", "GIT_COMMITTER_DATE=" + date, "git", "-c", "user.name=a",
                  "-c",  "user.email=a@example.org"};
    ASSERT_TRUE(succeeds(run(command + arguments)));
  }

  const std::string spec =
      "schema: 1\nheaders: [include]\nroles:\n  - {record: struct sample, address: [ip]}\n"
      "waivers:\n  - {rule: member-width, subject: struct old, reason: released}\n";
  TangledHeaders headers_;
  const bool has_database_;
  const bool has_generated_;
  bool is_old_enough_ = false;
  std::string word_ = "int";
};

void expect_since_as_in_full(unsigned first, unsigned count) {
  unsigned shortcuts = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    SCOPED_TRACE(seed);
    Project project(seed);
    const Facts before = facts_in(project.check());
    project.edit(seed);
    const Facts full = facts_in(project.check());
    const Facts since = facts_in(project.check({"--since", "HEAD"}));
    for (const std::string& fact : full)
      EXPECT_TRUE(before.contains(fact) || since.contains(fact)) << fact;
    for (const std::string& fact : since) EXPECT_TRUE(full.contains(fact)) << fact;
    shortcuts += unsigned{!since.contains("error struct bystander v")};
    ASSERT_TRUE(full.contains("error struct bystander v")) << *full.begin();
  }
  EXPECT_GT(shortcuts, count / 5) << "it hardly ever leaves anything out";
}

TEST(RandomEdits, SinceFindsAllThatIsNew) { expect_since_as_in_full(0, 34); }
TEST(RareRandomEdits, SinceFindsAllThatIsNew) { expect_since_as_in_full(34, 400); }

TEST(IncrementalDrift, FollowsANameIntoAHeaderThatIncludesNothing) {
  const Workspace folder;
  for (const std::string version : {"old/", "new/"}) {
    for (int other = 0; other < 20; ++other)
      folder.write(text("{0}other{1}.h", version, other), text("#define OTHER{0} 1\n", other));
    folder.write(version + "outer.h", "#include \"job.h\"\nstruct outer { struct job job; };\n");
    folder.write(version + "ioctls.h", "#define RUN _IOW('j', 1, struct outer)\n");
    folder.write(version + "alias.h", "#define START RUN\n");
  }
  folder.write("old/job.h", "struct job { int a; };\n");
  folder.write("new/job.h", "struct job { int a, b; };\n");
  const Outcome outcome = drift_json(folder, {"--abi", "i386", "old", "new"});
  EXPECT_EQ(outcome.out, drift_json(folder, {"--isolated", "--abi", "i386", "old", "new"}).out);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.out, "START"));
}

}  // namespace
}  // namespace abiparity::test
