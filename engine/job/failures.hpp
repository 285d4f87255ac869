#pragma once

#include <algorithm>
#include <new>
#include <string>
#include <vector>

#include "engine/base/communicator.hpp"

namespace life_hpc::detail {

/// The outputs that could not be written, so that one does not cost the others.
class Failures {
public:
    explicit Failures(const Communicator& ranks) : ranks_(&ranks) {}

    /// False if the step failed. What leaves a communicator out of step, or cancels the work, is thrown on.
    template <class Step>
    bool attempt(const Step& step) {
        try {
            step();
            return true;
        } catch (const CancelledError&) {
            throw;
        } catch (const LeaderError& error) {
            note(error.what());
        } catch (const Error& error) {
            if (ranks_->size() > 1) throw;
            note(error.what());
        } catch (const std::bad_alloc&) {
            if (ranks_->size() > 1) throw;
            note("out of memory for an output");
        }
        return false;
    }

    /// Each only once.
    const std::vector<std::string>& causes() const { return causes_; }

    /// Throws ResourceError with all causes: by now it is a failed run, not bad input.
    void check() const {
        std::string all;
        for (const std::string& cause : causes_) all += (all.empty() ? "" : "; ") + cause;
        if (!all.empty()) throw ResourceError(all);
    }

private:
    void note(const std::string& cause) {
        if (std::ranges::find(causes_, cause) == causes_.end()) causes_.push_back(cause);
    }

    const Communicator* ranks_;
    std::vector<std::string> causes_;
};

}  // namespace life_hpc::detail
