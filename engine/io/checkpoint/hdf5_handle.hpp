// HDF5's C API with exceptions and RAII.
#pragma once

#include <hdf5.h>

#include <cstdint>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace life_hpc::detail::hdf5 {

/// what() is the system's error if there was one, else HDF5's innermost message, on one line.
class Failure : public std::runtime_error {
public:
    Failure(const std::string& cause, int error) : runtime_error(cause), system_error(error) {}
    int system_error;  ///< an errno value, or 0
};

/// Every use of HDF5 needs one: it admits one thread at a time, and keeps HDF5 from printing. They may nest.
class Turn {
public:
    Turn();
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

private:
    std::lock_guard<std::recursive_mutex> lock_;
    H5E_auto2_t printer_ = nullptr;
    void* printer_data_ = nullptr;
};

[[noreturn]] void throw_last_failure();

template <class Result>
Result check(Result result) {
    if (result < 0) throw_last_failure();
    return result;
}

class Handle {
public:
    using Closer = herr_t (*)(hid_t);

    Handle() = default;
    /// Throws Failure for the result of a call that failed.
    Handle(hid_t id, Closer closer) : id_(check(id)), closer_(closer) {}
    Handle(Handle&& other) noexcept { *this = std::move(other); }
    Handle& operator=(Handle&& other) noexcept {
        std::swap(id_, other.id_);
        std::swap(closer_, other.closer_);
        return *this;
    }
    ~Handle();

    operator hid_t() const { return id_; }
    bool is_open() const { return id_ >= 0; }
    /// Throws Failure: closing is when a full disk shows.
    void close();

private:
    hid_t id_ = H5I_INVALID_HID;
    Closer closer_ = nullptr;
};

/// For plain files without HDF5's own locks, which fail on some cluster file systems.
Handle file_access();

using Shape = std::vector<hsize_t>;
Shape shape_of(hid_t dataset);

using Value = std::variant<std::uint64_t, double, std::string>;

/// A string must not be empty.
void write_attribute(hid_t object, const std::string& name, const Value& value);
/// Throws Failure unless the attribute is a single string, real number or natural number.
Value read_attribute(hid_t object, const std::string& name);

}  // namespace life_hpc::detail::hdf5
