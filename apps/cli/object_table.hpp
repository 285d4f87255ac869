#pragma once

#include "apps/cli/console.hpp"
#include "engine/base/format.hpp"

namespace life_hpc::cli {

/// A line for each of the first rows, of a census or a search.
template <class Row>
std::string table_of_objects(const std::vector<Row>& rows, std::size_t most) {
    std::string text;
    for (const Row& row : std::span(rows).first(std::min(most, rows.size()))) {
        text += fmt::format("{:>{}}  {}\n", with_commas(row.count),
                            std::max<std::size_t>(with_commas(rows[0].count).size(), 10),
                            row.name.empty() ? row.apgcode : fmt::format("{} ({})", row.name, row.apgcode));
    }
    return text;
}

}  // namespace life_hpc::cli
