// NumPy's .npy: a header that is a Python dictionary, and then the array's bytes.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "engine/board/packing.hpp"
#include "engine/io/patterns/arrays/raster.hpp"
#include "engine/io/patterns/drawings/grid_scanner.hpp"
#include "engine/io/patterns/formats.hpp"
#include "engine/io/patterns/remark.hpp"

namespace life_hpc::detail {
namespace {

template <class Plain>
Plain plain_at(const char* bytes) {
    Plain value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

/// A dtype such as '<f8'.
struct NumberType {
    char kind = 'u';
    std::size_t bytes = 1;
    bool big_endian = false;

    static std::optional<NumberType> parse(std::string_view text) {
        if (text.size() < 3 || !made_of(text.substr(0, 1), "<>|=")) return std::nullopt;
        const NumberType type{text[1], read_whole<std::size_t>(text.substr(2)).value_or(0), text[0] == '>'};
        const std::size_t part = type.kind == 'c' ? type.bytes / 2 : type.bytes;
        const bool real = (type.kind == 'f' || type.kind == 'c') && part >= 2 && part <= sizeof(long double);
        const bool whole = made_of(text.substr(1, 1), "biu") && part <= 8;
        return std::has_single_bit(type.bytes) && (real || whole) ? std::optional(type) : std::nullopt;
    }

    /// Not a number if it has an imaginary part.
    long double value_at(const char* element) const {
        if (kind == 'c') {
            const NumberType part{'f', bytes / 2, big_endian};
            return part.value_at(element + part.bytes) == 0 ? part.value_at(element) : NAN;
        }
        std::array<char, sizeof(long double)> own{};
        big_endian ? std::reverse_copy(element, element + bytes, own.data())
                   : std::copy_n(element, bytes, own.data());
        const auto word = plain_at<std::uint64_t>(own.data());
        if (kind == 'b') return word != 0 ? 1 : 0;
        if (kind == 'u') return word;
        if (kind == 'i') return static_cast<std::int64_t>(word << (64 - 8 * bytes)) >> (64 - 8 * bytes);
        if (bytes == 2) return half_value(word);
        return bytes == 4   ? plain_at<float>(own.data())
               : bytes == 8 ? plain_at<double>(own.data())
                            : plain_at<long double>(own.data());
    }

    static double half_value(std::uint64_t bits) {
        const int exponent = static_cast<int>(bits >> 10 & 31);
        const auto fraction = static_cast<double>(bits & 1023);
        const double size = exponent == 31  ? (fraction == 0 ? HUGE_VAL : NAN)
                            : exponent == 0 ? std::ldexp(fraction, -24)
                                            : std::ldexp(1024 + fraction, exponent - 25);
        return bits >> 15 != 0 ? -size : size;
    }
};

struct ArrayHeader {
    NumberType type;
    bool by_columns = false;
    Size size;
};

std::string read_header_text(ByteInput& input) {
    constexpr std::size_t longest = 1 << 16;
    const auto read = [&](std::size_t count) {
        std::string bytes(count, '\0');
        if (!input.read_bytes(bytes)) input.fail_at(0, "the file is cut short in its header");
        return bytes;
    };
    const int version = read(8)[6] & 0xff;
    if (version < 1 || version > 3) input.fail_at(0, ".npy version {} is not supported", version);
    const auto length = plain_at<std::uint32_t>(read(version == 1 ? 2 : 4).append(2, '\0').data());
    if (length > longest) input.fail_at(0, "the .npy header is too long: the limit is {} bytes", longest);
    return read(length);
}

ArrayHeader read_array_header(ByteInput& input, PatternBuilder& builder) {
    const std::string text = read_header_text(input);
    if (const std::size_t comment = text.find('#'); comment != text.npos)
        read_remark(text.substr(comment), 0, builder);
    const auto after = [&](std::string_view key) {
        const std::size_t at = text.find(key);
        if (at == text.npos) input.fail_at(0, "the .npy header has no '{}'", key);
        return trim(std::string_view(text).substr(at + key.size()), "'\": ");
    };
    const std::string_view dtype = after("descr").substr(0, after("descr").find_first_of("'\""));
    const std::optional<NumberType> type = NumberType::parse(dtype);
    if (!type)
        input.fail_at(0, "the array's type {} is not a number: save it as board.astype('uint8')",
                      excerpt(dtype));

    const std::string_view shape = after("shape").substr(0, after("shape").find(')') + 1);
    std::vector<std::int64_t> sides;
    for (std::string_view word : words_of(shape)) sides.push_back(take_integer(word).value_or(0));
    // As of an image with one channel, or a stack of one board.
    while (sides.size() > 2 && (sides.front() == 1 || sides.back() == 1))
        sides.erase(sides.front() == 1 ? sides.begin() : sides.end() - 1);
    if (sides.size() != 2)
        input.fail_at(
            0, "the array's shape is {}, but a board has two dimensions: save one board, indexed [y, x]",
            excerpt(shape));
    return {*type, after("fortran_order").starts_with("True"), {sides[1], sides[0]}};
}

/// Tells live elements from dead ones. Most have the same bytes as an earlier one, which spares decoding
/// them.
class Classifier {
public:
    Classifier(ByteInput& input, const NumberType& type, const std::optional<std::string>& alive)
        : input_(input), type_(type), chosen_(alive.has_value()) {
        if (!alive) return;
        const std::optional<double> value = value_of(*alive);
        if (!value) input.fail_at(0, "`alive={}` is not a number, as the array's cells are", excerpt(*alive));
        values_ = {std::nullopt, *value};
    }

    /// Returns how many elements from the start are alive or dead.
    std::size_t classify(const char* elements, std::span<std::uint8_t> cells) {
        const bool known = type_.bytes == 1   ? match<std::uint8_t>(elements, cells)
                           : type_.bytes == 2 ? match<std::uint16_t>(elements, cells)
                           : type_.bytes == 4 ? match<std::uint32_t>(elements, cells)
                                              : type_.bytes == 8 && match<std::uint64_t>(elements, cells);
        for (std::size_t i = 0; i < cells.size() && !known; ++i) {
            const char* element = elements + i * type_.bytes;
            const long double value = type_.value_at(element);
            if (value != values_[1] && !values_[0] && !std::isnan(value)) values_[0] = value;
            if (value != values_[0] && value != values_[1]) return i;
            cells[i] = value == values_[1] ? 1 : 0;
            std::memcpy(&bytes_[cells[i]].emplace(), element, std::min(type_.bytes, sizeof(Word)));
        }
        return cells.size();
    }

    [[noreturn]] void refuse_element(const char* element, Point cell) const {
        const auto shown = [](long double value) { return static_cast<double>(value); };
        input_.fail_at(0, "the value {} at [{}, {}] is neither {} (dead) nor {} (alive): {}",
                       shown(type_.value_at(element)), cell.y, cell.x, shown(values_[0].value_or(0)),
                       shown(*values_[1]),
                       chosen_ ? compose("a board has two values")
                               : compose("name the live one of two values with `alive`, or save a comparison "
                                         "such as board > 0.5, or run it under a `rule` with more states"));
    }

private:
    template <class Bits>
    bool match(const char* elements, std::span<std::uint8_t> cells) const {
        if (!bytes_[0] && !bytes_[1]) return false;
        const auto dead = static_cast<Bits>(bytes_[0] ? *bytes_[0] : *bytes_[1]);
        const auto alive = static_cast<Bits>(bytes_[1].value_or(dead));
        const std::uint8_t seen_alive = bytes_[1] ? 1 : 0;
        std::uint8_t others = 0;
        std::uint8_t* const into = cells.data();
        for (std::size_t i = 0, count = cells.size(); i < count; ++i) {
            const auto bits = plain_at<Bits>(elements + i * sizeof(Bits));
            into[i] = seen_alive & std::uint8_t{bits == alive};
            others |= std::uint8_t{bits != alive} & std::uint8_t{bits != dead};
        }
        return others == 0;
    }

    ByteInput& input_;
    NumberType type_;
    bool chosen_;
    std::array<std::optional<long double>, 2> values_{0, 1};  // dead and alive
    std::array<std::optional<Word>, 2> bytes_{};
};

/// Returns how many elements from the start are among so many states.
std::size_t read_states(const NumberType& type, const char* elements, std::span<std::uint8_t> cells,
                        int states) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (type.kind == 'u' && type.bytes == 1) {
            if ((cells[i] = elements[i]) >= states) return i;
            continue;
        }
        const long double value = type.value_at(elements + i * type.bytes);
        if (!(value >= 0 && value < states) || (cells[i] = static_cast<std::uint8_t>(value)) != value)
            return i;
    }
    return cells.size();
}

/// Collects a plane of up to 64 columns as they are read, and paints them as rows.
class Columns {
public:
    void add(int plane, std::span<const std::uint8_t> cells) {
        for (std::int64_t i = 0; i < std::ssize(cells); i += tile_side)
            words_.push_back(
                pack_plane(plane, &cells[i], std::min<std::int64_t>(std::ssize(cells) - i, tile_side)));
    }
    void paint(PatternBuilder& builder, int plane, std::int64_t left, std::int64_t height) {
        const std::size_t words_a_column = divide_up(height, tile_side);
        for (std::size_t word = 0; word < words_a_column; ++word) {
            Tile tile{};
            for (std::size_t x = 0; x < words_.size() / words_a_column; ++x)
                tile.rows[x] = words_[x * words_a_column + word];
            tile.transpose();
            for (int row = 0; row < tile_side; ++row)
                builder.paint(left, static_cast<std::int64_t>(word) * tile_side + row, tile.rows[row], plane);
        }
        words_.clear();
    }

private:
    std::vector<Word> words_;
};

}  // namespace

void read_npy(ByteInput& input, PatternBuilder& builder) {
    const auto [type, by_columns, size] = read_array_header(input, builder);
    Classifier classifier(input, type, builder.alive());
    begin_raster(input, builder, size, type.bytes);
    const std::int64_t lines = by_columns ? size.width : size.height;
    const std::int64_t length = by_columns ? size.height : size.width;
    std::vector<char> elements;
    std::vector<std::uint8_t> cells;
    const int states = builder.alive() ? 2 : builder.rule().states();
    std::vector<Columns> columns(kernels::planes_for(states));
    for (std::int64_t line = 0; line < lines; ++line) {
        for (std::int64_t first = 0; first < length; first += raster_piece) {
            cells.resize(std::min(raster_piece, length - first));
            elements.resize(cells.size() * type.bytes);
            if (!input.read_bytes(elements))
                input.fail_at(0, "the file is cut short: it has {} of its {} {}", line, lines,
                              by_columns ? "columns" : "rows");
            const std::size_t good = states > 2 ? read_states(type, elements.data(), cells, states)
                                                : classifier.classify(elements.data(), cells);
            if (good < cells.size()) {
                const std::int64_t along = first + static_cast<std::int64_t>(good);
                const Point cell = by_columns ? Point{line, along} : Point{along, line};
                if (states == 2) classifier.refuse_element(&elements[good * type.bytes], cell);
                input.fail_at(0, "the value {} at [{}, {}] is not one of the {} states of the rule {}",
                              static_cast<double>(type.value_at(&elements[good * type.bytes])), cell.y,
                              cell.x, states, builder.rule().to_string());
            }
            for (int plane = 0; plane < std::ssize(columns); ++plane)
                by_columns ? columns[plane].add(plane, cells)
                           : paint_bytes(builder, {first, line}, cells, plane);
        }
        const bool ends_block = by_columns && ((line + 1) % tile_side == 0 || line + 1 == lines);
        for (int plane = 0; ends_block && plane < std::ssize(columns); ++plane)
            columns[plane].paint(builder, plane, line - line % tile_side, length);
    }
    if (!input.peek_bytes().empty())
        input.fail_at(0, "there is more after the array: save one board to a file");
}

}  // namespace life_hpc::detail
