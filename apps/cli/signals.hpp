#pragma once

namespace life_hpc::cli {

/// For the whole program: SIGUSR1 asks for a save, and a file size limit fails a write instead of killing.
void prepare_signals();
/// Whether SIGUSR1 has come since the last call.
bool take_save_request();

/// While one exists, SIGTERM, SIGINT and SIGHUP are noted instead of ending the program.
class StopSignals {
public:
    StopSignals();
    StopSignals(const StopSignals&) = delete;
    StopSignals& operator=(const StopSignals&) = delete;
    /// Once one has come, later ones stay harmless: schedulers send several.
    ~StopSignals();

    /// The signal's number, or 0.
    static int received();
};

}  // namespace life_hpc::cli
