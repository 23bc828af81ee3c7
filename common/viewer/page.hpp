/// @file
/// Joins the HTML, CSS and JavaScript in page/ with one run's document, into a page that stands alone.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warpschool {

/// The page for a document.
/// @param parts     That folder, wherever the course lies.
/// @param json_text A PageDocument, as scripts/types.d.ts describes it. No text in it can become markup.
/// @throws Error if a part cannot be read.
std::string picture_page(const std::filesystem::path& parts, std::string_view json_text);

/// Whether a file that begins with this text was made by picture_page().
bool is_picture_page(std::string_view start);

/// is_picture_page() needs no more of a file than this.
inline constexpr size_t picture_signature_bytes = 256;

}  // namespace warpschool
