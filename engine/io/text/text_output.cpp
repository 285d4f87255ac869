#include "engine/io/text/text_output.hpp"

#include <zlib.h>

#include <array>
#include <ostream>

#include "engine/base/format.hpp"
#include "engine/base/stopping.hpp"
#include "engine/io/files/atomic_file.hpp"

namespace life_hpc::detail {
namespace {

class StreamOutput final : public TextOutput {
public:
    explicit StreamOutput(std::ostream& stream) : stream_(stream) {}
    void write(std::string_view text) override {
        check(stream_.write(text.data(), static_cast<std::streamsize>(text.size())));
    }
    void finish() override { check(stream_.flush()); }

private:
    static void check(const std::ostream& stream) {
        if (!stream) StopScope::check();
        if (!stream) throw ResourceError("cannot print the board: the output is closed or full");
    }

    std::ostream& stream_;
};

class FileOutput final : public TextOutput {
public:
    explicit FileOutput(const std::filesystem::path& path) : file_(path) {}
    void write(std::string_view text) override { file_.write(text); }
    void finish() override { file_.commit(); }

private:
    AtomicFile file_;
};

class GzipOutput final : public TextOutput {
public:
    explicit GzipOutput(const std::filesystem::path& path) : file_(path) {
        constexpr int gzip_wrapper = 16;
        constexpr int memory_level = 8;
        if (deflateInit2(&zlib_, Z_BEST_SPEED, Z_DEFLATED, gzip_wrapper + MAX_WBITS, memory_level,
                         Z_DEFAULT_STRATEGY) != Z_OK) {
            throw OutOfMemoryError("out of memory for compressing " + path.string());
        }
    }
    ~GzipOutput() override { deflateEnd(&zlib_); }

    void write(std::string_view text) override { compress(text, Z_NO_FLUSH); }
    void finish() override {
        compress({}, Z_FINISH);
        file_.commit();
    }

private:
    void compress(std::string_view text, int flush) {
        zlib_.next_in = reinterpret_cast<const Bytef*>(text.data());
        zlib_.avail_in = text.size();
        do {
            zlib_.next_out = reinterpret_cast<Bytef*>(packed_.data());
            zlib_.avail_out = packed_.size();
            deflate(&zlib_, flush);
            file_.write({packed_.data(), packed_.size() - zlib_.avail_out});
        } while (zlib_.avail_out == 0);
    }

    AtomicFile file_;
    z_stream zlib_{};
    std::array<char, 1 << 16> packed_{};
};

}  // namespace

std::unique_ptr<TextOutput> stream_output(std::ostream& stream) {
    return std::make_unique<StreamOutput>(stream);
}
std::unique_ptr<TextOutput> file_output(const std::filesystem::path& path) {
    if (lower_case(path.string()).ends_with(".gz")) return std::make_unique<GzipOutput>(path);
    return std::make_unique<FileOutput>(path);
}

}  // namespace life_hpc::detail
