#include "apps/cli/options.hpp"

#include "engine/base/threads.hpp"

namespace life_hpc::cli {

std::vector<std::string> as_names(Text /*option*/, Text text) {
    std::vector<std::string> names;
    for (const std::string_view name : detail::split(text, ',')) names.emplace_back(detail::trim(name));
    return names;
}

EarlierWork earlier_work(const Parser& parser) {
    parser.excludes("--resume", "--overwrite");
    if (parser.given("--resume")) return EarlierWork::resume;
    return parser.given("--overwrite") ? EarlierWork::overwrite : EarlierWork::refuse;
}

void add_speed_options(Parser& parser, Options& options, bool with_hashlife) {
    parser.group("Speed (never the result)");
    if (with_hashlife) {
        parser.value("--algorithm", detail::join(available_algorithms(), "|"),
                     "Default auto, which on the open plane tries both", options.algorithm, as_it_is);
        parser.value("--memory", "SIZE", "For HashLife, as 512M or 8G; default: half of what is available",
                     options.memory, parse_bytes);
        parser.value("--device", "N", "For gpu: a number from life-hpc --list-devices; default 0",
                     options.device, count_within(0, 9999));
    }
    parser.value("--threads", "N", "Default: OMP_NUM_THREADS, or all cores that it may use", options.threads,
                 count_within(1, detail::max_threads));
    parser.value("--kernel", "NAME", "Default: the best for this processor", options.kernel, as_it_is);
    parser.option("--tracking", "auto|off", "Whether quiet regions sleep; default auto",
                  [&](Text option, Text text) {
                      if (text != "auto" && text != "off")
                          refuse_value(option, text, "is neither auto nor off");
                      options.tracking = text == "auto";
                  });
}

void add_length_options(Parser& parser, std::optional<std::uint64_t>& generations, bool among_lists) {
    parser.group("How long");
    parser.value("--gens", "N", "Generations, as 1000, 1e6 or 1,000,000; default 0", generations,
                 [=](Text option, Text text) {
                     return among_lists ? parse_count_among_lists(option, text) : parse_count(option, text);
                 });
    parser.flag("--until-stable", "End at the first repeat; --gens is then a cap");
}

void add_alive_option(Parser& parser, std::optional<std::string>& alive) {
    parser.value("--alive", "SYMBOL|light|dark", "What is alive in a drawing, matrix or image", alive,
                 [](Text option, Text text) {
                     if (text.empty()) refuse_value(option, text, "is no symbol");
                     return text;
                 });
}

}  // namespace life_hpc::cli
