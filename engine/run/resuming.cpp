#include "engine/run/resuming.hpp"

#include "engine/base/format.hpp"
#include "engine/run/run_state.hpp"
#include "engine/run/sources.hpp"

namespace life_hpc::detail {
namespace {

void check_agreement(const JobPlan& plan, const CheckpointHeader& header) {
    const auto check = [&](std::string_view option, const auto& asked, const auto& saved,
                           const std::string& text) {
        if (asked && !(*asked == saved))
            throw InputError(fmt::format("{} contradicts the checkpoint {}, which has {}", option,
                                         *plan.checkpoint, text));
    };
    const Source& source = plan.source;
    const Origin& origin = header.origin;
    const Size size =
        origin.soup ? Size{origin.soup_width, origin.soup_height} : Size{header.width, header.height};
    check("--size", source.placement.size, size, fmt::format("{}x{}", size.width, size.height));
    check("--boundary", source.placement.boundary, header.boundary, std::string(to_string(header.boundary)));
    check("--rule", source.placement.rule, header.rule, header.rule.to_string());
    if (origin.soup) {
        check("--density", source.density, origin.soup->density, fmt::format("{}", origin.soup->density));
        check("--seed", source.seed, origin.soup->seed, std::to_string(origin.soup->seed));
    } else if (source.density || source.seed) {
        throw InputError(fmt::format("{} contradicts the checkpoint {}, whose run began with {}",
                                     source.seed ? "--seed" : "--density", *plan.checkpoint, origin.input));
    }
    const std::uint64_t done = header.generation - origin.generation;
    if (plan.generations.value_or(done) < done) {
        throw InputError(
            fmt::format("--gens {} contradicts the checkpoint {}, whose run has done {} generations; --gens "
                        "counts from the run's start",
                        *plan.generations, *plan.checkpoint, done));
    }
}

/// The source that would begin the checkpoint's run again.
Source original_source(Source source, const CheckpointHeader& header, bool from_input) {
    source.placement.boundary = header.boundary;
    source.placement.rule = header.rule;
    if (from_input) {
        if (!header.topology().endless()) source.placement.size = header.topology().size();
        return source;
    }
    const Origin& origin = header.origin;
    return {{},
            {Size{origin.soup_width, origin.soup_height}, header.boundary, header.rule},
            origin.soup->density,
            origin.soup->seed};
}

}  // namespace

JobStart resume_job(const JobPlan& plan, const WarningHook& warn, Team& team) {
    const std::string& path = *plan.checkpoint;
    const CheckpointReader reader(path);
    const CheckpointHeader& header = reader.header();
    check_agreement(plan, header);

    std::error_code ignored;
    const bool has_input =
        plan.source.input && !std::filesystem::equivalent(*plan.source.input, path, ignored);
    const bool must_replay = plan.until_stable && !RunState::holds_search(reader);
    if (must_replay && !has_input && !header.origin.soup) {
        throw InputError(
            header.origin.input.empty()
                ? fmt::format("--until-stable cannot resume {}, which does not say how its run began; give "
                              "it as INPUT instead",
                              path)
                : fmt::format(
                      "--until-stable needs the run's INPUT, {}, since {} was saved without that option",
                      header.origin.input, path));
    }
    if (has_input || must_replay) {
        const Source source = original_source(plan.source, header, has_input);
        Simulation first = start_simulation(source, plan.options, warn, team);
        if (state_of(first).origin.digest != header.origin.digest ||
            first.generation() != header.origin.generation) {
            throw InputError(
                fmt::format("{} contradicts the checkpoint {}, whose run began with another board or --at; "
                            "to resume, INPUT may be left out",
                            source.input.value_or("the soup"), path));
        }
        if (must_replay) {
            reader.verify(plan.options.threads);
            warn(
                fmt::format("{} was saved without --until-stable, so the run is replayed from its start to "
                            "find its first repeat",
                            path));
            return {std::move(first), header.generation};
        }
    }
    return {make_simulation(reader, plan.options, team, plan.until_stable), header.generation, true,
            reader.arrays()};
}

}  // namespace life_hpc::detail
