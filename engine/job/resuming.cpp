#include "engine/io/patterns/source.hpp"
#include "engine/job/output.hpp"
#include "engine/run/sources.hpp"

namespace life_hpc::detail {
namespace {

void check_agreement(const JobPlan& plan, const CheckpointHeader& header) {
    const auto check = [&](std::string_view setting, const auto& asked, const auto& saved,
                           const std::string& text) {
        if (asked && !(*asked == saved))
            refuse("`{}` contradicts the checkpoint {}, which has {}", setting, *plan.checkpoint, text);
    };
    const Source& source = plan.source;
    const Origin& origin = header.origin;
    const Size size =
        origin.soup ? Size{origin.soup_width, origin.soup_height} : header.model.topology.size();
    const Boundary boundary = header.model.topology.boundary();
    check("size", source.placement.size, size, fmt::format("{}x{}", size.width, size.height));
    check("boundary", source.placement.boundary, boundary, std::string(to_string(boundary)));
    check("rule", source.placement.rule, header.model.rule, header.model.rule.to_string());
    const Randomness& randomness = header.model.randomness;
    check("synchrony", source.synchrony, randomness.synchrony, fmt::format("{}", randomness.synchrony));
    check("chance", source.chance, randomness.chance, randomness.chance.to_string());
    check("noise", source.noise, randomness.noise, fmt::format("{}", randomness.noise));
    // Such as a synchrony of 1, whose seed is of no account and so not saved.
    const bool has_draws = !randomness.is_none() || source.names_randomness();
    if (!randomness.is_none()) check("seed", source.seed, randomness.seed, std::to_string(randomness.seed));
    if (origin.soup) {
        check("density", source.density, origin.soup->density, fmt::format("{}", origin.soup->density));
        check("seed", source.seed, origin.soup->seed, std::to_string(origin.soup->seed));
    } else if (source.density || (source.seed && !has_draws)) {
        refuse("`{}` contradicts the checkpoint {}, whose run did not begin with a soup",
               source.density ? "density" : "seed", *plan.checkpoint);
    }
    const std::uint64_t done = header.generation - origin.generation;
    if (plan.generations.value_or(done) < done)
        refuse(
            "`gens={}` contradicts the checkpoint {}, whose run has done {} generations; `gens` counts from "
            "the run's start",
            *plan.generations, *plan.checkpoint, done);
}

/// The source that would begin the checkpoint's run again.
Source original_source(Source source, const CheckpointHeader& header, bool from_input) {
    const auto& [rule, topology, randomness] = header.model;
    if (const std::optional<Soup>& soup = header.origin.soup; soup && !from_input)
        source = {{}, {Size{header.origin.soup_width, header.origin.soup_height}}, soup->density, soup->seed};
    source.placement.boundary = topology.boundary();
    source.placement.rule = rule;
    if (!topology.is_plane() && !source.placement.size) source.placement.size = topology.size();
    source.synchrony = randomness.synchrony;
    source.chance = randomness.chance;
    source.noise = randomness.noise;
    if (!randomness.is_none()) source.seed = randomness.seed;
    return source;
}

}  // namespace

void resume_job(JobState& job) {
    const JobPlan& plan = job.plan;
    const std::string& path = *plan.checkpoint;
    const CheckpointReader reader(path);
    const CheckpointHeader& header = reader.header();
    check_agreement(plan, header);
    if (plan.until_stable) check_can_settle(header.model);
    job.saved_generation = header.generation;
    NamedArrays& arrays = job.saved = reader.arrays();
    if (!plan.until_stable) arrays.erase(search_array);  // or it would take the memory of two more boards

    std::error_code ignored;
    const bool has_input =
        plan.source.input && !std::filesystem::equivalent(*plan.source.input, path, ignored);
    const bool must_replay = plan.until_stable && !arrays.contains(search_array);
    if (must_replay && !has_input && !header.origin.soup) {
        if (header.origin.input.empty())
            refuse(
                "`until_stable` cannot resume {}, which does not say how its run began; give it as `input`",
                path);
        refuse("`until_stable` needs the run's `input`, {}, since {} was saved without that option",
               header.origin.input, path);
    }
    if (has_input || must_replay) {
        const Source source = original_source(plan.source, header, has_input);
        Simulation first = start_simulation(source, plan.options, job.warn, job.ranks);
        if (state_of(first).origin.digest != header.origin.digest ||
            first.generation() != header.origin.generation)
            refuse(
                "{} contradicts the checkpoint {}, whose run began with another board or `at`; to resume, "
                "`input` may be left out",
                source.input ? name_of_source(*source.input) : "the soup", path);
        if (must_replay) {
            reader.verify(plan.options.threads);
            job.warn(
                compose("{} was saved without `until_stable`, so the run is replayed from its start to "
                        "find its first repeat",
                        path));
            job.simulation = std::move(first);
            return;
        }
    }
    Board band = reader.read_into(empty_board(header.model.topology, job.ranks), plan.options.threads);
    job.simulation = make_simulation(std::move(band), reader, arrays, plan.options);
    job.resumed = true;
}

}  // namespace life_hpc::detail
