#include "kernels/compiler/compiler.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <random>
#include <stdexcept>

#include "kernels/compiler/listing.hpp"
#include "kernels/compiler/machine_code.hpp"
#include "kernels/compiler/synthesis.hpp"

namespace life_hpc::kernels {
namespace {

Circuit checked_circuit(const RuleTable& rule, int arity) {
    Circuit circuit = find_circuit(rule, arity);
    if (circuit.rule() != rule) throw std::logic_error("the rule's circuit failed its check");
    return circuit;
}

/// Gives each gate a slot that no value still to be used has.
Script script_for(const Circuit& circuit) {
    std::vector<int> last_use(circuit.nodes());
    for (int node = Circuit::inputs; node < circuit.nodes(); ++node) {
        for (const Signal operand : circuit.operands(node)) last_use[operand.node] = node;
    }
    const std::vector<int> leads = circuit.leads();
    std::vector<int> slots{0, 1, 2};
    std::vector<int> taken_until(Circuit::inputs, circuit.nodes());
    Script script;
    for (int node = Circuit::inputs; node < circuit.nodes(); ++node) {
        const auto free =
            std::find_if(taken_until.begin(), taken_until.end(), [&](int end) { return end < node; });
        const int slot = slots.emplace_back(free - taken_until.begin());
        (free == taken_until.end() ? taken_until.emplace_back() : *free) = last_use[node];
        const auto start = [&](Signal signal) {
            return Script::Start{slots[signal.node], Circuit::oldest - leads[node] - signal.age};
        };
        const Gate& gate = circuit.gate(node);
        script.gates.push_back(
            {gate.table, leads[node], start({node}), start(gate.operands[0]), start(gate.operands[1])});
        script.slots = std::max(script.slots, slot + 1);
    }
    return script;
}

CompiledRule compile_anew(const RuleTable& rule, const Kernel& kernel) {
    using Way = CompiledRule::Way;
    const std::optional<RuleMasks> masks = rule.masks();
    if (kernel.circuits == Circuits::none) return {Way::table, rule};
    if (masks == life_masks) {
        CompiledRule life{Way::life, rule};
        if (kernel.circuits == Circuits::avx512) emit_avx512_life(life, quickest_adder());
        return life;
    }
    if (kernel.circuits != Circuits::interpreted) {
        const MachineCode code =
            emit(checked_circuit(rule, kernel.circuits == Circuits::avx512 ? 3 : 2), kernel.circuits);
        if (code.function && follows(code.function, kernel.lanes, rule))
            return {
                .way = Way::machine_code, .table = rule, .function = code.function, .memory = code.memory};
    }
    if (masks) return {Way::count, rule, *masks};
    return {.way = Way::script, .table = rule, .script = script_for(checked_circuit(rule, 2))};
}

}  // namespace

bool follows(ColumnFunction* function, int lanes, const RuleTable& rule) {
    std::mt19937_64 random;
    // Twice round the loop, and out by each of its exits.
    constexpr int most_rows = 2 * Listing::turn;
    for (int rows = most_rows; rows > Listing::turn; --rows) {
        struct alignas(64) Column {
            Word words[(most_rows + 2) * 8];
        };
        std::array<Column, Circuit::inputs> before;
        for (Column& column : before) std::generate(column.words, std::end(column.words), std::ref(random));
        std::array<Column, Circuit::inputs> after = before;
        function(after[0].words, after[1].words, after[2].words, after[0].words, rows);
        for (int x = 0; x < 64 * lanes; ++x) {
            const auto three = [&](int row) {
                const auto cell = [&](const Column& column) {
                    return column.words[row * lanes + x / 64] >> x % 64 & 1;
                };
                return static_cast<unsigned>(cell(before[0]) << 2 | cell(before[1]) << 1 | cell(before[2]));
            };
            unsigned cells = three(rows + 1) << 3 | three(0);
            for (int row = 0; row < rows; ++row) {
                cells = (cells << 3 | three(row + 1)) % RuleTable::neighbourhoods;
                if (rule[cells] != (after[0].words[row * lanes + x / 64] >> x % 64 & 1)) return false;
            }
        }
    }
    return true;
}

std::shared_ptr<const CompiledRule> compile(const RuleTable& rule, const Kernel& kernel) {
    constexpr std::size_t most_kept = 512;  // each takes a page of its own
    static std::mutex mutex;
    static std::map<std::pair<Circuits, decltype(rule.bits)>, std::shared_ptr<const CompiledRule>> kept;
    const std::pair key(kernel.circuits, rule.bits);
    {
        const std::lock_guard lock(mutex);
        if (const auto found = kept.find(key); found != kept.end()) return found->second;
    }
    const auto compiled = std::make_shared<const CompiledRule>(compile_anew(rule, kernel));
    const std::lock_guard lock(mutex);
    if (kept.size() == most_kept) kept.clear();
    return kept.try_emplace(key, compiled).first->second;
}

}  // namespace life_hpc::kernels
