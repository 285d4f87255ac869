#pragma once

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>

namespace life_hpc::test {

/// A property test's own seed, or another for each value of LIFE_HPC_SEED.
inline std::uint64_t seed_or(std::uint64_t fixed) {
    const char* asked = std::getenv("LIFE_HPC_SEED");
    if (asked == nullptr) return fixed;
    std::cout << "To repeat this test: scripts/test --seed " << asked << std::endl;
    return fixed + (std::stoull(asked) << 32);
}

}  // namespace life_hpc::test
