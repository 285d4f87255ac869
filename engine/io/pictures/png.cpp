#include <png.h>
#include <zlib.h>

#include <memory>

#include "engine/base/format.hpp"
#include "engine/base/leader_part.hpp"
#include "engine/board/tile_map.hpp"
#include "engine/io/files/atomic_file.hpp"
#include "engine/io/patterns/remark.hpp"
#include "engine/io/pictures/shading.hpp"

namespace life_hpc {
namespace detail {
namespace {

/// libpng's simple interface writes no text.
std::string text_chunk(std::string_view text) {
    std::string chunk = fmt::format("sizetEXt{}hash", text);
    auto* bytes = reinterpret_cast<png_bytep>(chunk.data());
    png_save_uint_32(bytes, text.size());
    png_save_uint_32(bytes + chunk.size() - 4, crc32_z(0, bytes + 4, text.size() + 4));
    return chunk;
}

void encode_png(const std::filesystem::path& path, const Raster& picture, std::span<const Colour> colours,
                std::string_view note) {
    constexpr std::size_t signature_and_header = 33;
    AtomicFile file(path);
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = picture.size.width;
    image.height = picture.size.height;
    image.format = PNG_FORMAT_RGB_COLORMAP;
    image.flags = PNG_IMAGE_FLAG_FAST;
    image.colormap_entries = colours.size();
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    const auto bytes = std::make_unique_for_overwrite<char[]>(size);
    if (png_image_write_to_memory(&image, bytes.get(), &size, 0, picture.pixels.data(), 0, colours.data()) ==
        0) {
        throw ResourceError(
            fmt::format("cannot write {}: {}", path.string(), static_cast<const char*>(image.message)));
    }
    file.write({bytes.get(), signature_and_header});
    file.write(text_chunk(note));
    file.write({bytes.get() + signature_and_header, size - signature_and_header});
    file.commit();
}

/// It comes first in the note, so that a release which does not know of it refuses the picture.
std::string style_in_words(const View& view, const Framing& framing) {
    std::string words = framing.has_lines ? std::string(png_grid_note) + " " : "";
    if (view.colours.empty()) return words;
    words += png_colours_note;
    for (const auto [red, green, blue] : {view.colours[0], view.colours[1]})
        words += fmt::format(" {} {} {}", red, green, blue);
    return words + "; ";
}

}  // namespace

void write_picture(const std::filesystem::path& path, const Board& board, const Rule& rule,
                   std::uint64_t generation, const View& view, int threads) {
    const Framing framing = frame_picture(board, box_to_frame(board, view), view);
    const std::vector<Colour> colours = palette(board.states(), view);
    const Raster picture = render(board, framing, threads);
    const std::string note =
        fmt::format("{}{}{}x{} cells. {}", png_note_key, style_in_words(view, framing), framing.cells.width,
                    framing.cells.height, remark_on(model_of(board, rule), framing.cells, generation));
    LeaderPart(ranks_of(board)).conclude([&] { encode_png(path, picture, colours, note); });
}

}  // namespace detail

void write_png(const std::filesystem::path& path, const Board& board, const View& view, int threads) {
    if (view.grid)
        detail::check_room_for_grid(detail::frame_picture(board, detail::box_to_frame(board, view), view),
                                    view);
    detail::write_picture(path, board, Rule(), 0, view, threads);
}

}  // namespace life_hpc
