#pragma once

#include <gtest/gtest.h>
#include <llvm/Support/JSON.h>

#include <string>
#include <vector>

namespace abiparity::test {

using Words = std::vector<std::string>;

struct Outcome {
  /// The exit status; negative after a signal.
  int status = 0;
  std::string out;
  std::string err;

  /// Standard output. Fails the test if that is not JSON.
  llvm::json::Object json() const;
};

/// A temporary folder in which programs run, as a user would run them.
class Workspace {
 public:
  Workspace();
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  /// Names are relative to the folder, or absolute.
  std::string path(const std::string& name = "") const;
  /// Makes the folders above it too.
  void write(const std::string& name, const std::string& content) const;
  std::string read(const std::string& name) const;

  /// The first word is a program on PATH.
  Outcome run(const Words& command) const;
  Outcome abiparity(Words arguments) const;

 private:
  std::string folder_;
};

/// The absolute path of a file of this project.
std::string source_path(const std::string& name);

bool has_program(const std::string& name);

Words operator+(Words first, const Words& second);

/// For EXPECT_TRUE, with both texts in the message.
testing::AssertionResult contains(const std::string& whole, const std::string& part);

/// The objects of a JSON array, and the strings of one; none if the key is missing.
std::vector<llvm::json::Object> objects(const llvm::json::Object& parent, llvm::StringRef key);
Words strings(const llvm::json::Object& parent, llvm::StringRef key);
/// Empty for null.
std::string string(const llvm::json::Object& parent, llvm::StringRef key);

}  // namespace abiparity::test
