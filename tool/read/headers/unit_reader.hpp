// Collects what a parsed header declares into a Unit of the model.

#pragma once

#include "model/interface.hpp"
#include "read/headers/constant_reader.hpp"
#include "support/error.hpp"

namespace abiparity {

/// All that the parser has seen declared in `files`.
Expected<Unit> read_unit(clang::Sema& sema, ParseLog& log, RecordReader& records,
                         ConstantReader& constants, const FileSet& files);

}  // namespace abiparity
