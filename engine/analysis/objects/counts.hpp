#pragma once

#include "engine/analysis/objects/catalogue.hpp"
#include "life_hpc/census.hpp"

namespace life_hpc::detail {

/// And then by apgcode.
template <class Row>
void put_most_common_first(std::vector<Row>& rows) {
    std::ranges::sort(rows, [](const Row& a, const Row& b) {
        return std::tie(b.count, a.apgcode) < std::tie(a.count, b.apgcode);
    });
}

/// A census in the making.
class ObjectCounts {
public:
    /// A negative count takes back what was added.
    void add(const Verdict& verdict, std::int64_t count = 1);
    void add(const Census& census);
    Census rows() const;

private:
    std::unordered_map<std::string, CensusRow> rows_;
};

/// On so many threads, which all ask `cancelled`. Throws CancelledError.
Census count_objects(const Board& board, const Rule& rule, const kernels::Kernel& kernel, int threads,
                     const std::function<bool()>& cancelled);

}  // namespace life_hpc::detail
