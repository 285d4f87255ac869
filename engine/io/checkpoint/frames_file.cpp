#include "engine/io/checkpoint/frames_file.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "engine/base/format.hpp"
#include "engine/io/checkpoint/datasets.hpp"

namespace life_hpc::detail {
namespace {

/// The log is a row of these, each followed by so many bytes: a chunk, or at a frame's end its generation.
struct Record {
    std::uint32_t row;
    std::uint32_t column;
    std::uint32_t bytes;
};
constexpr std::uint32_t end_of_frame = UINT32_MAX;  // in place of a row

/// The state's values. Checkpoints hold it, so the order is fixed.
enum FramesField {
    frames_every,
    frames_x,
    frames_y,
    frames_width,
    frames_height,
    frames_checksum,
    frames_field_count
};

}  // namespace

/// A sum, since the ranks' chunks arrive in any order.
void FramesFile::Prefix::add_chunk(const ChunkEntry& entry, std::span<const std::uint8_t> chunk) {
    bytes += sizeof(Record) + chunk.size();
    checksum +=
        XXH3_64bits_withSeed(chunk.data(), chunk.size(), std::uint64_t{entry.row} << 32 | entry.column);
}

void FramesFile::Prefix::end_frame(std::uint64_t frame_generation) {
    generation = frame_generation;
    bytes += sizeof(Record) + sizeof generation;
    checksum = XXH3_64bits_withSeed(&generation, sizeof generation, checksum);
}

FramesFile::FramesFile(const std::string& path, const FramesHeader& header, const Sampling& sampling,
                       bool resumable)
    : log_(path),
      log_reader_(log_.partial(), std::ios::binary),
      header_(header),
      sampling_(sampling),
      resumable_(resumable) {
    if (resumable) return;
    if (!log_.empty())
        refuse(
            "{} holds the frames of an unfinished run: resume that with its --checkpoint, or delete the file",
            log_.partial().string());
    log_.discard();  // it lives on without its name, so no kill can leave it behind
}

void FramesFile::resume(const std::vector<std::uint64_t>& state, std::uint64_t generation) {
    if (state.size() != frames_field_count)
        throw InputError(
            "--frames contradicts the checkpoint, which was saved without it; give it as INPUT to start a "
            "new run from it");
    if (state[frames_every] != sampling_.every)
        refuse("--frames-every contradicts the checkpoint, which has {}", state[frames_every]);
    if (state_of({.checksum = state[frames_checksum]}) != state)
        refuse("--view contradicts the checkpoint, whose frames show {},{},{}x{}",
               static_cast<std::int64_t>(state[frames_x]), static_cast<std::int64_t>(state[frames_y]),
               state[frames_width], state[frames_height]);
    const Prefix logged = read_prefix(std::bind_front(&FramesFile::read_log, this), generation);
    if (state_of(logged) == state) return cut_back_to(logged);

    const FrameSource finished =
        std::bind_front(read_frames, log_.target(), Size{header_.cells.width, header_.cells.height});
    const Prefix kept = read_prefix(finished, generation);
    if (state_of(kept) != state)
        refuse("cannot resume --frames: neither {} nor {} holds this run's frames up to generation {}",
               log_.target().string(), log_.partial().string(), generation);
    start();
    finished({std::bind_front(&FramesFile::add_chunk, this), [&](std::uint64_t frame) {
                  end_frame(frame);
                  return frame != kept.generation;
              }});
}

void FramesFile::add_chunk(const ChunkEntry& entry, std::span<const std::uint8_t> bytes) {
    append(entry, bytes);
    written_.add_chunk(entry, bytes);
}

void FramesFile::end_frame(std::uint64_t generation) {
    append({end_of_frame}, {reinterpret_cast<const std::uint8_t*>(&generation), sizeof generation});
    has_last_frame_ = !sampling_.includes(generation);
    written_.end_frame(generation);
}

void FramesFile::append(const ChunkEntry& entry, std::span<const std::uint8_t> bytes) {
    constexpr std::size_t worth_writing = 1 << 20;
    const Record record{entry.row, entry.column, static_cast<std::uint32_t>(bytes.size())};
    buffer_.append(reinterpret_cast<const char*>(&record), sizeof record);
    buffer_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (entry.row != end_of_frame && buffer_.size() < worth_writing) return;
    log_.append(buffer_);
    buffer_.clear();
}

std::vector<std::uint64_t> FramesFile::state(std::uint64_t generation) {
    log_.sync();
    return state_of(prefix_up_to(generation));
}

void FramesFile::finish() {
    write_frames(log_.target(), header_, [&](const FrameSink& sink) {
        constexpr std::uint64_t worth_releasing = 64 << 20;
        Prefix found;
        std::uint64_t released = 0;
        read_log({[&](const ChunkEntry& entry, std::span<const std::uint8_t> bytes) {
                      found.add_chunk(entry, bytes);
                      sink.chunk(entry, bytes);
                  },
                  [&](std::uint64_t generation) {
                      found.end_frame(generation);
                      if (!resumable_ && found.bytes > released + worth_releasing)
                          log_.release(released = found.bytes);
                      return sink.end(generation);
                  }});
        if (found.checksum != written_.checksum)
            throw ResourceError(fmt::format("cannot write {}: {} has been changed", log_.target().string(),
                                            log_.partial().string()));
    });
    log_.discard();
}

std::vector<std::uint64_t> FramesFile::state_of(const Prefix& prefix) const {
    const auto word = [](std::int64_t value) { return static_cast<std::uint64_t>(value); };
    const Rect& cells = header_.cells;
    return {sampling_.every,   word(cells.x),      word(cells.y),
            word(cells.width), word(cells.height), prefix.checksum};
}

void FramesFile::read_log(const FrameSink& sink) const {
    std::ifstream& log = log_reader_;
    log.clear();
    log.seekg(0);
    std::vector<std::uint8_t> bytes;
    for (Record record{}; log.read(reinterpret_cast<char*>(&record), sizeof record) &&
                          record.bytes <= hdf5::largest_stored_chunk;) {
        bytes.resize(record.bytes);
        if (!log.read(reinterpret_cast<char*>(bytes.data()), record.bytes)) return;
        if (record.row != end_of_frame) {
            sink.chunk({record.row, record.column}, bytes);
        } else if (Communicator::Bytes rest = bytes;
                   rest.size() != sizeof(std::uint64_t) || !sink.end(take_from<std::uint64_t>(rest))) {
            return;
        }
    }
}

FramesFile::Prefix FramesFile::read_prefix(const FrameSource& frames, std::uint64_t generation) const {
    Prefix whole_frames;
    Prefix read;
    std::uint64_t expected = sampling_.first;
    frames({std::bind_front(&Prefix::add_chunk, &read), [&](std::uint64_t found) {
                if (found != expected) return false;
                read.end_frame(found);
                whole_frames = read;
                expected = sampling_.next_after(found);
                return expected <= generation;
            }});
    return whole_frames;
}

FramesFile::Prefix FramesFile::prefix_up_to(std::uint64_t generation) const {
    if (written_.generation <= generation && !has_last_frame_) return written_;
    return read_prefix(std::bind_front(&FramesFile::read_log, this), generation);
}

void FramesFile::cut_back_to(const Prefix& prefix) {
    log_.truncate(prefix.bytes);
    written_ = prefix;
    has_last_frame_ = false;
}

}  // namespace life_hpc::detail
