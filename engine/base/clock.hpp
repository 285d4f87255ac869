#pragma once

#include <chrono>

namespace life_hpc::detail {

/// Seconds on a steady clock.
inline double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace life_hpc::detail
