// Turns the executor's places into the model's locations. A file's text is read only where a
// finding will quote it.

#pragma once

#include <functional>
#include <map>

#include "kernel_audit/ir/code.hpp"
#include "model/location.hpp"

namespace abiparity::audit {

class Locator {
 public:
  /// A file is named relative to the first of these absolute folders that holds it.
  /// `original_of` gives the user's file for one in a copy that was built.
  Locator(std::vector<std::string> roots,
          std::function<std::string(const std::string&)> original_of)
      : roots_(std::move(roots)), original_of_(std::move(original_of)) {}

  std::string name_of(const std::string& read) const;
  Location brief(const code::File& file, code::Place place);
  /// With the file's content, and the offset in it.
  Location quoted(const code::File& file, code::Place place);

 private:
  std::shared_ptr<const SourceFile> source(const std::string& path, bool with_content);

  std::vector<std::string> roots_;
  std::function<std::string(const std::string&)> original_of_;
  std::map<std::pair<std::string, bool>, std::shared_ptr<const SourceFile>> sources_;
};

}  // namespace abiparity::audit
