#pragma once

#include <stdexcept>

namespace life_hpc::cli {

struct Stopped : std::runtime_error {
    explicit Stopped(int number)
        : std::runtime_error("stopped by a signal before all outputs were written"), signal(number) {}
    int signal;
};

/// For the whole program: SIGUSR1 asks for a save, and a file size limit fails a write instead of killing.
void prepare_signals();
/// Whether SIGUSR1 has come since the last call.
bool take_save_request();

/// From start() on, SIGTERM, SIGINT and SIGHUP are noted instead of ending the program.
class StopSignals {
public:
    static void start();
    /// The signal's number, or 0.
    static int received();
    static void throw_if_received();
    static void forget();
};

}  // namespace life_hpc::cli
