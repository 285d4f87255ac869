#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace life_hpc::detail {

/// Bytes to text, a block at a time, for every reader. A byte-order mark declares UTF-16; all else is UTF-8,
/// which passes unchecked: stray bytes do no harm in a comment, and readers name them anywhere else.
///
/// Every line then ends in '\n', a no-break space is a space, and the marks at a file's two ends are gone.
class TextDecoder {
public:
    static constexpr auto mismatch =
        "its byte-order mark declares UTF-16, but the text is damaged or cut short";

    /// Appends whole characters to `text`. Empty `bytes` end the input. The first block must hold all of a
    /// byte-order mark. False if the bytes are not what the mark declares.
    [[nodiscard]] bool decode(std::string_view bytes, std::string& text);

private:
    bool convert(std::string_view bytes);
    void tidy(bool at_end, std::string& text);

    bool begun_ = false;
    std::shared_ptr<void> from_utf16_;
    std::string utf16_;     // the start of a character that the next block completes
    std::string utf8_;      // not yet tidied
    char previous_ = '\n';  // the last byte of the text
};

}  // namespace life_hpc::detail
