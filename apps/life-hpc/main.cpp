#include "apps/cli/commands.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/signals.hpp"
#include "engine/base/communicator.hpp"

int main(int argc, char** argv) {
    using namespace life_hpc::cli;
    prepare_signals();
    try {
        for (const auto& [word, command] : commands) {
            if (argc < 2 || std::string_view(argv[1]) != word) continue;
            print(command({argv + 2, argv + argc}));
            return 0;
        }
        const auto request = parse_run("life-hpc", {argv + 1, argv + argc});
        if (const auto* asked = std::get_if<RunRequest>(&request))
            return run(*asked, life_hpc::detail::Communicator::alone());
        print(std::get<std::string>(request));
        return 0;
    } catch (const std::exception& error) {
        return report(describe(error));
    }
}
