#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "life_hpc/export.hpp"

namespace life_hpc {

/// A choice of the user's that a message names, such as "gens" or "stats_every". The names are those of the
/// command's options, with underscores, and "input" and "output".
struct Setting {
    std::string_view name;
    std::string_view value;  ///< empty unless the message is about one
};

/// One line of text, which has its settings in backticks: "`stats_columns` needs tiles, not
/// `algorithm=hashlife`". It knows where they are, so a file's name is never taken for one.
class LIFE_HPC_API Message : public std::string {
public:
    Message() = default;
    Message(const char* text) : std::string(text) {}
    Message(std::string text) : std::string(std::move(text)) {}

    /// The text, with each setting as your program spells it.
    std::string spelt(const std::function<std::string(const Setting&)>& spell) const;

    std::vector<std::size_t> backticks{};  ///< the places of those around the settings
};

/// Gets one line for each thing that is doubtful but no error. May be empty.
using WarningHook = std::function<void(const Message&)>;

}  // namespace life_hpc
