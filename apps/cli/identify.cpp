// `identify` under the user's eyes.
#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/object_table.hpp"
#include "apps/cli/options.hpp"
#include "apps/cli/signals.hpp"
#include "engine/base/format.hpp"
#include "life_hpc/census.hpp"

namespace life_hpc::cli {
namespace {

constexpr auto identify_examples = R"(Examples:
  life-hpc identify xq4_6frc                  a spaceship, and its speed
  life-hpc identify 'gosper glider gun'       a gun's period, and what it emits
  life-hpc identify acorn --json              a methuselah's lifespan and ash)";

std::string json_of(const Identity& identity, const Rule& rule) {
    nlohmann::ordered_json json;
    identity.for_each_fact(rule, [&]<class Value>(const char* name, const Value& value) {
        if constexpr (std::is_same_v<Value, Census>) {
            json[name] = nlohmann::ordered_json::object();
            for (const CensusRow& row : value) json[name][row.apgcode] = row.count;
        } else {
            json[name] = value;
        }
    });
    return json.dump() + "\n";
}

std::string phases_of(const Identity& identity) {
    if (!identity.phases) return identity.mod ? labelled("mod", with_commas(*identity.mod)) : "";
    const auto& [heat, volatility, least, most] = *identity.phases;
    const std::string population =
        labelled("population", with_commas(least) + (least == most ? "" : " to " + with_commas(most)));
    if (identity.kind == Identity::Kind::still_life) return population;
    return labelled("mod", with_commas(identity.mod.value())) + population +
           labelled("heat", fmt::format("{:.2f}", heat)) +
           labelled("volatility", fmt::format("{:.2f}", volatility));
}

std::string emissions_of(const Identity& identity) {
    return labelled("emits", identity.emitters == 1
                                 ? "in each period"
                                 : fmt::format("in each period, from {} emitters", identity.emitters)) +
           table_of_objects(identity.emits, SIZE_MAX);
}

std::string text_of(const Identity& identity, const Rule& rule, std::uint64_t cap) {
    std::string text = labelled("kind", identity.kind_name()) + labelled("rule", rule.to_string());
    if (identity.repeats() || identity.grows()) {
        if (!identity.name.empty()) text += labelled("name", identity.name);
        text += labelled("apgcode", identity.apgcode) + labelled("period", with_commas(identity.period));
        if (identity.shift != Point{})
            text += labelled("speed", fmt::format("{}, by {},{} each period", identity.speed(),
                                                  identity.shift.x, identity.shift.y));
        return text + (identity.grows() ? emissions_of(identity) : phases_of(identity));
    }
    if (identity.ends()) {
        return text + labelled("lifespan", with_commas(identity.lifespan)) +
               labelled("population", with_commas(identity.final_population) + " in that generation") +
               table_of_objects(identity.census, SIZE_MAX);
    }
    return text + labelled("gave up", fmt::format("at generation {}{}", with_commas(identity.generations),
                                                  identity.generations == cap ? "; --gens sets the cap"
                                                                              : ", where it is too large"));
}

}  // namespace

std::string identify(const Arguments& arguments) {
    Parser parser("life-hpc identify",
                  "Runs a pattern on the open plane until it is known what becomes of it.",
                  identify_examples);
    Source source;
    std::uint64_t cap = Identity::default_cap;
    Options options;
    Placement& placement = source.placement;
    parser.value("INPUT", " ",
                 "A pattern, matrix, image or checkpoint, or -; else RLE text, an apgcode or a name",
                 source.input, as_it_is);
    parser.value("--rule", "RULE", "Default: the file's", placement.rule, as_rule);
    parser.value("--boundary", "open", "Cut open the board that the file names", placement.boundary,
                 as_boundary);
    add_alive_option(parser, placement.alive);
    parser.value("--gens", "CAP", fmt::format("Give up after so many; default {}", with_commas(cap)), cap,
                 count_within(0));
    parser.flag("--json", "As JSON");
    add_speed_options(parser, options);
    if (arguments.empty() || !parser.parse(arguments)) return parser.help();
    if (!parser.given("INPUT")) throw InputError("identify needs an INPUT");
    placement.as_pattern = true;
    if (placement.boundary.value_or(Boundary::open) != Boundary::open)
        throw InputError("identify takes only --boundary open");

    const Simulation start = start_simulation(source, options, warn);
    ProgressBar bar(true);
    const auto cancelled = [&](std::uint64_t generation) {
        if (bar.due()) bar.show(generation, 0, "generation " + with_commas(generation));
        return told_to_stop();
    };
    note_stop_signals();
    const Identity identity = life_hpc::identify(start.board(), start.rule(), cap, options, cancelled);
    bar.clear();
    return parser.given("--json") ? json_of(identity, start.rule()) : text_of(identity, start.rule(), cap);
}

}  // namespace life_hpc::cli
