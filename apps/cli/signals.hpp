#pragma once

namespace life_hpc::cli {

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
    static bool any() { return received() != 0; }
    static void forget();
};

}  // namespace life_hpc::cli
