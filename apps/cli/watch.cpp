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

constexpr double frame_seconds = 1.0 / 20;
constexpr auto enter_screen = "\x1b[?1049h\x1b[?25l";
constexpr auto leave_screen = "\x1b[0m\x1b[?25h\x1b[?1049l";

Size window_size() {
    winsize window{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0 || window.ws_row < 2)
        return {80, 24};
    return {window.ws_col, window.ws_row};
}

/// One of the 256-colour palette's greys, with the faintest life well above the background.
int colour_of(int density) { return density == 0 ? 233 : 238 + density * 17 / 255; }

/// The nearest in that palette's cube of colours, for each state that is dying.
std::vector<int> colours_of_states(int states) {
    std::vector<int> colours{colour_of(0), colour_of(255)};
    for (int state = 2; state < states; ++state) {
        int place = 0;
        for (const int level : colour_of_state(state, states))
            place = 6 * place + (level < 48 ? 0 : std::max((level - 35) / 40, 1));
        colours.push_back(16 + place);
    }
    return colours;
}

/// Two rows of pixels for each line of text, as the two halves of a character.
std::string as_text(const Raster& picture, std::span<const std::uint8_t> cells, int states) {
    const std::vector<int> of_state = colours_of_states(states);
    const auto colour_at = [&](std::size_t pixel) {
        return cells.empty() ? colour_of(picture.pixels[pixel]) : of_state[cells[pixel]];
    };
    const auto [width, height] = picture.size;
    std::string text;
    for (std::int64_t y = 0; y < height; y += 2) {
        std::pair<int, int> colours;
        for (std::int64_t x = 0; x < width; ++x) {
            const std::pair next{colour_at(y * width + x),
                                 y + 1 < height ? colour_at((y + 1) * width + x) : -1};
            if (next != colours)
                text += fmt::format("\x1b[38;5;{};{}m", next.first,
                                    next.second < 0 ? "49" : fmt::format("48;5;{}", next.second));
            colours = next;
            text += next.first == next.second ? " " : "▀";
        }
        text += "\x1b[0m\n";
    }
    return text;
}

}  // namespace

void Watch::check_terminal() {
    if (isatty(STDOUT_FILENO) == 0)
        throw InputError("--watch needs a terminal on standard output; --animate saves a run to a file");
}

Watch::Watch(const View& view, std::uint64_t stride, int threads)
    : viewfinder_(view, threads), stride_(stride), keyboard_(open("/dev/tty", O_RDONLY | O_CLOEXEC)) {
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
    paint(simulation, last);
    for (Size window = window_size(); !told_to_stop() && !stepping_;) {
        const bool waiting = paused_ || (last && keyboard_ >= 0);
        const char key = read_key(waiting ? frame_seconds : last_frame_ + frame_seconds - detail::now());
        if (!steer(key) && (key == 'q' || key == 'Q' || (last && key != 0))) return false;
        if (key == 0 && !waiting) break;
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
    std::string text = as_text(picture, viewfinder_.states(), simulation.rule().states());
    // After a full line the cursor is still on its last character, which erasing would remove.
    for (std::size_t at = 0;
         picture.size.width < window.width && (at = text.find('\n', at)) != std::string::npos; at += 4)
        text.insert(at, "\x1b[K");
    print(fmt::format("\x1b[H{}{}\x1b[J", text, status.substr(0, window.width - 1)));
}

char Watch::read_key(double seconds) const {
    pollfd keyboard{keyboard_, POLLIN, 0};
    char key = 0;
    if (poll(&keyboard, 1, static_cast<int>(1000 * std::clamp(seconds, 0.0, 1.0))) <= 0) return 0;
    if (read(keyboard_, &key, 1) != 1) return 'q';
    std::array<char, 2> rest{};
    if (key != '\x1b' || poll(&keyboard, 1, 20) <= 0 || read(keyboard_, rest.data(), rest.size()) != 2)
        return key;
    // The arrows are ESC [ A to ESC [ D.
    return rest[1] >= 'A' && rest[1] <= 'D' ? "kjlh"[rest[1] - 'A'] : key;
}

}  // namespace life_hpc::cli
