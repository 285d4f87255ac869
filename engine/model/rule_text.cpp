#include "engine/model/rule_text.hpp"

#include <algorithm>

#include "engine/base/format.hpp"

namespace life_hpc::detail {
namespace {

using kernels::RuleTable;

constexpr unsigned all_neighbours = 0757;

/// Hensel's letters, for 0 to 4 neighbours.
// clang-format off
constexpr Arrangement arrangements[]{
    {' ', 0000},
    {'c', 0400}, {'e', 0200},
    {'a', 0600}, {'c', 0500}, {'e', 0240}, {'i', 0050}, {'k', 0410}, {'n', 0104},
    {'a', 0640}, {'c', 0504}, {'e', 0250}, {'i', 0700}, {'j', 0340}, {'k', 0214}, {'n', 0540},
        {'q', 0304}, {'r', 0450}, {'y', 0414},
    {'a', 0740}, {'c', 0505}, {'e', 0252}, {'i', 0550}, {'j', 0254}, {'k', 0614}, {'n', 0704},
        {'q', 0314}, {'r', 0650}, {'t', 0454}, {'w', 0344}, {'y', 0514}, {'z', 0154},
};
// clang-format on
constexpr int first_arrangement[]{0, 1, 3, 9, 19, std::size(arrangements)};

unsigned turned(unsigned around, bool mirror) {
    unsigned result = 0;
    for (int cell = 0; cell < 9; ++cell) {
        const int x = cell % 3;
        const int y = cell / 3;
        result |= (around >> cell & 1) << (mirror ? 3 * y + 2 - x : 3 * x + 2 - y);
    }
    return result;
}

std::string write_map(const RuleTable& table, const Neighbourhood& neighbourhood, int states) {
    std::string code(neighbourhood.map_length(), 0);
    for (unsigned around = 0; around < RuleTable::neighbourhoods; ++around) {
        const unsigned index = neighbourhood.map_index(around, states > 2);
        if (table[around]) code[index / 6] |= static_cast<char>(32 >> index % 6);
    }
    for (char& digit : code) digit = base_64[digit];
    return "MAP" + code + (states > 2 ? fmt::format("/{}", states) : "");
}

std::string write_letters(const RuleTable& table, unsigned centre, int count) {
    std::string with, without;
    for (const auto& [letter, cells] : arrangements_of(count))
        (table[centre | (count > 4 ? cells ^ all_neighbours : cells)] ? with : without) += letter;
    if (with.empty()) return "";
    const std::string digit = std::to_string(count);
    if (without.empty()) return digit;
    return with.size() <= without.size() + 1 ? digit + with : digit + "-" + without;
}

std::string write_side(const RuleTable& table, unsigned centre, const Neighbourhood& neighbourhood) {
    std::string text;
    unsigned others = neighbourhood.cells & all_neighbours;
    for (int count = 0; count < neighbourhood.size(); ++count, others &= others - 1) {
        if (neighbourhood.cells == moore.cells) {
            text += write_letters(table, centre, count);
        } else if (table[centre | ((neighbourhood.cells & all_neighbours) ^ others)]) {
            text += std::to_string(count);
        }
    }
    return text;
}

}  // namespace

std::span<const Arrangement> arrangements_of(int count) {
    count = std::min(count, 8 - count);
    return {arrangements + first_arrangement[count], arrangements + first_arrangement[count + 1]};
}

int arrangement_in(unsigned around) {
    static const auto places = [] {
        std::array<std::uint8_t, RuleTable::neighbourhoods> all{};
        for (int count = 0; count <= 8; ++count) {
            std::uint8_t place = 0;
            for (const Arrangement& arrangement : arrangements_of(count)) {
                unsigned cells = count > 4 ? arrangement.cells ^ all_neighbours : arrangement.cells;
                for (int turn = 0; turn < 8; ++turn) all[cells = turned(cells, turn == 4)] = place;
                ++place;
            }
        }
        return all;
    }();
    return places[around & all_neighbours];
}

std::string write_rule(const WrittenRule& rule) {
    const Neighbourhood& neighbourhood = *std::find_if(
        neighbourhoods, std::end(neighbourhoods), [&](const auto& one) { return one.cells == rule.cells; });
    if (rule.as_map) return write_map(rule.table, neighbourhood, rule.states);
    const std::string birth = write_side(rule.table, 0, neighbourhood);
    const std::string survival = write_side(rule.table, RuleTable::centre, neighbourhood);
    return rule.states > 2 ? fmt::format("{}/{}/{}{}", survival, birth, rule.states, neighbourhood.suffix)
                           : fmt::format("B{}/S{}{}", birth, survival, neighbourhood.suffix);
}

}  // namespace life_hpc::detail
