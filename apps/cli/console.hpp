// What the programs say, and how they end.
#pragma once

#include <cstdint>
#include <exception>
#include <iosfwd>
#include <string>
#include <string_view>

#include "life_hpc/message.hpp"

namespace life_hpc::cli {

/// To stdout. Throws ResourceError if that fails.
void print(std::string_view text);
/// For large pieces, which go to print().
std::ostream& standard_output();
/// To stderr, as "life-hpc: warning: ...".
void warn(const Message& message);

struct Failure {
    int status;
    std::string message;
};
Failure describe(const std::exception& error);
/// Prints the message and returns the status.
int report(const Failure& failure);

/// A line of a summary.
std::string labelled(std::string_view label, std::string_view value);
/// "1,234,567".
std::string with_commas(std::string text);
inline std::string with_commas(std::uint64_t number) { return with_commas(std::to_string(number)); }
/// "45 s", "3 min 20 s", "2 h 05 min", "4 days".
std::string format_duration(double seconds);
/// "43%", "0.12%", "under 0.01%".
std::string format_share(double share);

/// A line on stderr with the time left. It shows only on a terminal, and only once the work has taken a
/// moment.
class ProgressBar {
public:
    explicit ProgressBar(bool wanted);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { clear(); }

    bool due() const;
    /// A total of 0 means that the end is not known.
    void show(std::uint64_t done, std::uint64_t total, std::string_view detail);
    void clear();

private:
    bool enabled_;
    bool visible_ = false;
    double last_time_;
    std::uint64_t last_done_ = 0;
    double rate_ = 0;
};

}  // namespace life_hpc::cli
