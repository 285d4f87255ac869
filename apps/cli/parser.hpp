#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace life_hpc::cli {

/// The little of CLI11 that the programs use, so that only one file pays for compiling it.
class Parser {
public:
    /// Gets the option's long name and its value.
    using Handler = std::function<void(const std::string& option, const std::string& text)>;

    Parser(const std::string& usage, const std::string& description, const std::string& examples);
    ~Parser();

    /// The heading of the options that follow.
    void group(const std::string& heading) { group_ = heading; }
    /// Read with given().
    void flag(const std::string& names, const std::string& help);
    void option(const std::string& names, const std::string& value, const std::string& help,
                const Handler& handler, bool repeatable = false);
    /// Sets `target` to convert(option, text).
    template <class Target, class Convert>
    void value(const std::string& names, const std::string& value, const std::string& help, Target& target,
               Convert convert) {
        option(names, value, help,
               [&target, convert](auto& name, auto& text) { target = convert(name, text); });
    }

    /// False if the user asked for help. Throws InputError.
    bool parse(std::vector<std::string> arguments);
    std::string help() const;
    bool given(const std::string& option) const;
    /// The options that were given, by the names that the library has for them.
    std::vector<std::string> settings() const;
    /// Throws InputError.
    void excludes(const std::string& option, const std::string& other) const;

private:
    std::unique_ptr<CLI::App> app_;
    std::map<std::string, bool> flags_;  // a flag can be given as --flag=false
    std::string group_ = "Options";
};

}  // namespace life_hpc::cli
