#pragma once

#include <filesystem>
#include <string>

#include "engine/io/atomic_file.hpp"
#include "engine/io/pictures/shading.hpp"

struct st_gif;

namespace life_hpc::detail {

/// Throws InputError or ResourceError.
void encode_png(const std::filesystem::path& path, const Picture& picture);

/// A looping GIF, complete or untouched. All methods throw InputError or ResourceError.
class GifEncoder {
public:
    explicit GifEncoder(const std::filesystem::path& path) : name_(path), file_(path) {}
    ~GifEncoder();

    /// Every frame must have the size of the first.
    void add_frame(const Picture& picture);
    void finish();

private:
    void start(Size size);
    void write_encoded(int status);

    std::string name_;
    AtomicFile file_;
    st_gif* gif_ = nullptr;
    Size size_;
    bool ended_ = false;
    std::string encoded_;  // cgif hands over a few bytes at a time, and no exception may pass through it
};

}  // namespace life_hpc::detail
