#pragma once

#include <exception>
#include <new>

#include "engine/base/communicator.hpp"
#include "engine/base/format.hpp"

namespace life_hpc::detail {

/// Collects the failures in writing files. After one the leader must still take what the other processes
/// send, so it skips its further steps and throws later. A process alone throws at once.
class LeaderPart {
public:
    explicit LeaderPart(const Communicator& ranks) : ranks_(&ranks) {}

    template <class Step>
    void attempt(const Step& step) {
        try {
            if (ranks_->leads() && !failure_) step();
        } catch (const CancelledError&) {
            failure_ = std::current_exception();
        } catch (const std::bad_alloc&) {
            note("out of memory for an output");
        } catch (const Error& error) {
            ranks_->size() == 1 ? void(failure_ = std::current_exception()) : note(error.message());
        }
        if (ranks_->size() == 1) check();
    }
    /// A step that all take. If it fails, several cannot go on at all, and one alone must not with this file.
    template <class Step>
    void together(const Step& step) {
        ranks_->size() == 1 ? attempt(step) : step();
    }
    /// The last step, which throws the failure of any.
    template <class Step>
    void conclude(const Step& step) {
        attempt(step);
        check();
    }

    /// For the work of all on one of several files, which must not cost the others. Returns why it failed, or
    /// nothing. What cancels the work, or leaves the processes out of step, is thrown on.
    template <class Work>
    Message outlive(const Work& work) {
        try {
            LeaderPart(*ranks_).together(work);
            return {};
        } catch (const CancelledError&) {
            throw;
        } catch (const Error& error) {
            if (ranks_->size() > 1 && dynamic_cast<const Noted*>(&error) == nullptr) throw;
            note(error.message());
            return error.message();
        }
    }

    void forget() { *this = LeaderPart(*ranks_); }
    void check() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    /// The processes are still in step. By now it is a failed run, not bad input.
    struct Noted : ResourceError {
        using ResourceError::ResourceError;
    };

    void note(const Message& cause) {
        if (causes_.find(cause) == Message::npos)
            causes_ = causes_.empty() ? cause : compose("{}; {}", causes_, cause);
        failure_ = std::make_exception_ptr(Noted(causes_));
    }

    const Communicator* ranks_;
    std::exception_ptr failure_;
    Message causes_;
};

}  // namespace life_hpc::detail
