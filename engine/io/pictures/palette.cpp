#include "engine/io/pictures/palette.hpp"

#include <algorithm>

#include "engine/base/format.hpp"
#include "engine/board/states.hpp"

namespace life_hpc {
namespace detail {
namespace {

/// As CSS has them.
constexpr auto colour_names = std::to_array<std::pair<std::string_view, unsigned>>(
    {{"black", 0x000000},  {"white", 0xffffff},  {"grey", 0x808080},    {"gray", 0x808080},
     {"silver", 0xc0c0c0}, {"red", 0xff0000},    {"maroon", 0x800000},  {"orange", 0xffa500},
     {"gold", 0xffd700},   {"yellow", 0xffff00}, {"olive", 0x808000},   {"lime", 0x00ff00},
     {"green", 0x008000},  {"teal", 0x008080},   {"cyan", 0x00ffff},    {"aqua", 0x00ffff},
     {"blue", 0x0000ff},   {"navy", 0x000080},   {"indigo", 0x4b0082},  {"purple", 0x800080},
     {"violet", 0xee82ee}, {"pink", 0xffc0cb},   {"magenta", 0xff00ff}, {"fuchsia", 0xff00ff},
     {"brown", 0xa52a2a},  {"beige", 0xf5f5dc},  {"ivory", 0xfffff0}});

unsigned rgb_of(std::string_view text) {
    std::string digits = lower_case(text);
    for (const auto& [name, rgb] : colour_names) {
        if (name == digits) return rgb;
    }
    if (digits.starts_with('#')) digits.erase(0, 1);
    if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
    const std::optional<unsigned> rgb = read_whole<unsigned>(digits, 16);
    if (!rgb || digits.size() != 6)
        refuse("`colors` has {}, which is neither hex such as ff8800 nor a common name such as white",
               excerpt(text));
    return *rgb;
}

int dying_shades(int states) { return std::min(states - 2, 256 - shade_count); }

/// So many steps of the way from one to the other.
Colour between(const Colour& from, const Colour& to, int step, int steps) {
    Colour colour{};
    for (int channel = 0; channel < 3; ++channel)
        colour[channel] = (from[channel] * (steps - step) + to[channel] * step) / steps;
    return colour;
}

std::vector<Colour> own_palette(int states) {
    std::vector<Colour> colours{{10, 12, 24}, {170, 70, 40}};  // dead, halo
    const auto add_gradient = [&](int count, const std::array<Colour, 3>& stops) {
        const int steps = std::max(count - 1, 1);
        for (int step = 0; step < count; ++step) {
            const int stop = 2 * step > steps ? 1 : 0;
            colours.push_back(between(stops[stop], stops[stop + 1], 2 * step - stop * steps, steps));
        }
    };
    // From blue through green to cream, ever lighter, so that it also reads in grey.
    add_gradient(shade_count - faintest_shade, {{{60, 105, 200}, {60, 190, 160}, {255, 250, 205}}});
    // Dying cells fade from orange through red to violet.
    add_gradient(dying_shades(states), {{{250, 140, 40}, {200, 45, 85}, {75, 40, 135}}});
    return colours;
}

std::vector<Colour> chosen_palette(int states, std::span<const Colour> chosen) {
    const int named = static_cast<int>(chosen.size());
    if (named < 2) refuse("`colors` needs one for dead cells, and another for live ones");
    if (chosen[0] == chosen[1]) refuse("`colors` has the same for dead cells as for live ones");
    if (named > states) refuse("`colors` has {} colours, and the rule only {} states", named, states);
    if (named > 2 && dying_shades(states) < states - 2)
        refuse("`colors` can name dying states only under a rule with up to {} states",
               dying_shades(states) + 2);
    // The faintest life is a third of the way, so that it shows.
    constexpr int below_faintest = (live_shade - faintest_shade) / 2;
    std::vector<Colour> colours{chosen[0], between(chosen[0], chosen[1], 1, 2)};
    for (int step = 0; step <= live_shade - faintest_shade; ++step)
        colours.push_back(between(chosen[0], chosen[1], below_faintest + step,
                                  below_faintest + live_shade - faintest_shade));
    colours.insert(colours.end(), chosen.begin() + 2, chosen.end());
    const int fading = dying_shades(states) - (named - 2);
    for (int step = 1; step <= fading; ++step)
        colours.push_back(between(chosen.back(), chosen[0], step, fading + 1));
    return colours;
}

}  // namespace

std::vector<Colour> palette(int states, const View& view) {
    std::vector<Colour> colours =
        view.colours.empty() ? own_palette(states) : chosen_palette(states, view.colours);
    if (view.grid) colours[line_shade] = between(colours[dead_shade], colours[live_shade], 1, 4);
    return colours;
}

std::uint8_t shade_of_state(int state, int states) {
    if (state < 2) return state == 0 ? dead_shade : live_shade;
    return shade_count + (state - 2) * dying_shades(states) / (states - 2);
}

}  // namespace detail

std::vector<Colour> parse_colours(std::string_view text) {
    std::vector<Colour> colours;
    for (const std::string_view word : detail::split(text, ',')) {
        const unsigned rgb = detail::rgb_of(detail::trim(word));
        colours.push_back({static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
                           static_cast<std::uint8_t>(rgb)});
    }
    return colours;
}

Colour colour_of_state(int state, int states, std::span<const Colour> colours) {
    using namespace detail;
    if (state < 0 || state >= states || states < 2 || states > Rule::most_states) refuse_state(state, states);
    return palette(states, {.colours = {colours.begin(), colours.end()}})[shade_of_state(state, states)];
}

Colour colour_of_density(std::uint8_t pixel, std::span<const Colour> colours) {
    using namespace detail;
    const int shade =
        pixel == 0 ? dead_shade : faintest_shade + (pixel - 1) * (live_shade - faintest_shade) / 254;
    return palette(static_cast<int>(std::max<std::size_t>(colours.size(), 2)),
                   {.colours = {colours.begin(), colours.end()}})[shade];
}

}  // namespace life_hpc
