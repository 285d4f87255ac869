#pragma once

#include <stdexcept>

#include "life_hpc/export.hpp"

namespace life_hpc {

/// Base of the library's exceptions. what() is one line that names the cause.
class LIFE_HPC_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A bad argument, option or file.
class LIFE_HPC_API InputError : public Error {
public:
    using Error::Error;
};

/// The machine ran out of something, such as memory or disk space.
class LIFE_HPC_API ResourceError : public Error {
public:
    using Error::Error;
};

/// Work was left undone because a `cancelled` hook returned true.
class LIFE_HPC_API CancelledError : public Error {
public:
    using Error::Error;
};

}  // namespace life_hpc
