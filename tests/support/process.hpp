#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/support/files.hpp"

namespace life_hpc::test {

struct Outcome {
    int status;  ///< the exit status, or minus the signal that killed the process
    std::string out;
    std::string err;
};

/// A real child process, found on PATH, with `input` as its stdin. It is killed if still running at the end.
class Process {
public:
    explicit Process(const std::vector<std::string>& command, const std::string& input = "");
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    pid_t pid() const { return pid_; }
    void send(int signal) const;
    Outcome wait();

private:
    TempDir streams_;
    pid_t pid_ = -1;
};

Outcome run(const std::vector<std::string>& command, const std::string& input = "");

/// The path of one of the project's programs.
std::string program(const std::string& name);

/// Polls until `condition` holds; false if it has not within a minute.
bool eventually(const std::function<bool()>& condition);

}  // namespace life_hpc::test
