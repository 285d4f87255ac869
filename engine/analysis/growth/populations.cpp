#include "engine/analysis/growth/populations.hpp"

#include <openssl/evp.h>

#include <cstring>

#include "engine/base/format.hpp"

namespace life_hpc::detail {
namespace {

/// Whether the gain over `lag` generations repeats after `period`, from `first` on for `count` of them.
bool gain_repeats(std::span<const std::int64_t> populations, std::int64_t lag, std::int64_t period,
                  std::int64_t first, std::int64_t count) {
    for (std::int64_t i = first + count - 1; i >= first; --i) {
        if (populations[i + period + lag] - populations[i + period] != populations[i + lag] - populations[i])
            return false;
    }
    return true;
}

template <class Holds>
std::int64_t least_divisor_that(std::int64_t number, const Holds& holds) {
    std::int64_t divisor = 1;
    while (divisor < number && (number % divisor != 0 || !holds(divisor))) ++divisor;
    return divisor;
}

std::string md5_of(std::string_view text) {
    std::array<unsigned char, 16> hash{};
    if (EVP_Digest(text.data(), text.size(), hash.data(), nullptr, EVP_md5(), nullptr) == 0)
        throw ResourceError("OpenSSL cannot compute MD5, which a yl code needs");
    std::string digits;
    for (const unsigned char byte : hash) digits += fmt::format("{:02x}", byte);
    return digits;
}

}  // namespace

std::int64_t period_of_growth(std::span<const std::int64_t> populations, std::int64_t fewest_witnesses) {
    const std::int64_t count = std::ssize(populations);
    for (std::int64_t period = 1;; ++period) {
        const std::int64_t witnesses = std::clamp<std::int64_t>(period, fewest_witnesses, 1024);
        const std::int64_t first = count - 2 * period - witnesses;
        if (first < 0) return 0;
        if (populations.back() > populations[count - 1 - period] &&
            gain_repeats(populations, period, period, first, witnesses))
            return period;
    }
}

std::int64_t period_of_repetition(std::span<const std::int64_t> populations) {
    const std::vector<std::int64_t> past(populations.rbegin(), populations.rend());
    const auto bytes = std::as_bytes(std::span(past));
    const std::size_t quarter = past.size() / 4 * sizeof past[0];
    // Unlike std::search, this takes linear time on a population that is nearly constant.
    for (std::size_t lag = sizeof past[0]; quarter != 0 && lag < 2 * quarter; ++lag) {
        const void* const found = memmem(&bytes[lag], 3 * quarter - lag, bytes.data(), quarter);
        if (found == nullptr) break;
        lag = static_cast<const std::byte*>(found) - bytes.data();
        if (lag % sizeof past[0] == 0) return static_cast<std::int64_t>(lag / sizeof past[0]);
    }
    return 0;
}

std::string growth_code(std::span<const std::int64_t> populations, std::int64_t known_period) {
    const std::int64_t period = least_divisor_that(
        known_period, [&](std::int64_t own) { return gain_repeats(populations, own, own, 0, known_period); });
    const std::int64_t period_of_gain = least_divisor_that(
        period, [&](std::int64_t own) { return gain_repeats(populations, period, own, 0, known_period); });
    std::array<std::uint32_t, 3> moments{};  // they wrap round, as apgsearch's do
    for (std::int64_t i = 0; i < period; ++i) {
        const auto gain = static_cast<std::uint32_t>(populations[i + period_of_gain] - populations[i]);
        moments = {moments[0] + gain, moments[1] + gain * gain, moments[2] + gain * gain * gain};
    }
    const auto [sum, squares, cubes] = std::bit_cast<std::array<std::int32_t, 3>>(moments);
    return fmt::format("yl{}_{}_{}_{}", period, period_of_gain, sum,
                       md5_of(fmt::format("{}#{}", squares, cubes)));
}

}  // namespace life_hpc::detail
