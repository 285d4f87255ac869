#include "engine/model/model.hpp"

#include "engine/base/format.hpp"

namespace life_hpc::detail {

void Model::check() const {
    if (topology.endless() && fills_empty_space(rule))
        refuse("the B0 rule {} would fill the open plane: give the board a size and a torus or dead boundary",
               rule.to_string());
}

std::string Model::in_golly_notation() const {
    if (topology.endless()) return rule.to_string();
    return fmt::format("{}:{}{},{}", rule.to_string(), topology.gluing().golly_letter, topology.size().width,
                       topology.size().height);
}

}  // namespace life_hpc::detail
