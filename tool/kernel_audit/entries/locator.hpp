// Turns the executor's places into the model's locations. A file's text is read only where a
// finding will quote it.

#pragma once

#include <map>

#include "kernel_audit/ir/code.hpp"
#include "model/location.hpp"

namespace abiparity::audit {

class Locator {
 public:
  /// A file is named relative to the first of these absolute folders that holds it.
  explicit Locator(std::vector<std::string> roots) : roots_(std::move(roots)) {}

  std::string name_of(const std::string& path) const;
  Location brief(const code::File& file, code::Place place);
  /// With the file's content, and the offset in it.
  Location quoted(const code::File& file, code::Place place);

 private:
  std::shared_ptr<const SourceFile> source(const std::string& path, bool with_content);

  std::vector<std::string> roots_;
  std::map<std::pair<std::string, bool>, std::shared_ptr<const SourceFile>> sources_;
};

}  // namespace abiparity::audit
