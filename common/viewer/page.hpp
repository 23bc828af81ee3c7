/// @file
/// Joins the HTML, CSS and JavaScript in page/ with one run's document, into a page that stands alone.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warpschool {

/// The page for a document.
/// @param json_text A PageDocument, as page/scripts/types.d.ts describes it. No text in it can become markup.
/// @throws Error if a part cannot be read.
std::string picture_page(std::string_view json_text);

/// Whether picture_page() made this file.
bool holds_page(const std::filesystem::path& file);

}  // namespace warpschool
