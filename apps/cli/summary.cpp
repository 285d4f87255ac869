#include "apps/cli/summary.hpp"

#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/options.hpp"
#include "engine/base/format.hpp"
#include "engine/base/geometry.hpp"

namespace life_hpc::cli {
namespace {

double updates_per_second(const InputFacts& board, const RunFacts& run) {
    const double cells = static_cast<double>(board.size.width * board.size.height);
    return run.result.seconds > 0 ? cells * static_cast<double>(run.generations) / run.result.seconds : 0;
}

std::string_view stopped_by(const RunFacts& run) {
    if (run.result.cycle) return "stable";
    if (run.signal != 0) return "signal";
    return run.result.cancelled ? "quit" : "generations";
}

std::string describe_speed(const InputFacts& board, const RunFacts& run) {
    std::string text = fmt::format("{:.3f} s", run.result.seconds);
    if (!is_endless(board.boundary)) {
        text += fmt::format(", {:.4g} billion cell updates a second", updates_per_second(board, run) / 1e9);
    }
    if (const std::string device = run.simulation.device(); !device.empty())
        return text + fmt::format(" (on {})", device);
    return text + fmt::format(" ({}{}, {}{} thread{})",
                              board.boundary == Boundary::open ? run.simulation.algorithm() + ", " : "",
                              run.simulation.kernel(),
                              run.ranks > 1 ? fmt::format("{} ranks of ", run.ranks) : "",
                              run.simulation.threads_used(), run.simulation.threads_used() == 1 ? "" : "s");
}

std::string describe_board(const InputFacts& board) {
    const auto [width, height] = board.size;
    if (board.boundary == Boundary::open) return "open plane";
    if (is_endless(board.boundary))
        return fmt::format("{}, {} across", to_string(board.boundary), std::min(width, height));
    return fmt::format("{}x{}, {}", width, height,
                       board.boundary == Boundary::dead ? "dead edges" : to_string(board.boundary));
}

std::string to_json(const InputFacts& board, const RunFacts* run) {
    nlohmann::ordered_json json;
    json["width"] = board.size.width;
    json["height"] = board.size.height;
    json["rule"] = board.rule.to_string();
    json["boundary"] = to_string(board.boundary);
    if (const Randomness& randomness = board.randomness; !randomness.is_none()) {
        json["synchrony"] = randomness.synchrony;
        json["chance"] = randomness.chance.to_string();
        json["noise"] = randomness.noise;
        json["seed"] = randomness.seed;
    }
    json["generation"] = board.generation;
    json["population"] = board.population;
    json["digest"] = nullptr;
    if (board.has_digest) json["digest"] = detail::format_digest(board.digest);
    if (run) {
        json["seconds"] = run->result.seconds;
        json["cell_updates_per_second"] = updates_per_second(board, *run);
        json["algorithm"] = run->simulation.algorithm();
        json["kernel"] = run->simulation.kernel();
        if (const std::string device = run->simulation.device(); !device.empty()) json["device"] = device;
        json["threads"] = run->simulation.threads();
        json["threads_used"] = run->simulation.threads_used();
        json["ranks"] = run->ranks;
        json["awake_share"] = run->simulation.awake_share();
        if (is_endless(board.boundary)) json["reached_edge"] = run->simulation.reached_edge();
        json["stopped_by"] = stopped_by(*run);
        if (run->result.cycle) {
            json["settled_at"] = run->result.cycle->settled_at;
            json["period"] = run->result.cycle->period;
        }
    } else {
        const Rect& box = board.live_box;
        json["format"] = board.format;
        if (is_endless(board.boundary)) json["reached_edge"] = board.reached_edge;
        json["live_box"] = {{"x", box.x}, {"y", box.y}, {"width", box.width}, {"height", box.height}};
    }
    // The library's numbers end at 2^64, though JSON's do not.
    std::string text = json.dump() + "\n";
    const std::string key = "\"population\":";
    return text.replace(text.find(key) + key.size(), std::to_string(board.population).size(),
                        board.exact_population);
}

std::string to_text(const InputFacts& board, const RunFacts* run) {
    std::string text;
    const auto line = [&](std::string_view name, std::string_view value) { text += labelled(name, value); };
    const bool open = is_endless(board.boundary);
    const std::uint64_t population = board.population;
    if (!run) line("format", board.format);
    line("board", describe_board(board));
    line("rule", board.rule.to_string());
    if (const Randomness& randomness = board.randomness; !randomness.is_none()) {
        line("synchrony", fmt::format("{}", randomness.synchrony));
        line("chance", randomness.chance.to_string());
        line("noise", fmt::format("{}", randomness.noise));
        line("seed", std::to_string(randomness.seed));
    }
    line("generation", with_commas(board.generation));
    line("population",
         with_commas(board.exact_population) +
             (open ? "" : fmt::format(" (density {:.4g})", detail::density_of(population, board.size))));
    if (!run && population > 0) {
        const Rect& box = board.live_box;
        line("live cells", fmt::format("within {}x{} at {},{}", box.width, box.height, box.x, box.y));
    }
    if (board.reached_edge) line("edge", "reached, so the cells may differ from an endless plane's");
    line("digest", board.has_digest ? detail::format_digest(board.digest) : "none: too many tiles to list");
    if (run) {
        if (run->result.cycle) {
            line("stable",
                 fmt::format("from generation {}, with period {}", with_commas(run->result.cycle->settled_at),
                             with_commas(run->result.cycle->period)));
        } else if (run->signal != 0) {
            line("stopped", fmt::format("by signal {}", run->signal));
        } else if (run->result.cancelled) {
            line("stopped", "on request");
        } else if (run->searched) {
            line("stable", "no repeat within --gens");
        }
        if (run->generations > 0) {
            if (run->simulation.algorithm() == "tiles")
                line("awake", format_share(run->simulation.awake_share()));
            line("stepping", describe_speed(board, *run));
        }
    }
    return text;
}

}  // namespace

std::string summary_of(const RunFacts& run, bool json) {
    const Simulation& simulation = run.simulation;
    const Board& board = simulation.board();
    const std::string population = simulation.exact_population();
    const InputFacts facts{.size = {board.width(), board.height()},
                           .boundary = board.boundary(),
                           .rule = simulation.rule(),
                           .generation = simulation.generation(),
                           .population = detail::read_whole(population).value_or(UINT64_MAX),
                           .digest = simulation.has_digest() ? simulation.digest() : 0,
                           .exact_population = population,
                           .has_digest = simulation.has_digest(),
                           .randomness = simulation.randomness()};
    return json ? to_json(facts, &run) : to_text(facts, &run);
}

std::string info(const Arguments& arguments) {
    Parser parser("life-hpc info", "Describes a pattern or checkpoint, verifying all of it.", "");
    std::string input;
    parser.value("FILE", " ",
                 "A pattern, matrix, image or checkpoint, or -; else RLE text, an apgcode or a name", input,
                 as_it_is);
    std::optional<std::string> alive;
    add_alive_option(parser, alive);
    parser.flag("--json", "As JSON");
    if (!parser.parse(arguments)) return parser.help();
    if (!parser.given("FILE")) throw InputError("info needs a FILE");
    return (parser.given("--json") ? to_json : to_text)(describe_input(input, warn, alive), nullptr);
}

}  // namespace life_hpc::cli
