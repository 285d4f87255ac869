#include "apps/cli/console.hpp"
#include "apps/cli/requests.hpp"
#include "apps/cli/signals.hpp"
#include "apps/cli/summary.hpp"

int main(int argc, char** argv) {
    using namespace life_hpc::cli;
    prepare_signals();
    try {
        const Request request = parse_command_line("life-hpc", {argv + 1, argv + argc});
        if (const auto* asked = std::get_if<InfoRequest>(&request)) {
            print(summary_of(life_hpc::describe_input(asked->input, warn, asked->alive), asked->json));
            return 0;
        }
        if (const auto* asked = std::get_if<SweepRequest>(&request)) return sweep(*asked);
        if (const auto* asked = std::get_if<IdentifyRequest>(&request)) return identify(*asked);
        if (const auto* asked = std::get_if<SearchRequest>(&request)) return search(*asked);
        if (const auto* asked = std::get_if<RunRequest>(&request))
            return run(*asked, life_hpc::detail::Communicator::alone());
        print(std::get<std::string>(request));
        return 0;
    } catch (const std::exception& error) {
        return report(describe(error));
    }
}
