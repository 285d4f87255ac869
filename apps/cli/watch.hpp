#pragma once

#include <termios.h>

#include <optional>

#include "engine/algorithms/tiles/stepper.hpp"
#include "engine/io/pictures/framing.hpp"

namespace life_hpc::cli {

/// A live view that takes over the terminal, and gives it back as it was.
class Watch {
public:
    /// Throws InputError unless stdout is a terminal.
    static void check_terminal();

    Watch(const View& view, std::uint64_t stride);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

    /// Draws the board and waits until the next frame is due, or after the last one for a key.
    /// Returns false if the user has quit.
    bool show(const detail::Stepper& stepper, bool last);
    /// The generations to the next frame.
    std::uint64_t stride() const { return stepping_ ? 1 : stride_; }

private:
    void paint(const detail::Stepper& stepper, bool last);
    /// 0 if none comes in time.
    char read_key(double seconds) const;

    detail::Camera camera_;
    std::uint64_t stride_;
    bool paused_ = false;
    bool stepping_ = false;
    double last_frame_ = 0;
    int keyboard_;  // the terminal itself, since stdin may be the pattern
    termios old_settings_{};
};

}  // namespace life_hpc::cli
