#include <system_error>

#include "engine/base/format.hpp"
#include "python/binding/binding.hpp"

namespace life_hpc::python {
namespace {

nb::str message_of(const Error& error) { return with_keywords(error.message()); }

void translate(const std::exception_ptr& thrown, void*) {
    const auto raise = [](PyObject* type, const nb::object& value) { PyErr_SetObject(type, value.ptr()); };
    try {
        std::rethrow_exception(thrown);
    } catch (const FileError& error) {
        raise(PyExc_OSError, nb::make_tuple(error.error_number, message_of(error)));
    } catch (const TooLargeError& error) {
        raise(PyExc_MemoryError, message_of(error));
    } catch (const InputError& error) {
        raise(PyExc_ValueError, message_of(error));
    } catch (const OutOfMemoryError& error) {
        raise(PyExc_MemoryError, message_of(error));
    } catch (const ResourceError& error) {
        raise(PyExc_OSError, message_of(error));
    } catch (const std::system_error& error) {
        raise(PyExc_OSError, nb::make_tuple(error.code().value(), error.what()));
    }
}

}  // namespace

nb::str with_keywords(const Message& message) {
    const std::string text = message.spelt([](const Setting& setting) {
        const std::string_view name = setting.name == "stats_every"     ? "every"
                                      : setting.name == "stats_columns" ? "columns"
                                      : setting.name == "input"         ? "source"
                                                                        : setting.name;
        const bool is_literal =
            detail::made_of(setting.value, "0123456789") || setting.value.starts_with('\'');
        return fmt::format("{0}={2}{1}{2}", name, setting.value, is_literal ? "" : "'");
    });
    return nb::steal<nb::str>(PyUnicode_DecodeFSDefault(text.c_str()));  // a file's name need not be UTF-8
}

}  // namespace life_hpc::python

NB_MODULE(_engine, module) {
    using namespace life_hpc;
    using namespace python;
    nb::set_leak_warnings(false);  // a daemon thread may still hold a simulation at the exit
    nb::register_exception_translator(translate);
    detail::unpin_first_thread();
    module.attr("version") = LIFE_HPC_VERSION;
    module.def("devices", available_devices);
    module.def("require_memory",
               [](double bytes, const std::string& what) { detail::require_memory(bytes, what); });

    nb::class_<Options>(module, "Options")
        .def(
            "__init__",
            [](Options* self, int threads, const std::string& algorithm, std::uint64_t memory,
               std::optional<int> device) {
                new (self)
                    Options{.threads = threads, .algorithm = algorithm, .memory = memory, .device = device};
            },
            nb::arg("threads"), nb::arg("algorithm"), nb::arg("memory"), nb::arg("device").none());
    nb::class_<Placement>(module, "Placement")
        .def(
            "__init__",
            [](Placement* self, const std::optional<Pair>& size, const std::optional<std::string>& boundary,
               const std::optional<std::string>& rule, const std::optional<Pair>& at,
               const std::optional<std::string>& alive) {
                Placement placement{.alive = alive};
                if (size) placement.size = Size{size->first, size->second};
                if (boundary) placement.boundary = parse_boundary(*boundary);
                if (at) placement.at = Point{at->first, at->second};
                if (rule) set_rule_and_grid(placement, *rule);
                new (self) Placement(placement);
            },
            nb::arg("size") = nb::none(), nb::arg("boundary") = nb::none(), nb::arg("rule") = nb::none(),
            nb::arg("at") = nb::none(), nb::arg("alive") = nb::none())
        .def("states", [](const Placement& self) { return self.rule.value_or(Rule()).states(); })
        .def_rw("as_pattern", &Placement::as_pattern);
    // A Source with nothing but its randomness.
    nb::class_<Source>(module, "Draws")
        .def(
            "__init__",
            [](Source* self, std::optional<double> synchrony, const std::optional<std::string>& chance,
               std::optional<double> noise, std::optional<std::uint64_t> seed) {
                new (self) Source{.seed = seed,
                                  .synchrony = synchrony,
                                  .chance = chance ? std::optional(Chance::parse(*chance)) : std::nullopt,
                                  .noise = noise};
            },
            nb::arg("synchrony").none(), nb::arg("chance").none(), nb::arg("noise").none(),
            nb::arg("seed").none());
    bind_simulation(module);
    bind_ensembles(module);
    bind_objects(module);
}
