#include "engine/algorithms/tiles/blocking.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>

namespace life_hpc::detail {
namespace {

long cache_bytes([[maybe_unused]] int level, long fallback) {
#ifdef _SC_LEVEL2_CACHE_SIZE
    const long bytes = sysconf(level == 1 ? _SC_LEVEL1_DCACHE_SIZE : _SC_LEVEL2_CACHE_SIZE);
    if (bytes > 0) return bytes;
#endif
    return fallback;
}

}  // namespace

Blocking::Blocking(const kernels::Kernel& kernel) : rows_per_sheet(kernel.rows_per_sheet()) {
    // Asked once, since in a virtual machine it takes longer than a small board's whole run.
    static const long l1 = cache_bytes(1, 32 << 10);
    static const long l2 = cache_bytes(2, 512 << 10);
    l1_bytes = l1;
    l2_bytes = l2;
}

int Blocking::max_sheets(int depth) const {
    // Tall strips have few ends and margins. But a batch must stay in its cache, and if that is L1, the ring
    // in L2.
    const int ring_columns = 2 * std::max(depth, deep_depth) + tuning::ring_columns_in_l2;
    const long column_bytes = l2_keeps_up()
                                  ? l2_bytes / tuning::columns_in_l2
                                  : std::min(l2_bytes / ring_columns, l1_bytes / tuning::columns_in_l1);
    return static_cast<int>(
        std::clamp<long>(column_bytes / (rows_per_sheet / 8), tuning::least_sheets, tuning::most_sheets));
}

int Blocking::batch(int sheets) const {
    if (l2_keeps_up()) return tuning::most_batch;
    const long fitting = l1_bytes * 3 / 4 / (sheets * rows_per_sheet / 8) - 2;
    return static_cast<int>(std::bit_floor(
        static_cast<unsigned long>(std::clamp<long>(fitting, tuning::least_batch, tuning::most_batch))));
}

}  // namespace life_hpc::detail
