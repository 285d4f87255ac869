#include "apps/cli/commands.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/signals.hpp"

int main(int argc, char** argv) {
    using namespace life_hpc::cli;
    prepare_signals();
    try {
        const Request request = parse_command_line("life-hpc", {argv + 1, argv + argc});
        if (const auto* asked = std::get_if<InfoRequest>(&request)) return info(*asked);
        if (const auto* asked = std::get_if<SweepRequest>(&request)) return sweep(*asked);
        if (const auto* asked = std::get_if<RunRequest>(&request)) {
            Team alone;
            return run(*asked, alone);
        }
        print(std::get<TextRequest>(request).text);
        return 0;
    } catch (const std::exception& error) {
        return report(describe(error));
    }
}
