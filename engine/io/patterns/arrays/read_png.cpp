// PNG of any colour type and depth, a row at a time.

#include <png.h>

#include <numeric>
#include <vector>

#include "engine/io/patterns/arrays/raster.hpp"
#include "engine/io/patterns/formats.hpp"
#include "engine/io/patterns/remark.hpp"

namespace life_hpc::detail {
namespace {

class PngReader {
public:
    /// libpng expects its error handler to leave by a jump, so an exception does it no harm.
    explicit PngReader(ByteInput& input)
        : input_(input),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, &input, fail,
                                      [](png_structp, png_const_charp) {})),
          info_(png_create_info_struct(png_)) {}
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    void read(PatternBuilder& builder) {
        read_header();
        const std::optional<Size> own_cells = read_chunks(builder);
        const Size cells = own_cells.value_or(size_);
        cell_side_ = size_.width / cells.width;
        begin_raster(input_, builder, cells, channels_ * level_bytes_ * cell_side_ * cell_side_);
        PixelPainter painter(input_, builder, cells, white(), false);
        if (png_get_interlace_type(png_, info_) == PNG_INTERLACE_NONE) {
            for (std::int64_t y = 0; y < size_.height; ++y) {
                read_row(painter, {0, y}, size_.width, 1);
                if (zoom_ > 1) note_edges(y);
            }
        } else {
            zoom_ = 1;
            for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; ++pass) {
                const std::int64_t count = PNG_PASS_COLS(size_.width, pass);
                for (std::int64_t row = 0; count > 0 && row < PNG_PASS_ROWS(size_.height, pass); ++row)
                    read_row(painter, {PNG_PASS_START_COL(pass), PNG_ROW_FROM_PASS_ROW(row, pass)}, count,
                             PNG_PASS_COL_OFFSET(pass));
            }
        }
        png_read_end(png_, nullptr);
        if (zoom_ % cell_side_ != 0)
            input_.fail_at(
                0, "each cell should be a square of {} pixels a side, but the picture has been edited",
                cell_side_);
        // A small board may well consist of blocks.
        const bool looks_enlarged = has_edges_ && (zoom_ > 2 || (zoom_ == 2 && size_.width >= 256));
        if (looks_enlarged && !own_cells && !builder.alive())
            input_.fail_at(0,
                           "the picture looks enlarged {} times: shrink it, or add `alive=light` or "
                           "`alive=dark` to take each pixel as a cell",
                           zoom_);
        painter.finish();
    }

private:
    /// Of dead and of live cells.
    using OwnColours = std::array<std::array<int, 3>, 2>;

    static void fail(png_structp png, png_const_charp cause) {
        static_cast<ByteInput*>(png_get_error_ptr(png))->fail_at(0, "damaged PNG: {}", excerpt(cause, 80));
    }

    void read_header() {
        constexpr std::int64_t widest = 1 << 20;  // libpng holds whole rows
        if (info_ == nullptr) throw std::bad_alloc();
        png_set_read_fn(png_, &input_, [](png_structp png, png_bytep into, std::size_t count) {
            if (!static_cast<ByteInput*>(png_get_io_ptr(png))
                     ->read_bytes({reinterpret_cast<char*>(into), count}))
                png_error(png, "the file is cut short");
        });
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr,
                                    -1);  // all but the pixels and their colours
        png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_ALWAYS,
                                    reinterpret_cast<png_const_bytep>("acTL\0tEXt"), 2);
        png_read_info(png_, info_);
        size_ = {png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
        if (size_.width > widest)
            input_.fail_at(0, "too large: a PNG may be {} pixels wide, not {}", widest, size_.width);
        png_set_expand(png_);
        png_read_update_info(png_, info_);
        channels_ = png_get_channels(png_, info_);
        level_bytes_ = png_get_bit_depth(png_, info_) / 8;
        row_.resize(png_get_rowbytes(png_, info_));
        zoom_ = std::gcd(size_.width, size_.height);
    }

    /// Returns the size in cells, if this is one of our own pictures.
    std::optional<Size> read_chunks(PatternBuilder& builder) {
        png_unknown_chunkp chunks = nullptr;
        const int count = png_get_unknown_chunks(png_, info_, &chunks);
        std::optional<Size> cells;
        for (const png_unknown_chunk& chunk : std::span(chunks, count)) {
            std::string_view text(reinterpret_cast<const char*>(chunk.data), chunk.size);
            if (chunk.name[0] == 'a' && (chunk.size < 4 || png_get_uint_32(chunk.data) != 1))
                input_.fail_at(0, "this PNG is an animation: save one of its frames");
            if (!take(text, png_note_key)) continue;
            has_grid_ = take(text, png_grid_note);
            if (take(text, png_colours_note)) read_colours(text, builder);
            cells =
                Size{take_integer(text).value_or(0), take(text, "x") ? take_integer(text).value_or(0) : 0};
            const std::int64_t side = size_.width / std::max<std::int64_t>(cells->width, 1);
            if (size_.width != side * cells->width ||
                size_.height / std::max<std::int64_t>(side, 1) != cells->height)
                input_.fail_at(0,
                               "it shows {}x{} cells in {}x{} pixels, so it is a density map or has been "
                               "resized: save the board as .rle or .pbm",
                               cells->width, cells->height, size_.width, size_.height);
            take(text, "cells.");
            read_remark(text, 0, builder);
            if (builder.own_rule().value_or(Rule{}).states() > 2)
                input_.fail_at(
                    0, "it shows states in colour, which are not read back: save the board as .rle or .npy");
        }
        return cells;
    }

    void read_colours(std::string_view& note, PatternBuilder& builder) {
        OwnColours colours{};
        for (auto& colour : colours) {
            for (int& channel : colour) channel = static_cast<int>(take_integer(note).value_or(0) & 0xff);
        }
        take(note, ";");
        if (!builder.alive()) own_colours_ = colours;
    }

    std::int32_t white() const { return level_bytes_ == 1 ? 255 : 65535; }

    std::int32_t level_of(std::int64_t pixel) const {
        const auto channel = [&](std::size_t index) {
            const png_byte* bytes = &row_[(pixel * channels_ + index) * level_bytes_];
            return level_bytes_ == 1 ? bytes[0] : bytes[0] << 8 | bytes[1];
        };
        if (channels_ % 2 == 0 && channel(channels_ - 1) <= white() / 2) return PixelPainter::transparent;
        if (own_colours_) {
            const auto distance = [&](const std::array<int, 3>& colour) {
                int sum = 0;
                for (std::size_t i = 0; i < 3; ++i)
                    sum += std::abs(channel(channels_ < 3 ? 0 : i) * 255 / white() - colour[i]);
                return sum;
            };
            return distance((*own_colours_)[1]) < distance((*own_colours_)[0]) ? white() : 0;
        }
        return channels_ < 3 ? channel(0)
                             : (299 * channel(0) + 587 * channel(1) + 114 * channel(2) + 500) / 1000;
    }

    void read_row(PixelPainter& painter, Point start, std::int64_t count, int step) {
        png_read_row(png_, row_.data(), nullptr);
        if (start.y % cell_side_ != 0) return;
        start.y /= cell_side_;
        count /= cell_side_;
        for (std::int64_t first = 0; first < count; first += raster_piece) {
            levels_.resize(std::min(raster_piece, count - first));
            for (std::int64_t i = 0; i < std::ssize(levels_); ++i)
                levels_[i] = level_of((first + i) * cell_side_);
            painter.paint({start.x + first * step, start.y}, levels_, step);
        }
    }

    /// In an enlarged picture, such as `-o x.png` writes of a small board, all edges lie on a coarser grid.
    void note_edges(std::int64_t y) {
        if (has_grid_ && cell_side_ > 1) {
            // Its lines are each cell's last pixels.
            if (y % cell_side_ == cell_side_ - 1) return;
            const std::size_t bytes = channels_ * level_bytes_;
            for (std::int64_t x = cell_side_ - 1; x < size_.width; x += cell_side_)
                std::copy_n(&row_[(x - 1) * bytes], bytes, &row_[x * bytes]);
        }
        if (y > 0 && row_ == row_above_) return;
        zoom_ = std::gcd(zoom_, y);
        has_edges_ |= y > 0;
        for (std::int64_t x = 1; x < size_.width && zoom_ > 1; ++x) {
            if (level_of(x) != level_of(x - 1)) zoom_ = std::gcd(zoom_, x);
        }
        row_above_ = row_;
    }

    ByteInput& input_;
    png_structp png_;
    png_infop info_;
    Size size_;
    std::size_t channels_ = 1;
    std::size_t level_bytes_ = 1;
    std::vector<png_byte> row_;
    std::vector<png_byte> row_above_;
    std::vector<std::int32_t> levels_;
    std::int64_t cell_side_ = 1;  // in pixels
    std::int64_t zoom_ = 1;
    bool has_edges_ = false;
    bool has_grid_ = false;
    std::optional<OwnColours> own_colours_;
};

}  // namespace

void read_png(ByteInput& input, PatternBuilder& builder) { PngReader(input).read(builder); }

}  // namespace life_hpc::detail
