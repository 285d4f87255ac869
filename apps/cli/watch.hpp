#pragma once

#include <termios.h>

#include "apps/cli/terminal_painter.hpp"
#include "life_hpc/job.hpp"

namespace life_hpc::cli {

/// A live view that takes over the terminal, and gives it back as it was.
class Watch {
public:
    /// Throws InputError unless stdout is a terminal.
    static void check_terminal();

    Watch(const JobPlan& plan, const Simulation& simulation);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

    /// Draws the board and waits until the next frame is due, or after the last one for a key.
    /// Returns false if the user has quit.
    bool show(const Simulation& simulation, bool last);
    /// The generations to the next frame.
    std::uint64_t stride() const { return stepping_ ? 1 : stride_; }

private:
    /// Whether the key is one that moves the view.
    bool steer(char key);
    void paint(const Simulation& simulation, bool last);
    /// 0 if none comes in time. The arrows come as h, j, k and l.
    char read_key(double seconds) const;

    Viewfinder viewfinder_;
    TerminalPainter painter_;
    std::uint64_t stride_;
    double frame_seconds_;
    bool paused_ = false;
    bool stepping_ = false;
    double last_frame_ = 0;
    int keyboard_;
    termios old_settings_{};
};

}  // namespace life_hpc::cli
