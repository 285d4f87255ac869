#include "engine/io/patterns/drawings/legend.hpp"

#include <algorithm>
#include <cmath>

#include "engine/base/format.hpp"
#include "engine/io/patterns/drawings/grid_scanner.hpp"

namespace life_hpc::detail {
namespace {

bool is_among(std::string_view symbol, std::initializer_list<std::string_view> symbols) {
    return std::ranges::find(symbols, symbol) != symbols.end();
}

bool is_plaintext_life(std::string_view symbol) { return is_among(symbol, {"O", "*", "o", "X"}); }

/// Half of a character, or one that cannot be shown, is damage rather than a symbol.
bool is_printable(std::string_view symbol) {
    const auto first = static_cast<unsigned char>(symbol[0]);
    return first < 0x80 ? std::ranges::all_of(symbol, [](char c) { return c >= ' ' && c <= '~'; })
                        : first >= 0xc2 &&
                              symbol.size() == (first < 0xe0   ? 2U
                                                : first < 0xf0 ? 3U
                                                               : 4U) &&
                              first_character(symbol) == symbol;
}

/// Also beside a bad value or two, which are then named as such.
bool are_numbers(const std::vector<std::string>& symbols) {
    const auto numbers = std::ranges::count_if(
        symbols, [](const std::string& symbol) { return value_of(symbol).has_value(); });
    return numbers >= 2 || (numbers == 1 && symbols.size() == 1);
}

std::string spelled(std::string_view symbol) {
    if (symbol.empty()) return "blanks";
    return symbol.size() <= 4 && is_printable(symbol) ? fmt::format("'{}'", symbol) : excerpt(symbol);
}

}  // namespace

bool looks_dead(std::string_view symbol) { return is_among(symbol, {".", "-", "_", "·", "□", "░"}); }

bool looks_alive(std::string_view symbol) {
    return is_plaintext_life(symbol) || is_among(symbol, {"x", "#", "@", "█", "■", "●"});
}

Legend::Legend(const std::vector<std::string>& symbols, const std::optional<std::string>& alive,
               bool blank_is_dead)
    : chosen_(alive.has_value()), has_numbers_(are_numbers(symbols)) {
    if (blank_is_dead) dead_ = "";
    if (alive) {
        alive_ = plain(*alive);
    } else if (has_numbers_) {
        alive_ = "1";
        dead_ = dead_.value_or("0");
    } else if (const auto dead = std::ranges::count_if(symbols, looks_dead);
               symbols.size() == 2 && dead != 1) {
        if (is_printable(symbols[0]) && is_printable(symbols[1]))
            refuse("{} and {} could each be the live symbol: say which with `alive`", spelled(symbols[0]),
                   spelled(symbols[1]));
    } else if (dead != 0) {
        dead_ = *std::ranges::find_if(symbols, looks_dead);
    }
}

std::optional<bool> Legend::is_alive(std::string_view symbol) {
    constexpr std::size_t most_spellings = 16;
    for (const Spelling& known : spellings_) {
        if (known.text == symbol) return known.alive;
    }
    const std::optional<bool> alive = is_printable(symbol) ? find_role(plain(symbol)) : std::nullopt;
    if (alive && spellings_.size() < most_spellings) spellings_.push_back({std::string(symbol), *alive});
    return alive;
}

std::optional<bool> Legend::find_role(const std::string& symbol) {
    if (symbol == alive_ || symbol == dead_) return symbol == alive_;
    if (!dead_ && (chosen_ || looks_dead(symbol))) {
        dead_ = symbol;
        return false;
    }
    if (!alive_ && !looks_dead(symbol) && (dead_ || looks_alive(symbol)) &&
        first_character(symbol) == symbol) {
        alive_ = symbol;
        return true;
    }
    // Plaintext marks some live cells with other letters.
    if (!chosen_ && dead_ == "." && is_plaintext() && is_plaintext_life(symbol)) return true;
    return std::nullopt;
}

Message Legend::refusal(std::string_view symbol) const {
    if (first_character(symbol) == symbol && !is_printable(symbol))
        return fmt::format("unexpected byte 0x{:02x}: text must be UTF-8, or UTF-16 with a byte-order mark",
                           static_cast<unsigned char>(symbol[0]));
    if (has_numbers_ && symbol == "...")
        return "'...' stands for cells that were left out: write the array with numpy.save";
    if (has_numbers_ && !chosen_) {
        return compose("{} is neither 0 (dead) nor 1 (alive){}", spelled(symbol),
                       std::isfinite(value_of(symbol).value_or(NAN))
                           ? compose(": if the cells have two other values, name the live one with `alive`; "
                                     "more states need .npy or RLE")
                           : Message());
    }
    if (!alive_ && !dead_) {
        return fmt::format(
            "not a recognised pattern format: {} is no part of RLE, a drawing in two symbols or a matrix "
            "of 0 and 1",
            spelled(symbol));
    }
    return fmt::format("unexpected {} {}: the rows have {} for dead cells and {} for live ones",
                       first_character(symbol) == symbol ? "character" : "value", spelled(symbol),
                       spelled(dead_.value_or(".")), spelled(alive_.value_or("O")));
}

bool Legend::is_plaintext() const {
    return dead_.value_or(".") == "." && is_plaintext_life(alive_.value_or("O"));
}

std::string Legend::plain(std::string_view symbol) {
    const std::optional<double> value = value_of(symbol);
    return value ? fmt::format("{}", *value) : std::string(symbol);
}

}  // namespace life_hpc::detail
