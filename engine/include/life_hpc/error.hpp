#pragma once

#include <memory>
#include <stdexcept>

#include "life_hpc/message.hpp"

namespace life_hpc {

/// Base of the library's exceptions. what() is one line that names the cause.
class LIFE_HPC_API Error : public std::runtime_error {
public:
    explicit Error(const Message& message)
        : std::runtime_error(message), message_(std::make_shared<Message>(message)) {}
    /// The same line, with the settings that it names.
    const Message& message() const { return *message_; }

private:
    std::shared_ptr<const Message> message_;  // so that copying cannot throw
};

/// A bad argument, option or file.
class LIFE_HPC_API InputError : public Error {
public:
    using Error::Error;
};

/// A file that cannot be opened or read.
class LIFE_HPC_API FileError : public InputError {
public:
    FileError(const Message& message, int code) : InputError(message), error_number(code) {}
    int error_number;  ///< as errno had it
};

/// Work that is refused before it begins, since it would not fit in memory.
class LIFE_HPC_API TooLargeError : public InputError {
public:
    using InputError::InputError;
};

/// The machine ran out of something, such as memory or disk space.
class LIFE_HPC_API ResourceError : public Error {
public:
    using Error::Error;
};

class LIFE_HPC_API OutOfMemoryError : public ResourceError {
public:
    using ResourceError::ResourceError;
};

/// Work was left undone because a `cancelled` hook returned true.
class LIFE_HPC_API CancelledError : public Error {
public:
    using Error::Error;
};

}  // namespace life_hpc
