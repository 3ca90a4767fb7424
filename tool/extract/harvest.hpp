#pragma once

#include "extract/constant_reader.hpp"
#include "model/interface.hpp"
#include "support/error.hpp"

namespace abiparity {

/// All that the parser has seen declared in `files`.
Expected<Unit> harvest(clang::Parser& parser, Journal& journal, RecordReader& records,
                       const FileSet& files);

}  // namespace abiparity
