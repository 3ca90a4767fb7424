#include "support/workspace.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace abiparity::test {

namespace fs = std::filesystem;

llvm::json::Object Outcome::json() const {
  auto value = llvm::json::parse(out);
  if (value && value->getAsObject()) return std::move(*value->getAsObject());
  ADD_FAILURE() << "no JSON object: " << toString(value.takeError()) << "\n" << out << err;
  return {};
}

Workspace::Workspace() {
  llvm::SmallString<128> top;
  EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("abiparity-test", top));
  folder_ = fs::canonical(top.c_str()) / "work";
  fs::create_directory(folder_);
}

Workspace::~Workspace() { fs::remove_all(fs::path(folder_).parent_path()); }

std::string Workspace::path(const std::string& name) const {
  return name.empty() ? folder_ : (fs::path(folder_) / name).string();
}

void Workspace::write(const std::string& name, const std::string& content) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << content;
}

std::string Workspace::read(const std::string& name) const {
  std::ostringstream content;
  content << std::ifstream(path(name), std::ios::binary).rdbuf();
  return content.str();
}

Outcome Workspace::run(const Words& command) const {
  const Words words = Words{"env", "-C", folder_} + command;
  const std::string out = path("../stdout");
  const std::string err = path("../stderr");
  fs::remove(out);
  fs::remove(err);
  const int status = llvm::sys::ExecuteAndWait(
      "/usr/bin/env", std::vector<llvm::StringRef>(words.begin(), words.end()), std::nullopt,
      {llvm::StringRef(), llvm::StringRef(out), llvm::StringRef(err)});
  return {status, read(out), read(err)};
}

Outcome Workspace::abiparity(Words arguments) const {
  arguments.insert(arguments.begin(), ABIPARITY_PROGRAM);
  return run(arguments);
}

std::string source_path(const std::string& name) { return ABIPARITY_SOURCE_DIR "/" + name; }

bool has_program(const std::string& name) {
  return static_cast<bool>(llvm::sys::findProgramByName(name));
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

testing::AssertionResult contains(const std::string& whole, const std::string& part) {
  const bool found = whole.find(part) != std::string::npos;
  return testing::AssertionResult(found)
         << "'" << part << (found ? "' is in:\n" : "' is not in:\n") << whole;
}

std::vector<llvm::json::Object> objects(const llvm::json::Object& parent, llvm::StringRef key) {
  std::vector<llvm::json::Object> items;
  if (const llvm::json::Array* array = parent.getArray(key)) {
    for (const llvm::json::Value& item : *array) items.push_back(*item.getAsObject());
  }
  return items;
}

Words strings(const llvm::json::Object& parent, llvm::StringRef key) {
  Words items;
  if (const llvm::json::Array* array = parent.getArray(key)) {
    for (const llvm::json::Value& item : *array) items.push_back(item.getAsString()->str());
  }
  return items;
}

std::string string(const llvm::json::Object& parent, llvm::StringRef key) {
  return parent.getString(key).value_or("").str();
}

}  // namespace abiparity::test
