#include <cmath>

#include "engine/base/format.hpp"
#include "life_hpc/randomness.hpp"

namespace life_hpc {

using namespace detail;

Chance Chance::parse(std::string_view text) {
    constexpr std::string_view separators = ",; \t";
    Chance chance;
    if (lower_case(trim(text)) == "none") return chance;
    std::string_view rest = trim(text, separators);
    do {
        const std::size_t equals = std::min(rest.find('='), rest.size());
        const std::string_view written = trim(rest.substr(0, equals));
        const std::string name = lower_case(written);
        if (equals == rest.size() || name.size() != 2 || (name[0] != 'b' && name[0] != 's') ||
            name[1] < '0' || name[1] > '8')
            refuse("`chance` takes items such as B2=0.02,S2=0.985, each with one count from 0 to 8, not {}",
                   excerpt(rest));
        rest = trim(rest.substr(equals + 1));
        const std::string_view number = rest.substr(0, rest.find_first_of(separators));
        const std::optional<double> value = read_whole<double>(number);
        if (!value || !(*value >= 0 && *value <= 1))
            refuse("`chance` needs a number from 0 to 1 for {}, not {}", written, excerpt(number));
        std::optional<double>& place = (name[0] == 'b' ? chance.birth : chance.survival)[name[1] - '0'];
        if (place) refuse("`chance` has {} twice", written);
        place = std::abs(*value);  // not -0
        rest = trim(rest.substr(number.size()), separators);
    } while (!rest.empty());
    return chance;
}

std::string Chance::to_string(std::string_view separator) const {
    std::vector<std::string> items;
    for (const auto& [letter, side] : {std::pair{'B', birth}, {'S', survival}}) {
        for (std::size_t count = 0; count < side.size(); ++count) {
            if (const auto value = side[count])
                items.push_back(fmt::format("{}{}={}", letter, count, *value));
        }
    }
    return items.empty() ? "none" : join(items, separator);
}

}  // namespace life_hpc
