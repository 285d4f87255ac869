#pragma once

#include <unistd.h>

#include <algorithm>
#include <bit>

#include "engine/backends/tiles/tuning.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc::detail {

inline long cache_bytes([[maybe_unused]] int level, long fallback) {
#ifdef _SC_LEVEL2_CACHE_SIZE
    const long bytes = sysconf(level == 1 ? _SC_LEVEL1_DCACHE_SIZE : _SC_LEVEL2_CACHE_SIZE);
    if (bytes > 0) return bytes;
#endif
    return fallback;
}

/// Block sizes that suit a kernel on this processor's caches.
struct Blocking {
    explicit Blocking(const kernels::Kernel& kernel, const Rule& rule = {})
        : rows_per_fold(kernel.rows_per_fold()),
          joins_ends(kernel.joins_ends),
          planes(kernels::planes_for(rule.states())),
          range(rule.range()) {
        // Asked once, since in a virtual machine it takes longer than a small board's whole run.
        static const long l1 = cache_bytes(1, 32 << 10);
        static const long l2 = cache_bytes(2, 512 << 10);
        l1_bytes = l1;
        l2_bytes = l2;
    }

    bool has_wide_vectors() const { return rows_per_fold > tuning::widest_fold_fed_by_l2; }
    bool l2_keeps_up() const { return !has_wide_vectors(); }

    std::size_t most_whole_bytes() const { return l2_bytes * tuning::l2s_for_a_whole_board; }

    /// Tall strips have few ends and margins. But a batch must stay in its cache, and if that is L1, the ring
    /// in L2.
    int max_folds(int depth) const {
        const int ring_columns = 2 * std::max(depth / range, deep_depth) + tuning::ring_columns_in_l2;
        const long column_bytes = l2_keeps_up()
                                      ? l2_bytes / tuning::columns_in_l2
                                      : std::min(l2_bytes / ring_columns,
                                                 l1_bytes / std::max(tuning::columns_in_l1,
                                                                     planes * tuning::columns_in_l1_a_plane));
        return std::clamp(static_cast<int>(column_bytes / (rows_per_fold / 8)), tuning::least_folds,
                          tuning::most_folds);
    }

    /// The columns of a strip that go through the generations together. With their past, they take three
    /// times the room.
    int batch(int folds, bool with_past) const {
        const auto fitting = static_cast<int>(l1_bytes * 7 / 8 /
                                                  ((with_past     ? 3
                                                    : planes == 1 ? 1
                                                                  : planes + 1) *
                                                   folds * rows_per_fold / 8) -
                                              2);
        if (l2_keeps_up() && fitting < tuning::least_batch_worth_fitting)
            return tuning::most_batch / (with_past ? 4 : 1);
        return static_cast<int>(
            std::bit_floor<unsigned>(std::clamp(fitting, tuning::least_batch, tuning::most_batch)));
    }

    int rows_per_fold;
    bool joins_ends;
    int planes;
    int range;
    long l1_bytes;
    long l2_bytes;
};

}  // namespace life_hpc::detail
