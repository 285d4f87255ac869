#include "apps/cli/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <new>
#include <ostream>

#include "apps/cli/signals.hpp"
#include "apps/cli/spelling.hpp"
#include "engine/base/clock.hpp"
#include "engine/base/format.hpp"
#include "engine/base/stopping.hpp"

namespace life_hpc::cli {
namespace {

/// Gives up on a full pipe after a signal to stop.
bool write_unless_stopped(int descriptor, std::string_view text) {
    static const std::function<bool()> stop = told_to_stop;
    const detail::StopScope scope(stop);
    return detail::write_all(descriptor, text);
}

/// A closed or full stderr is no reason to fail.
void tell(const std::string& text) {
    try {
        write_unless_stopped(STDERR_FILENO, text);
    } catch (const CancelledError&) {
    }
}

class PrintBuffer final : public std::streambuf {
    std::streamsize xsputn(const char* text, std::streamsize count) override {
        print({text, static_cast<std::size_t>(count)});
        return count;
    }
};

}  // namespace

void print(std::string_view text) {
    if (!write_unless_stopped(STDOUT_FILENO, text))
        throw ResourceError(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

std::ostream& standard_output() {
    static PrintBuffer buffer;
    static std::ostream stream(&buffer);
    return stream;
}

void warn(const Message& message) { tell(fmt::format("life-hpc: warning: {}\n", with_flags(message))); }

Failure describe(const std::exception& error) {
    if (dynamic_cast<const CancelledError*>(&error)) return {128 + stop_signal(), with_flags(error)};
    if (dynamic_cast<const std::bad_alloc*>(&error)) return {1, "out of memory"};
    return {dynamic_cast<const InputError*>(&error) ? 2 : 1, with_flags(error)};
}

int report(const Failure& failure) {
    tell(fmt::format("life-hpc: {}\n", failure.message));
    return failure.status;
}

std::string labelled(std::string_view label, std::string_view value) {
    return fmt::format("{:<12}{}\n", label, value);
}

std::string with_commas(std::string text) {
    for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
    return text;
}

std::string format_duration(double seconds) {
    if (seconds > 2 * 86400) return fmt::format("{:.0f} days", seconds / 86400);
    const long whole = std::lround(seconds);
    if (whole < 60) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
    return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string format_share(double share) {
    if (share > 0 && share < 1e-4) return "under 0.01%";
    return fmt::format("{:.{}f}%", 100 * share, share == 0 || share >= 0.1 ? 0 : 2);
}

ProgressBar::ProgressBar(bool wanted)
    : enabled_(wanted && isatty(STDERR_FILENO) != 0), last_time_(detail::now()) {}

bool ProgressBar::due() const { return enabled_ && detail::now() - last_time_ > 0.2; }

void ProgressBar::show(std::uint64_t done, std::uint64_t total, std::string_view detail) {
    // A recent rate, since a settling board speeds up a hundredfold.
    const double time = detail::now();
    const double rate = static_cast<double>(done - std::min(done, last_done_)) / (time - last_time_);
    rate_ = rate_ == 0 ? rate : 0.8 * rate_ + 0.2 * rate;
    last_time_ = time;
    last_done_ = done;

    std::string line(detail);
    if (total != 0) {
        constexpr std::size_t width = 20;
        const double share = static_cast<double>(done) / static_cast<double>(total);
        const std::string left = rate_ > 0 ? format_duration(static_cast<double>(total - done) / rate_) : "?";
        line = fmt::format("[{:<{}}] {:3.0f}%  {} left  {}",
                           std::string(static_cast<std::size_t>(share * width), '#'), width,
                           std::floor(100 * share), left, detail);
    }
    winsize window{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0)
        line = line.substr(0, window.ws_col - 1);
    tell(fmt::format("\r{}\x1b[K", line));
    visible_ = true;
}

void ProgressBar::clear() {
    if (visible_) tell("\r\x1b[K");
    visible_ = false;
}

}  // namespace life_hpc::cli
