#include "engine/io/text/stats_file.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "engine/base/format.hpp"
#include "engine/base/geometry.hpp"

namespace life_hpc::detail {

void StatsFile::extend(Prefix& prefix, std::string_view line, std::uint64_t generation) {
    prefix = {prefix.bytes + line.size() + 1, XXH3_64bits_withSeed(line.data(), line.size(), prefix.checksum),
              generation};
}

StatsFile::StatsFile(const std::string& path, const Sampling& sampling, Size size, int states,
                     const std::vector<std::string>& columns)
    : SeriesFile(path, "stats", "rows", sampling, {sampling.every, sampling.logarithmic}),
      size_(size),
      header_("generation,population,density") {
    for (const std::string& name : columns) {
        columns_.push_back(name == states_column ? nullptr : Activity::column(name));
        if (columns_.back()) (header_ += ',') += name;
        for (int state = 1; !columns_.back() && state < states; ++state)
            header_ += fmt::format(",state_{}", state);
    }
}

void StatsFile::start(const Row& first) {
    file_.start_unsaved();
    file_.append(fmt::format("{}\n", header_));
    extend(written_, header_, 0);
    add({&first, 1});
}

void StatsFile::refuse_settings(const State& saved) const {
    refuse("`stats_every` contradicts the checkpoint, which has {}",
           saved[1] != 0 ? "log" : std::to_string(saved[0]));
}

void StatsFile::check_settings_in(const std::filesystem::path& file) const {
    GrowingFile::scan(file, [&](std::string_view header) {
        if (header != header_)
            refuse("`stats_columns` contradicts the checkpoint, whose columns are {}", header);
        return false;
    });
}

void StatsFile::add(std::span<const Row> samples) {
    std::string text;
    for (const Row& sample : samples) {
        const std::string line = row(sample);
        extend(written_, line, sample.generation);
        (text += line) += '\n';
    }
    file_.append(text);
}

void StatsFile::finish(const Row& last, const std::filesystem::path& name) {
    const Prefix rows = prefix_up_to(last.generation);
    file_.publish(0, rows.bytes, rows.generation == last.generation ? "" : row(last) + "\n", name);
}

void StatsFile::read(bool finished, const Reader& reader) const {
    Prefix prefix;
    GrowingFile::scan(finished ? file_.target() : file_.partial(), [&](std::string_view line) {
        const bool is_header = prefix.bytes == 0;
        extend(prefix, line, read_whole(line.substr(0, line.find(','))).value_or(0));
        return is_header || reader(prefix);
    });
}

std::string StatsFile::row(const Row& sample) const {
    std::string text =
        fmt::format("{},{},{}", sample.generation, sample.population, density_of(sample.population, size_));
    for (const Activity::Column column : columns_) {
        if (column) {
            (text += ',') += sample.counts.*column ? std::to_string(*(sample.counts.*column)) : "";
            continue;
        }
        if (sample.states.empty()) text += fmt::format(",{}", sample.population);
        for (const std::uint64_t count : sample.states) text += fmt::format(",{}", count);
    }
    return text;
}

}  // namespace life_hpc::detail
