#include "engine/backends/opencl/gpu_stepper.hpp"

#include <numeric>
#include <set>

#include "engine/backends/kernel_counts.hpp"
#include "engine/backends/opencl/device_board.hpp"
#include "engine/backends/opencl/device_check.hpp"
#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/board/cells.hpp"
#include "kernels/kernel.hpp"

namespace life_hpc::detail {
namespace {

double device_bytes(Size size, kernels::gpu::SpanForm form) {
    return 2.0 * static_cast<double>(DeviceBoard::bytes_for(size, form)) +
           static_cast<double>(DeviceBoard::slab_bytes(size));
}

class GpuStepper final : public Algorithm {
public:
    GpuStepper(TileMap& map, const Setup& setup, std::optional<WorkShape> shape)
        : map_(map.as_own_tiles()),
          rule_(setup.model.rule),
          threads_(setup.options.threads),
          device_(Device::choose(setup.options.device)),
          shape_(shape.value_or(device_.shape)),
          circuit_(kernels::gpu::RowCircuit::of({rule_.table()})),
          slab_rows_(DeviceBoard::slab_rows(map.topology().size())),
          is_outdated_(divide_up(map.height(), slab_rows_)) {
        // Nobody would see a board grow there until it came back.
        const Size size = map.topology().size();
        require_memory(static_cast<double>(tiles_in(map.area()) - map.tile_count()) * sizeof(Tile) +
                           static_cast<double>(DeviceBoard::slab_bytes(size)) +
                           (device_.shares_host_memory ? device_bytes(size, shape_.form) : 0),
                       compose("with `algorithm=gpu`, a {}x{} board", size.width, size.height));
        build_kernels(0);
        device_.guard([&] {
            board_ = std::make_unique<DeviceBoard>(device_, shape_, map_.topology());
            for (std::int64_t slab = 0; slab < std::ssize(is_outdated_); ++slab) board_->store(map_, slab);
            board_->finish();
        });
    }

    GpuStepper(const GpuStepper&) = delete;
    ~GpuStepper() override {
        if (!Device::is_lost_in_fork()) return;
        // The driver would wait for threads that are not there.
        std::ignore = board_.release();
        for (auto& entry : kernels_) entry.second() = nullptr;
    }

    void advance(std::uint64_t& generation, std::uint64_t goal, SampleLog* log) override {
        if (generation == goal) return;
        if (log) build_kernels(measures_of(*log));
        is_outdated_.assign(is_outdated_.size(), true);
        while (generation < goal) device_.guard([&] { run_queue(generation, goal, log); });
    }

    Totals totals() override {
        update_map();
        return measure(map_, threads_);
    }

    void read(const Rect& cells, std::span<std::uint8_t> into, CellPacking packing) override {
        const std::lock_guard lock(fetching_);
        fetch(cells);
        read_cells(map_, cells, into, packing, threads_);
    }

    void write(const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing) override {
        fetch(cells);
        write_cells(map_, cells, from, packing);
        for_each_slab_of(cells, [&](std::int64_t slab) { edited_slabs_.insert(slab); });
    }

    void update_map() override {
        const std::lock_guard lock(fetching_);
        fetch(map_.area());
    }

    Status status() const override {
        return {.kernel = "opencl", .work = work_, .algorithm = "gpu", .device = device_.name};
    }

    Workload workload() const override {
        const auto depth = static_cast<std::uint64_t>(depth_for(0));
        const std::uint64_t for_all =
            std::lcm(depth, std::lcm(depth_for(1), depth_for(kernels::all_measures)));
        return {cells(), depth, for_all, for_all};
    }

private:
    double cells() const { return static_cast<double>(map_.width() * map_.height()); }
    bool has_walls() const { return !map_.topology().is_torus(); }
    int depth_for(int measures) const { return shape_.depth_for(circuit_, measures, has_walls()); }

    /// Before any step that may need them, so that a failure loses nothing.
    void build_kernels(int measures) try {
        for (const int depth : {depth_for(measures), 1}) {
            if (kernels_.contains({depth, measures})) continue;
            const kernels::gpu::Pass pass{shape_.form, depth, measures, has_walls(), device_.has_lop3};
            const auto check = [&](const cl::Program& program) {
                check_on_device(device_, shape_, program, pass, rule_);
            };
            device_.guard([&] {
                kernels_[{depth, measures}] = {device_.program(source_of(circuit_, pass), check), "pass"};
            });
        }
    } catch (const ResourceError& error) {
        throw NotReady(error.message());
    }

    /// Goes as far as one queue of passes does.
    void run_queue(std::uint64_t& generation, std::uint64_t goal, SampleLog* log) {
        for (const std::int64_t slab : std::exchange(edited_slabs_, {})) board_->store(map_, slab);
        const int log_measures = log ? measures_of(*log) : 0;
        std::vector<std::uint64_t> counted;  // the generations
        std::uint64_t at = generation;
        while (at < goal && at - generation + shape_.form.margin_cells() <= tuning::queued_generations) {
            // Each depth is another program to build, so what is left over goes in single steps.
            const auto depth_within_goal = [&](int measures) {
                return goal - at >= static_cast<std::uint64_t>(depth_for(measures)) ? depth_for(measures) : 1;
            };
            const bool has_sample = log && log->next_after(at) <= at + depth_within_goal(0);
            const int measures = has_sample ? log_measures : 0;
            const int depth = depth_within_goal(measures);
            board_->queue(kernels_.at({depth, measures}), depth * measures);
            for (int i = 1; has_sample && i <= depth; ++i) counted.push_back(at + i);
            at += depth;
        }
        const std::vector<std::uint64_t> counts = board_->finish();
        for (std::size_t i = 0; i < counted.size(); ++i) {
            if (log->next_after(counted[i] - 1) != counted[i]) continue;
            const std::uint64_t* own = &counts[i * log_measures];
            log->samples.push_back({counted[i], own[0]});
            if (log->counts_turnover) log->turnover.push_back({own[1], own[2]});
        }
        work_ += cells() * static_cast<double>(at - generation);
        generation = at;
    }

    template <class Visit>
    void for_each_slab_of(const Rect& cells, const Visit& visit) const {
        for (std::int64_t slab = cells.y / slab_rows_; slab * slab_rows_ < cells.y + cells.height; ++slab)
            visit(slab);
    }

    void fetch(const Rect& cells) {
        for_each_slab_of(cells, [&](std::int64_t slab) {
            if (is_outdated_[slab]) device_.guard([&] { board_->fetch(map_, slab); });
            is_outdated_[slab] = false;
        });
    }

    TileMap& map_;
    Rule rule_;
    int threads_;
    Device& device_;
    WorkShape shape_;
    kernels::gpu::RowCircuit circuit_;
    std::int64_t slab_rows_;
    std::vector<bool> is_outdated_;        // in the tile map, by slab
    std::set<std::int64_t> edited_slabs_;  // there, and not yet on the device
    std::mutex fetching_;                  // since any number of threads may read cells
    std::unique_ptr<DeviceBoard> board_;
    std::map<std::pair<int, int>, cl::Kernel> kernels_;  // by depth and measures
    double work_ = 0;
};

}  // namespace

void check_device_for(const Setup& setup) {
    const Device& device = Device::choose(setup.options.device);
    const Size size = setup.model.topology.size();
    const double needed = device_bytes(size, device.shape.form);
    const auto buffer =
        std::max(DeviceBoard::bytes_for(size, device.shape.form), DeviceBoard::slab_bytes(size));
    if (needed <= static_cast<double>(device.memory) && buffer <= device.largest_buffer) return;
    throw TooLargeError(fmt::format(
        "a {}x{} board needs {} of device memory, {} of it in one piece, but {} has {}, and {} in one piece",
        size.width, size.height, format_bytes(needed), format_bytes(static_cast<double>(buffer)), device.name,
        format_bytes(static_cast<double>(device.memory)),
        format_bytes(static_cast<double>(device.largest_buffer))));
}

std::unique_ptr<Algorithm> make_gpu_stepper(TileMap& map, const Setup& setup,
                                            std::optional<WorkShape> shape) {
    if (map.ranks().size() > 1) refuse("`algorithm=gpu` runs on one device, and so not under MPI");
    return std::make_unique<GpuStepper>(map, setup, shape);
}

}  // namespace life_hpc::detail
