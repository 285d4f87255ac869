// The options that several commands share.
#pragma once

#include "apps/cli/parser.hpp"
#include "apps/cli/values.hpp"

namespace life_hpc::cli {

using Text = const std::string&;

inline std::string as_it_is(Text, Text text) { return text; }
inline Boundary as_boundary(Text, Text text) { return parse_boundary(text); }
inline Rule as_rule(Text, Text text) { return Rule::parse(text); }
inline auto count_within(std::uint64_t least, std::uint64_t most = UINT64_MAX) {
    return [=](Text option, Text text) { return parse_count(option, text, least, most); };
}

/// Separated by commas.
std::vector<std::string> as_names(Text option, Text text);

/// From --resume and --overwrite.
EarlierWork earlier_work(const Parser& parser);
void add_speed_options(Parser& parser, Options& options, bool with_hashlife = true);
void add_length_options(Parser& parser, std::optional<std::uint64_t>& generations, bool among_lists = false);
void add_alive_option(Parser& parser, std::optional<std::string>& alive);

template <class Target>
void add_chance_option(Parser& parser, Target& chance) {
    parser.value("--chance", "B2=P,S2=P,...",
                 "That a dead (B) or live (S) cell with so many neighbours lives", chance,
                 [](Text, Text text) { return Chance::parse(text); });
}

template <class Target>
void add_stats_every(Parser& parser, Target& sampling) {
    parser.value("--stats-every", "N|log", "Default 1; log gives ten rows a decade", sampling,
                 [](Text option, Text text) {
                     return text == "log" ? Sampling{.logarithmic = true}
                                          : Sampling{parse_count(option, text, 1)};
                 });
}

}  // namespace life_hpc::cli
