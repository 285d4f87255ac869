#include "engine/base/format.hpp"

namespace life_hpc {

std::string Message::spelt(const std::function<std::string(const Setting&)>& spell) const {
    std::string text;
    std::size_t done = 0;
    for (std::size_t i = 0; i + 1 < backticks.size(); i += 2) {
        const auto inside =
            std::string_view(*this).substr(backticks[i] + 1, backticks[i + 1] - backticks[i] - 1);
        const std::string_view name = inside.substr(0, inside.find('='));
        text += substr(done, backticks[i] - done) +
                spell({name, inside.substr(std::min(name.size() + 1, inside.size()))});
        done = backticks[i + 1] + 1;
    }
    return text + substr(done);
}

Message detail::compose_from(std::string_view format, fmt::format_args values,
                             std::initializer_list<const Message*> inner) {
    Message message = fmt::vformat(format, values);
    const auto place_of = [&](std::size_t at) { return fmt::vformat(format.substr(0, at), values).size(); };
    const auto* field = inner.begin();
    for (std::size_t at = 0; at < format.size(); ++at) {
        if (format[at] == '`') message.backticks.push_back(place_of(at));
        if (const Message* value = format[at] == '{' && field != inner.end() ? *field++ : nullptr) {
            for (const std::size_t backtick : value->backticks)
                message.backticks.push_back(place_of(at) + backtick);
        }
    }
    return message;
}

}  // namespace life_hpc
