#include "apps/cli/watch.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "apps/cli/console.hpp"
#include "apps/cli/signals.hpp"
#include "engine/base/clock.hpp"
#include "engine/base/format.hpp"

namespace life_hpc::cli {
namespace {

constexpr double default_fps = 20;
/// While it waits for a key, so often it looks at the signals and the window's size.
constexpr double longest_wait = 0.05;
constexpr auto enter_screen = "\x1b[?1049h\x1b[?25l";
constexpr auto leave_screen = "\x1b[0m\x1b[?25h\x1b[?1049l";

Size window_size() {
    winsize window{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0 || window.ws_row < 2)
        return {80, 24};
    return {window.ws_col, window.ws_row};
}

/// Standard input may be the pattern, and a process need not have a terminal of its own.
int open_keyboard() {
    return isatty(STDIN_FILENO) != 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : open("/dev/tty", O_RDONLY | O_CLOEXEC);
}

}  // namespace

void Watch::check_terminal() {
    if (isatty(STDOUT_FILENO) == 0)
        throw InputError("--watch needs a terminal on standard output; --animate saves a run to a file");
}

Watch::Watch(const JobPlan& plan, const Simulation& simulation)
    : viewfinder_(plan.view, simulation.threads()),
      painter_(plan.view, simulation.rule().states()),
      stride_(plan.animate_every.value_or(1)),
      frame_seconds_(1 / plan.fps.value_or(default_fps)),
      keyboard_(open_keyboard()) {
    if (tcgetattr(keyboard_, &old_settings_) == 0) {
        termios settings = old_settings_;
        settings.c_lflag &= ~(ICANON | ECHO);
        // Either would leave the shell on this screen.
        settings.c_cc[VSUSP] = settings.c_cc[VQUIT] = _POSIX_VDISABLE;
        settings.c_cc[VMIN] = 1;
        tcsetattr(keyboard_, TCSANOW, &settings);
    }
    std::fputs(enter_screen, stdout);
    std::fflush(stdout);
}

Watch::~Watch() {
    std::fputs(leave_screen, stdout);
    std::fflush(stdout);
    tcsetattr(keyboard_, TCSAFLUSH, &old_settings_);
    close(keyboard_);
}

bool Watch::show(const Simulation& simulation, bool last) {
    stepping_ = false;
    if (last_frame_ == 0) last_frame_ = detail::now();
    paint(simulation, last);
    for (Size window = window_size(); !told_to_stop() && !stepping_;) {
        const bool waiting = paused_ || (last && keyboard_ >= 0);
        const double left = last_frame_ + frame_seconds_ - detail::now();
        const char key = read_key(waiting ? longest_wait : left);
        if (!steer(key) && (key == 'q' || key == 'Q' || (last && key != 0))) return false;
        if (key == 0 && !waiting && left <= longest_wait) break;
        if (key == ' ') paused_ = !paused_;
        if (key == 'n') paused_ = stepping_ = true;
        if (key == '+' || key == '=') stride_ = std::min(stride_, std::uint64_t{1} << 60) * 2;
        if (key == '-') stride_ = (stride_ + 1) / 2;
        if (key != 0 || window != window_size()) paint(simulation, last);
        window = window_size();
    }
    last_frame_ = detail::now();
    return true;
}

bool Watch::steer(char key) {
    constexpr std::string_view moves = "hjkl";
    if (moves.find(key) != moves.npos) {
        viewfinder_.pan((key == 'l') - (key == 'h'), (key == 'j') - (key == 'k'));
    } else if (key == 'i' || key == 'o') {
        viewfinder_.zoom(key == 'i');
    } else if (key == 'f') {
        viewfinder_.fit();
    } else {
        return false;
    }
    return true;
}

void Watch::paint(const Simulation& simulation, bool last) {
    const Size window = window_size();
    const Raster picture = viewfinder_.look(simulation.board(), {window.width, 2 * window.height - 2});
    const std::string status =
        fmt::format("generation {}  population {}  {}", with_commas(simulation.generation()),
                    with_commas(simulation.exact_population()),
                    last ? "the end: any key quits; arrows, i/o zoom, f fit"
                         : fmt::format("q quit, {}, +/- {}, arrows, i/o zoom, f fit",
                                       paused_ ? "space run, n step" : "space pause", stride_));
    std::string text = painter_.as_text(picture, viewfinder_);
    // After a full line the cursor is still on its last character, which erasing would remove.
    for (std::size_t at = 0;
         picture.size.width < window.width && (at = text.find('\n', at)) != std::string::npos; at += 4)
        text.insert(at, "\x1b[K");
    print(fmt::format("\x1b[H{}{}\x1b[J", text, status.substr(0, window.width - 1)));
}

char Watch::read_key(double seconds) const {
    pollfd keyboard{keyboard_, POLLIN, 0};
    char key = 0;
    if (poll(&keyboard, 1, static_cast<int>(1000 * std::clamp(seconds, 0.0, longest_wait))) <= 0) return 0;
    if (read(keyboard_, &key, 1) != 1) return 'q';
    const auto next_byte = [&] {
        char byte = 0;
        return poll(&keyboard, 1, 20) > 0 && read(keyboard_, &byte, 1) == 1 ? byte : '\0';
    };
    if (key != '\x1b') return key;
    char end = next_byte();
    if (end != '[' && end != 'O') return end == 0 ? key : end;
    // The arrows are ESC [ A to ESC [ D, with numbers in between for Shift and the like.
    while (detail::is_digit(end = next_byte()) || end == ';') continue;
    return end >= 'A' && end <= 'D' ? "kjlh"[end - 'A'] : key;
}

}  // namespace life_hpc::cli
