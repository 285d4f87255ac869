// The library's messages, as the commands word them.
#pragma once

#include <algorithm>
#include <exception>

#include "life_hpc/error.hpp"

namespace life_hpc::cli {

inline std::string with_flags(const Message& message) {
    return message.spelt([](const Setting& setting) {
        std::string flag = setting.name == "input"    ? "INPUT"
                           : setting.name == "output" ? "-o"
                                                      : "--" + std::string(setting.name);
        std::ranges::replace(flag, '_', '-');
        return setting.value.empty() ? flag : flag + " " + std::string(setting.value);
    });
}

inline std::string with_flags(const std::exception& error) {
    const auto* ours = dynamic_cast<const Error*>(&error);
    return ours ? with_flags(ours->message()) : error.what();
}

}  // namespace life_hpc::cli
