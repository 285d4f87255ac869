// Which of a grid's symbols or numbers is alive.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace life_hpc::detail {

/// Whether nobody would draw the other kind of cell with this symbol.
bool looks_dead(std::string_view symbol);
bool looks_alive(std::string_view symbol);

class Legend {
public:
    /// `symbols` are the first few that the grid has, `alive` is the user's choice, and `blank_is_dead`
    /// leaves no room for another dead one. Throws InputError if they could be read in two ways.
    Legend(const std::vector<std::string>& symbols, const std::optional<std::string>& alive,
           bool blank_is_dead);

    /// Nothing for a symbol that is neither. A new one takes a role that is still free, if it suits that.
    std::optional<bool> is_alive(std::string_view symbol);
    /// Why that gave nothing, and the way out.
    Message refusal(std::string_view symbol) const;

    bool has_numbers() const { return has_numbers_; }
    /// Whether the symbols so far are those of the plaintext format.
    bool is_plaintext() const;

    /// The same for all spellings of a number.
    static std::string plain(std::string_view symbol);

private:
    std::optional<bool> find_role(const std::string& symbol);

    struct Spelling {
        std::string text;
        bool alive;
    };

    std::vector<Spelling> spellings_;  // that have been looked up
    std::optional<std::string> alive_;
    std::optional<std::string> dead_;  // empty for a blank
    bool chosen_;
    bool has_numbers_;
};

}  // namespace life_hpc::detail
