#include "read/snapshot/snapshot.hpp"

#include <filesystem>

#include "drift/changes.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace abiparity::test {
namespace {

class Snapshot : public testing::Test {
 protected:
  std::string edited(const std::string& from, const std::string& to) const {
    std::string content = sample;
    return content.replace(content.find(from), from.size(), to);
  }

  Outcome drift_from(const std::string& content) const {
    folder.write("old.json", content);
    return drift_json(folder, {"old.json", header});
  }

  Workspace folder;
  const std::string header = source_path("tests/tool/snapshot/data/sample.h");
  /// Never regenerate it: it stands for the files that users have committed.
  const std::string sample = folder.read(source_path("tests/tool/snapshot/data/schema-1.json"));
};

TEST_F(Snapshot, HasThePromisedKeys) {
  folder.write("include/linux/meter.h",
               "struct meter { __u32 id; union { __u64 litres; __u8 low : 2; }; };\n"
               "#define ALL (~0ULL)\n");
  const llvm::json::Object dump =
      folder.abiparity({"dump", "--abi", "i686", folder.path("include")}).json();
  EXPECT_EQ(dump.getInteger("schema"), 1);
  const llvm::json::Object& abi = *dump.getObject("abis")->getObject("i386");
  const llvm::json::Object record = objects(abi, "records").at(0);
  EXPECT_EQ(string(record, "name"), "struct meter");
  EXPECT_EQ(string(record, "file"), "linux/meter.h");
  EXPECT_EQ(record.getInteger("size"), 12);
  EXPECT_EQ(record.getInteger("align"), 4);
  const llvm::json::Object anonymous = objects(record, "members").at(1);
  EXPECT_EQ(anonymous.getString("name"), "");
  EXPECT_EQ(objects(anonymous, "members").at(1).getInteger("bit_offset"), 32);
  EXPECT_EQ(objects(anonymous, "members").at(1).getInteger("bit_size"), 2);
  EXPECT_EQ(string(objects(abi, "constants").at(0), "value"), "0xffffffffffffffff");
}

TEST_F(Snapshot, DependsOnNeitherPlaceNorOrderNorJobs) {
  folder.write("one/a.h", "#define B 2\n#define A 1\n" + old_pair);
  folder.write("two/a.h", "\n\n" + old_pair + "#define A 1\n#define B 2\n");
  const Outcome one = folder.abiparity({"dump", "-j1", "--abi", "arm,i386", "one"});
  EXPECT_EQ(one.status, 0);
  EXPECT_EQ(one.out, folder.abiparity({"dump", "-j8", "--abi", "i386,arm", "two"}).out);
}

TEST_F(Snapshot, RemembersWhatCouldNotBeParsed) {
  folder.write("old/a.h", "#error no\n");
  folder.write("old/b.h", "");
  EXPECT_EQ(folder.abiparity({"dump", "old", "-o", "old.json"}).status, 2);
  folder.write("old/a.h", old_pair);
  EXPECT_EQ(changes_in(drift_json(folder, {"old.json", "old"})), Words{"unchecked a.h"});
}

TEST_F(Snapshot, SchemaOneIsReadWithoutLoss) {
  EXPECT_EQ(changes_in(drift_from(sample)), Words{});
  EXPECT_EQ(changes_in(drift_from(edited("\"-0x5\"", "\"-0x6\""))).at(0),
            "breaking value-changed METER_OFFSET on i386");
  std::string again;
  llvm::raw_string_ostream out(again);
  write_snapshot(llvm::cantFail(parse_snapshot(sample, "")), out);
  EXPECT_EQ(again, sample);
}

TEST_F(Snapshot, SymbolsAreReadWithoutLoss) {
  // Never regenerate this one either.
  const std::string stored = folder.read(source_path("tests/tool/snapshot/data/symbols-1.json"));
  folder.write("old.json", stored);
  const std::string source = source_path("tests/tool/snapshot/data/symbols.hpp");
  EXPECT_EQ(changes_in(drift_json(folder, {"old.json", source})), Words{});
  std::string again;
  llvm::raw_string_ostream out(again);
  write_snapshot(llvm::cantFail(parse_snapshot(stored, "")), out);
  EXPECT_EQ(again, stored);
}

TEST_F(Snapshot, IsReadAsEditorsAndShellsSaveIt) {
  std::string crlf;
  std::string utf16 = "\xFF\xFE";
  for (const char c : sample) {
    crlf += c == '\n' ? "\r\n" : std::string(1, c);
    utf16 += {c, '\0'};
  }
  const std::string reformatted = llvm::formatv("{0:4}", llvm::cantFail(llvm::json::parse(sample)));
  for (const std::string& content : {crlf, utf16, "\xEF\xBB\xBF" + sample, reformatted,
                                     edited("\"abis\"", "\"later\": [], \"abis\"")}) {
    const Outcome outcome = drift_from(content);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(changes_in(outcome), Words{});
  }
}

TEST_F(Snapshot, DamageIsNamed) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "truncated"},
      {sample.substr(0, sample.size() / 2), "truncated"},
      {edited("\"schema\": 1", "\"schema\": 2"), "newer than this release"},
      {edited("    \"records\"", "<<<<<<< HEAD\n\"records\""), "line 6 is not JSON"},
      {edited("\"size\": 4", "\"size\": -4"), "abis.i386.records[0].size must be a whole number"},
      {edited("\"i386\"", "\"vax\""), "vax"},
      {edited("\"record\": \"struct meter_range\"", "\"record\": \"x\""), "not listed"},
      {edited("\"record\": \"struct meter_range\"", "\"record\": \"struct meter_totals\""),
       "contains itself"},
      {R"({"schema": 1, "findings": []})", "write one with 'dump'"},
      {std::string(100000, '['), "too deep"},
  };
  for (const auto& [content, complaint] : cases) {
    const Outcome outcome = drift_from(content);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(contains(outcome.err, "old.json"));
    EXPECT_TRUE(contains(outcome.err, complaint));
  }
}

TEST_F(Snapshot, InputsFromFuzzingAreSurvived) {
  int count = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(source_path("tests/tool/snapshot/fuzzed"))) {
    const std::string input = folder.read(file.path());
    LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
    EXPECT_GE(drift_from(input).status, 0) << file.path();
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST_F(Snapshot, OneWithoutReadingsSaysThatNoneWasCompared) {
  folder.write("old.json", sample);
  folder.write("sample.h", folder.read(header) + "#ifdef MORE\nstruct more { int n; };\n#endif\n");
  EXPECT_TRUE(contains(folder.abiparity({"drift", "old.json", "sample.h"}).out,
                       "the snapshot holds only the main reading"));
  const auto were_compared = [&] {
    return drift_json(folder, {"old.json", "sample.h"}).json().getBoolean("readings_compared");
  };
  EXPECT_EQ(were_compared(), false);
  folder.abiparity({"dump", "--abi", "i386", "sample.h", "-o", "old.json"});
  EXPECT_EQ(were_compared(), true);
}

}  // namespace
}  // namespace abiparity::test
