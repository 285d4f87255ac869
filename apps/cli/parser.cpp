#include "apps/cli/parser.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "life_hpc/error.hpp"

namespace life_hpc::cli {

Parser::Parser(const std::string& usage, const std::string& description, const std::string& examples)
    : app_(std::make_unique<CLI::App>(description + "\n", usage)) {
    app_->footer(examples);
    app_->get_formatter()->column_width(32);
    app_->get_formatter()->label("Positionals", "Input");
    app_->set_help_flag("-h,--help", "Print this help")->group("Help");
    app_->allow_extras();
}

Parser::~Parser() = default;

void Parser::flag(const std::string& names, const std::string& help) {
    app_->add_flag(names, flags_[names], help)->group(group_);
}

void Parser::option(const std::string& names, const std::string& value, const std::string& help,
                    const Handler& handler, bool repeatable) {
    const std::string name = names.substr(names.find(',') + 1);
    const auto take = [name, handler, repeatable](const CLI::results_t& texts) {
        if (texts.size() > 1 && !repeatable) throw InputError(name + " is given more than once");
        for (const std::string& text : texts) {
            if (text.starts_with("--")) throw InputError(name + " needs a value");
            handler(name, text);
        }
        return true;
    };
    app_->add_option(names, CLI::callback_t(take), help)->option_text(value)->group(group_)->take_all();
}

bool Parser::parse(std::vector<std::string> arguments) {
    std::reverse(arguments.begin(), arguments.end());
    try {
        app_->parse(arguments);
    } catch (const CLI::CallForHelp&) {
        return false;
    } catch (const CLI::ArgumentMismatch& error) {
        const std::string text = error.what();
        throw InputError(text.substr(0, text.find(':')) + " needs a value");
    } catch (const CLI::ParseError& error) {
        throw InputError(std::string(error.what()) + " (see --help)");
    }
    for (const std::string& extra : app_->remaining()) {
        if (extra == "--") continue;
        throw InputError((extra.starts_with('-') ? "unknown option '" : "unexpected argument '") + extra +
                         "' (see --help)");
    }
    return true;
}

std::string Parser::help() const { return app_->help(); }

bool Parser::given(const std::string& option) const {
    return flags_.contains(option) ? flags_.at(option) : app_->count(option) > 0;
}

std::vector<std::string> Parser::settings() const {
    std::vector<std::string> names;
    for (const CLI::Option* option : app_->parse_order()) {
        if (given(option->get_name()))
            std::ranges::replace(names.emplace_back(option->get_single_name()), '-', '_');
    }
    return names;
}

void Parser::excludes(const std::string& option, const std::string& other) const {
    if (given(option) && given(other)) throw InputError(option + " cannot be used with " + other);
}

}  // namespace life_hpc::cli
