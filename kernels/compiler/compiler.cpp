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
    Circuit circuit = find_circuit(rule, arity, quickest_adder());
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

/// With a count of `pasts` it is never built in, and with any at all it is machine code or else of no use.
CompiledRule compile_anew(const RuleTable& rule, const Kernel& kernel, std::optional<int> pasts) {
    using Way = CompiledRule::Way;
    const std::optional<RuleMasks> masks = pasts ? std::nullopt : rule.masks();
    if (kernel.circuits == Circuits::none) return {Way::table, rule};
    if (masks == life_masks) {
        CompiledRule life{Way::life, rule};
        if (kernel.circuits == Circuits::avx512) emit_avx512_life(life, quickest_adder());
        return life;
    }
    if (kernel.circuits != Circuits::interpreted) {
        const MachineCode code = emit(checked_circuit(rule, kernel.circuits == Circuits::avx512 ? 3 : 2),
                                      kernel.circuits, pasts.value_or(0));
        if (code.function && follows(code.function, kernel.lanes, rule, pasts.value_or(0)))
            return {
                .way = Way::machine_code, .table = rule, .function = code.function, .memory = code.memory};
    }
    if (pasts > 0) return {Way::table, rule};
    if (masks) return {Way::count, rule, *masks};
    return {.way = Way::script, .table = rule, .script = script_for(checked_circuit(rule, 2))};
}

std::shared_ptr<const CompiledRule> compile_once(const RuleTable& rule, const Kernel& kernel,
                                                 std::optional<int> pasts) {
    constexpr std::size_t most_kept = 512;  // each takes a page of its own
    static std::mutex mutex;
    static std::map<std::tuple<Circuits, decltype(rule.bits), int>, std::shared_ptr<const CompiledRule>> kept;
    const std::tuple key(kernel.circuits, rule.bits, pasts.value_or(-1));
    {
        const std::lock_guard lock(mutex);
        if (const auto found = kept.find(key); found != kept.end()) return found->second;
    }
    const auto compiled = std::make_shared<const CompiledRule>(compile_anew(rule, kernel, pasts));
    const std::lock_guard lock(mutex);
    if (kept.size() == most_kept) kept.clear();
    return kept.try_emplace(key, compiled).first->second;
}

}  // namespace

bool follows(ColumnFunction* function, int lanes, const RuleTable& rule, int pasts) {
    std::mt19937_64 random;
    // Twice round the loop, and out by each of its exits.
    constexpr int most_rows = 2 * Listing::turn;
    for (int rows = most_rows; rows > Listing::turn; --rows) {
        struct alignas(64) Column {
            Word words[(most_rows + 2) * 8];
        };
        std::array<Column, Circuit::inputs + most_pasts> before;
        for (Column& column : before) std::generate(column.words, std::end(column.words), std::ref(random));
        auto after = before;
        Word* const out = after[pasts == 0 ? 0 : Circuit::inputs].words;
        function(after[0].words, after[1].words, after[2].words, out, rows, after.back().words);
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
                const int word = row * lanes + x / 64;
                Word past = 0;
                for (int i = 0; i < pasts; ++i) past |= before[Circuit::inputs + i].words[word];
                const bool is_dying = !RuleTable::is_alive(cells) && (past >> x % 64 & 1) != 0;
                if ((rule[cells] && !is_dying) != (out[word] >> x % 64 & 1)) return false;
            }
        }
    }
    return true;
}

std::shared_ptr<const CompiledRule> compile(const RuleTable& rule, const Kernel& kernel) {
    return compile_once(rule, kernel, std::nullopt);
}

Automaton compile_automaton(const std::array<RuleTable, 2>& rules, int states, const Kernel& kernel) {
    Automaton automaton{states, {compile_once(rules[0], kernel, 0), compile_once(rules[1], kernel, 0)}};
    if (const int pasts = states - 2; pasts > 0 && pasts <= most_pasts && rules[0] == rules[1]) {
        if (const auto rule = compile_once(rules[0], kernel, pasts); rule->function)
            automaton.with_pasts = rule;
    }
    return automaton;
}

}  // namespace life_hpc::kernels
