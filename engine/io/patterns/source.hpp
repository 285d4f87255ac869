// What a user may give as a pattern: a file, or else text that no slip in a file's name could be.
#pragma once

#include "engine/io/patterns/builder.hpp"

namespace life_hpc::detail {

/// read_pattern(), which checks the whole input whatever it stores. Under MPI a pattern that has to be
/// centred by its own extent is read twice, so it cannot come from a pipe.
Pattern read_source(const std::string& source, const ReadRequest& request);
/// Likewise parse_pattern().
Pattern read_text(const std::string& text, const ReadRequest& request);

/// For messages and checkpoints: itself if it could be a file's name, and else its start.
std::string name_of_source(const std::string& source);

}  // namespace life_hpc::detail
