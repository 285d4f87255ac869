#include "engine/io/checkpoint/format.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <sstream>

#include "engine/base/format.hpp"
#include "engine/io/checkpoint/stored_tree.hpp"

namespace life_hpc::detail {
namespace {

constexpr const char* format_name = "life-hpc";
constexpr std::uint64_t newest_version = 5;

std::uint64_t natural(std::int64_t number) { return static_cast<std::uint64_t>(number); }

/// Version 1 has only the rules that are written as B3/S23 is, version 2 no quadtrees, version 3 no
/// chance, and version 4 two states and three boundaries.
std::uint64_t oldest_version_for(const Manifest& manifest) {
    const Model& model = manifest.header.model;
    if (model.rule.states() > 2 || !(model.topology.is_torus_or_dead() || model.topology.is_plane()))
        return 5;
    if (!model.randomness.is_none()) return 4;
    if (std::ranges::any_of(manifest.array_names, is_tree_array)) return 3;
    return made_of(model.rule.to_string(), "BS/012345678") ? 1 : 2;
}

/// Every attribute but `checksum`.
Attributes attributes_of(const Manifest& manifest) {
    const CheckpointHeader& header = manifest.header;
    const Origin& origin = header.origin;
    Attributes all;
    all["format"] = format_name;
    all["format_version"] = oldest_version_for(manifest);
    all["width"] = natural(header.model.topology.size().width);
    all["height"] = natural(header.model.topology.size().height);
    all["boundary"] = std::string(to_string(header.model.topology.boundary()));
    all["rule"] = header.model.rule.to_string();
    all["generation"] = header.generation;
    if (header.tree_population) {
        all["tree_population"] = *header.tree_population;
    } else {
        all["population"] = header.totals.population;
        all["digest"] = format_digest(header.totals.digest);
        all["chunks_checksum"] = format_digest(manifest.chunk_list_checksums[0]);
    }
    all["start_generation"] = origin.generation;
    all["start_digest"] = format_digest(origin.digest);
    if (origin.soup) {
        all["seed"] = origin.soup->seed;
        all["density"] = origin.soup->density;
    }
    for (const auto& [name, value] : chance_attributes(header.model.randomness)) all[name] = value;
    if (origin.soup_width > 0) all["soup_width"] = natural(origin.soup_width);
    if (origin.soup_height > 0) all["soup_height"] = natural(origin.soup_height);
    if (!origin.input.empty()) all["input"] = origin.input;
    if (header.first_totals) {
        all["first_population"] = header.first_totals->population;
        all["first_digest"] = format_digest(header.first_totals->digest);
        all["first_chunks_checksum"] = format_digest(manifest.chunk_list_checksums[1]);
    }
    if (!manifest.array_names.empty()) {
        std::string names;
        for (const std::string& name : manifest.array_names) names += (names.empty() ? "" : " ") + name;
        all["array_names"] = names;
        all["arrays_checksum"] = format_digest(manifest.arrays_checksum);
    }
    return all;
}

std::string attributes_checksum(const Attributes& attributes) {
    std::string lines;
    for (const auto& [name, value] : attributes) {
        const auto* text = std::get_if<std::string>(&value);
        const auto* real = std::get_if<double>(&value);
        lines += fmt::format("{}={}\n", name,
                             text   ? *text
                             : real ? format_digest(std::bit_cast<std::uint64_t>(*real))
                                    : std::to_string(std::get<std::uint64_t>(value)));
    }
    return format_digest(XXH3_64bits(lines.data(), lines.size()));
}

/// The root's attributes. Remembers those that were read, which are the ones that the checksum covers.
class AttributeReader {
public:
    explicit AttributeReader(hid_t file) : file_(file) {}

    bool has(const std::string& name) const { return hdf5::check(H5Aexists(file_, name.c_str())) != 0; }
    const Attributes& seen() const { return seen_; }

    const hdf5::Value& any(const std::string& name) {
        if (!has(name)) throw BadData(fmt::format("attribute '{}' is missing", name));
        return seen_[name] = hdf5::read_attribute(file_, name);
    }
    template <class Value = std::uint64_t>
    Value get(const std::string& name) {
        const auto* value = std::get_if<Value>(&any(name));
        if (value == nullptr) throw BadData(fmt::format("attribute '{}' has the wrong type", name));
        return *value;
    }
    std::string text(const std::string& name) { return get<std::string>(name); }
    std::int64_t side(const std::string& name) { return static_cast<std::int64_t>(get(name)); }
    std::uint64_t hash(const std::string& name) { return read_whole(text(name), 16).value_or(0); }

private:
    hid_t file_;
    Attributes seen_;
};

void check_format(AttributeReader& root, const std::string& file_name) {
    if (root.has("format") && root.any("format") == hdf5::Value{frames_format_name})
        throw InputError(file_name +
                         " holds a run's frames, not a checkpoint: save one frame as .npy to start from it");
    if (!root.has("format") || root.any("format") != hdf5::Value{format_name}) {
        throw InputError(file_name + " is an HDF5 file, but not a life-hpc checkpoint");
    }
    const std::uint64_t version = root.get("format_version");
    if (version > newest_version)
        refuse(
            "{} has checkpoint format version {}, which needs a newer life-hpc: this one reads up to version "
            "{}",
            file_name, version, newest_version);
}

Origin read_origin(AttributeReader& root) {
    Origin origin;
    if (root.has("density")) origin.soup = Soup{root.get<double>("density"), root.get("seed")};
    if (root.has("soup_width")) origin.soup_width = root.side("soup_width");
    if (root.has("soup_height")) origin.soup_height = root.side("soup_height");
    if (root.has("input")) origin.input = root.text("input");
    origin.generation = root.get("start_generation");
    origin.digest = root.hash("start_digest");
    return origin;
}

}  // namespace

bool is_chunk_list(const std::vector<ChunkEntry>& entries, const Rect& area) {
    const std::int64_t span = tiles_per_chunk(area.width);
    const ChunkEntry* previous = nullptr;
    for (const ChunkEntry& entry : entries) {
        const bool on_board =
            std::int64_t{entry.row} * tile_side < area.height && entry.column * span * tile_side < area.width;
        const bool in_order = previous == nullptr || *previous < entry;
        if (!on_board || !in_order || entry.live_tiles == 0 || entry.live_tiles > span) return false;
        previous = &entry;
    }
    return true;
}

std::string name_in_plane(std::string_view name, int plane) {
    return plane == 0 ? std::string(name) : fmt::format("{}_{}", name, plane);
}

std::uint64_t checksum_of(const std::vector<ChunkEntry>& entries, int plane) {
    return XXH3_64bits_withSeed(entries.data(), entries.size() * sizeof(ChunkEntry), plane);
}

std::uint64_t checksum_of(const NamedArrays& arrays) {
    std::uint64_t chain = 0;
    for (const auto& [name, values] : arrays) {
        chain = XXH3_64bits_withSeed(values.data(), values.size() * sizeof(std::uint64_t), chain);
    }
    return chain;
}

Attributes chance_attributes(const Randomness& randomness) {
    if (randomness.is_none()) return {};
    return {{"synchrony", randomness.synchrony},
            {"chance", randomness.chance.to_string()},
            {"noise", randomness.noise},
            {"seed", randomness.seed}};
}

void write_manifest(hid_t file, const Manifest& manifest) {
    const Attributes attributes = attributes_of(manifest);
    for (const auto& [name, value] : attributes) hdf5::write_attribute(file, name, value);
    hdf5::write_attribute(file, "checksum", attributes_checksum(attributes));
}

Manifest read_manifest(hid_t file, const std::string& file_name) {
    AttributeReader root(file);
    check_format(root, file_name);
    Manifest manifest;
    CheckpointHeader& header = manifest.header;
    const Size size{root.side("width"), root.side("height")};
    const std::string boundary = root.text("boundary");
    const std::string rule = root.text("rule");
    header.generation = root.get("generation");
    header.origin = read_origin(root);
    const bool has_chance = root.has("synchrony");
    const std::string chance = has_chance ? root.text("chance") : "none";
    if (has_chance)
        header.model.randomness = {
            root.get<double>("synchrony"), {}, root.get<double>("noise"), root.get("seed")};
    if (root.has("tree_population")) {
        header.tree_population = root.text("tree_population");
    } else {
        header.totals = {root.get("population"), root.hash("digest")};
        manifest.chunk_list_checksums[0] = root.hash("chunks_checksum");
    }
    if (root.has("first_digest")) {
        header.first_totals = Totals{root.get("first_population"), root.hash("first_digest")};
        manifest.chunk_list_checksums[1] = root.hash("first_chunks_checksum");
    }
    if (root.has("array_names")) {
        std::istringstream names(root.text("array_names"));
        for (std::string name; names >> name;) manifest.array_names.push_back(name);
        manifest.arrays_checksum = root.hash("arrays_checksum");
    }
    const std::string checksum = attributes_checksum(root.seen());
    if (root.text("checksum") != checksum) throw BadData("its attributes do not match their checksum");
    try {
        header.model.rule = Rule::parse(rule);
    } catch (const InputError&) {
        refuse("{} has the rule {}, which needs a newer life-hpc", file_name, excerpt(rule, 100));
    }
    try {
        header.model.topology = {size, parse_boundary(boundary)};
        header.model.randomness.chance = Chance::parse(chance);
    } catch (const InputError& error) {
        throw BadData(error.what());
    }
    return manifest;
}

}  // namespace life_hpc::detail
