// A pattern's name, author and comments, as the lines of comment that hold them.
#pragma once

#include "engine/io/text/text_input.hpp"
#include "life_hpc/patterns.hpp"

namespace life_hpc::detail {

class NoteTaker {
public:
    /// Of the memory that one pattern's notes may take.
    static constexpr std::size_t most_bytes = 16 << 20;

    /// Passes the rest of the line, which is a comment in any format's style, or bare text.
    void take_line(TextInput& input);
    /// Whether some were left out.
    bool is_full() const { return bytes_ > most_bytes; }

    Notes notes;

private:
    void add(std::string_view line);

    std::size_t bytes_ = 0;
};

/// As "#N", "#O" and "#C", for RLE and macrocells.
std::string tagged_lines(const Notes& notes);
/// As "!Name:", "!Author:" and "!", for plaintext.
std::string plaintext_lines(const Notes& notes);

}  // namespace life_hpc::detail
