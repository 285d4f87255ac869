#pragma once

#include <stdexcept>

namespace life_hpc {

/// Base of the library's exceptions. what() is one line that names the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A bad argument, option or file.
class InputError : public Error {
public:
    using Error::Error;
};

/// The machine ran out of something, such as memory or disk space.
class ResourceError : public Error {
public:
    using Error::Error;
};

}  // namespace life_hpc
