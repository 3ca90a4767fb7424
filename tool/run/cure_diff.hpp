// A finding's proven edits as a diff, for reports. They cannot use fix/, which comes after them.

#pragma once

#include <string>

#include "model/finding.hpp"

namespace abiparity {

/// A report travels, so a file outside the working folder goes by its name and not by its path.
std::string diff_of_cure(const Cure& cure);

}  // namespace abiparity
