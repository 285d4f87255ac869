#include "engine/io/pictures/animation_file.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zlib.h>

#include "engine/io/files/atomic_file.hpp"
#include "engine/io/files/receipt.hpp"

namespace life_hpc::detail {
namespace {

void add_bytes(AnimationFile::Prefix& prefix, std::string_view bytes) {
    prefix.bytes += bytes.size();
    prefix.checksum = crc32_z(prefix.checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

std::uint64_t fingerprint_of(std::span<const std::byte> bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

AnimationFile::AnimationFile(const std::string& path, std::span<const Colour> palette,
                             int centiseconds_a_frame)
    : file_(path), encoder_(path, palette, centiseconds_a_frame) {}

bool AnimationFile::begins_with(const std::filesystem::path& file, const Prefix& prefix) {
    if (prefix.frames == 0 || !holds_result(file) || std::filesystem::file_size(file) < prefix.bytes)
        return false;
    Prefix found;
    GrowingFile::copy_range(file, 0, prefix.bytes, [&](std::string_view block) { add_bytes(found, block); });
    return found.checksum == prefix.checksum;
}

bool AnimationFile::resume(const Prefix& prefix) {
    if (!begins_with(file_.partial(), prefix)) {
        if (!begins_with(file_.target(), prefix)) return false;
        file_.require_unneeded("run other than this checkpoint's");
        file_.start_unsaved();
        file_.append_from_target(prefix.bytes);
    }
    encoder_.continue_from(file_.partial(), prefix.frames);
    file_.truncate(prefix.bytes);
    file_.note_saved();
    written_ = prefix;
    return true;
}

bool AnimationFile::set_aside(const Prefix& known, const std::filesystem::path& name) {
    const bool is_partial = !file_.empty();
    const std::filesystem::path& source = is_partial ? file_.partial() : file_.target();
    const bool has_frames = holds_result(source);
    if (has_frames) {
        // After those that are known, a kill may have cut a frame short.
        const std::uint64_t end =
            is_partial && begins_with(source, known) ? known.bytes : std::filesystem::file_size(source);
        AtomicFile kept(name);
        GrowingFile::copy_range(source, 0, end, [&](std::string_view block) { kept.write(block); });
        if (is_partial) kept.write(GifEncoder::trailer);
        kept.commit();
    }
    file_.start_unsaved();
    return has_frames;
}

void AnimationFile::add_frame(const Raster& frame) {
    const std::string bytes = encoder_.encode(frame);
    file_.append(bytes);
    add_bytes(written_, bytes);
    ++written_.frames;
}

const AnimationFile::Prefix& AnimationFile::synced() {
    file_.sync();
    return written_;
}

}  // namespace life_hpc::detail
