#include "engine/batch/symmetry.hpp"

#include <openssl/sha.h>

#include "engine/analysis/bitmaps/orientation.hpp"
#include "engine/base/format.hpp"
#include "life_hpc/search.hpp"

namespace life_hpc {
namespace detail {

/// The hash's square lies at the bottom right. Above it, to its left and across from it may lie a square
/// that is mirrored towards there.
struct Symmetry {
    enum class Square {
        none,
        hash,
        transposed,
        upper_half,
        lower_half
    };  // a half is mirrored in the diagonal

    std::string_view name;
    Square own, above, left, across;
    Point offset;  ///< of the own square: at 15 the middle row or column is shared
    std::array<Orientation, 2> generators;
};

namespace {

constexpr int hash_side = 16;
using HashRows = std::array<Word, hash_side>;

constexpr auto symmetries = [] {
    constexpr auto none = Symmetry::Square::none, hash = Symmetry::Square::hash,
                   transposed = Symmetry::Square::transposed, upper = Symmetry::Square::upper_half,
                   lower = Symmetry::Square::lower_half;
    constexpr Orientation half_turn{{-1, 0}, {0, -1}}, turn{{0, 1}, {-1, 0}}, flip{{1, 0}, {0, -1}},
        diagonal{{0, 1}, {1, 0}};
    return std::to_array<Symmetry>({{"C1", hash, none, none, none, {0, 0}, {}},
                                    {"C2_1", hash, none, none, hash, {15, 15}, {half_turn}},
                                    {"C2_2", hash, none, none, hash, {16, 15}, {half_turn}},
                                    {"C2_4", hash, none, none, hash, {16, 16}, {half_turn}},
                                    {"C4_1", hash, transposed, transposed, hash, {15, 15}, {turn}},
                                    {"C4_4", hash, transposed, transposed, hash, {16, 16}, {turn}},
                                    {"D2_+1", hash, hash, none, none, {0, 15}, {flip}},
                                    {"D2_+2", hash, hash, none, none, {0, 16}, {flip}},
                                    {"D2_x", upper, none, none, none, {0, 0}, {diagonal}},
                                    {"D4_+1", hash, hash, hash, hash, {15, 15}, {flip, half_turn}},
                                    {"D4_+2", hash, hash, hash, hash, {16, 15}, {flip, half_turn}},
                                    {"D4_+4", hash, hash, hash, hash, {16, 16}, {flip, half_turn}},
                                    {"D4_x1", upper, lower, lower, upper, {15, 15}, {diagonal, half_turn}},
                                    {"D4_x4", upper, lower, lower, upper, {16, 16}, {diagonal, half_turn}},
                                    {"D8_1", upper, upper, upper, upper, {15, 15}, {diagonal, flip}},
                                    {"D8_4", upper, upper, upper, upper, {16, 16}, {diagonal, flip}}});
}();

HashRows hash_rows(std::string_view text) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
    if (!SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), hash.data()))
        throw ResourceError("OpenSSL cannot compute SHA-256");
    HashRows rows;
    for (int y = 0; y < hash_side; ++y) rows[y] = with_bytes_mirrored(hash[2 * y] | hash[2 * y + 1] << 8);
    return rows;
}

HashRows square_of(const HashRows& hash, Symmetry::Square square) {
    if (square == Symmetry::Square::hash) return hash;
    HashRows rows{};
    for (int y = 0; y < hash_side; ++y) {
        for (int x = 0; x < hash_side; ++x) rows[y] |= (hash[x] >> y & 1) << x;
        const Word kept = square == Symmetry::Square::upper_half   ? ~low_bits(y)
                          : square == Symmetry::Square::lower_half ? low_bits(y)
                                                                   : 0;
        rows[y] = (hash[y] & kept) | (rows[y] & ~kept);
    }
    return rows;
}

}  // namespace

const Symmetry& find_symmetry(std::string_view name) {
    const auto found = std::ranges::find(symmetries, lower_case(name),
                                         [](const Symmetry& symmetry) { return lower_case(symmetry.name); });
    if (found == symmetries.end())
        refuse("`symmetry` is {}, not {}", one_of(available_symmetries()), excerpt(name));
    return *found;
}

std::string_view name_of_symmetry(const Symmetry& symmetry) { return symmetry.name; }

void check_keeps(const Rule& rule, const Symmetry& symmetry) {
    if (!std::ranges::all_of(symmetry.generators,
                             std::bind_front(has_symmetry, kernels::RuleTable{rule.table()})))
        refuse("`symmetry={}` cannot go with {}, which does not keep that symmetry", symmetry.name,
               rule.to_string());
}

Bitmap soup_of(std::string_view seed, std::uint64_t number, const Symmetry& symmetry) {
    HashRows hash = hash_rows(fmt::format("{}{}", seed, number));
    // Just so in apgsearch, whose seeds began with "l_" in the one version that left this out.
    if (symmetry.name == "C2_2" && !seed.starts_with("l_"))
        hash = square_of(hash, Symmetry::Square::transposed);
    const Point offset = symmetry.offset;
    Bitmap soup({0, 0, offset.x + hash_side, offset.y + hash_side});
    const auto add = [&](Symmetry::Square square, bool is_left, bool is_above) {
        if (square == Symmetry::Square::none) return;
        HashRows rows = square_of(hash, square);
        for (Word& row : rows) row = is_left ? with_bytes_mirrored((row & 0xff) << 8 | row >> 8) : row;
        if (is_above) std::reverse(rows.begin(), rows.end());
        soup.paint({is_left ? 0 : offset.x, is_above ? 0 : offset.y}, rows);
    };
    add(symmetry.own, false, false);
    add(symmetry.above, false, true);
    add(symmetry.left, true, false);
    add(symmetry.across, true, true);
    return soup;
}

}  // namespace detail

std::vector<std::string> available_symmetries() {
    std::vector<std::string> names;
    for (const detail::Symmetry& symmetry : detail::symmetries) names.emplace_back(symmetry.name);
    return names;
}

}  // namespace life_hpc
