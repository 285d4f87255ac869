// What a search counts of a soup.
#pragma once

#include "engine/analysis/plane_tools.hpp"

namespace life_hpc::detail {

using SoupFinds = std::function<void(const std::string& apgcode, std::uint64_t count)>;

void count_objects(const Verdict& verdict, const SoupFinds& found, std::uint64_t times = 1);
bool count_if_ash(const TileMap& map, PlaneTools& tools, const SoupFinds& found);
/// For one that has outgrown or outlasted its SoupStepper. It ends in ash, as linear growth with its debris,
/// or as one `growing_code` or `unsettled_code`.
void finish_on_tiles(Board board, std::int64_t generation, PlaneTools& tools, const SoupFinds& found);

}  // namespace life_hpc::detail
