/// @file
/// Cuts a page into sections, and lays one out line by line.
#include "course/markdown.hpp"

#include <optional>

#include "report/text.hpp"
#include "support/strings.hpp"
#include "support/terminal.hpp"

namespace warpschool {
namespace {

bool is_fence(const std::string& line) { return trimmed(line).starts_with("```"); }

/// The length of the "- " or "1. " with which a list's item begins, or 0 for any other line.
size_t bullet_length(const std::string& line) {
  if (line.starts_with("- ") || line.starts_with("* ")) return 2;
  const size_t digits = line.find_first_not_of("0123456789");
  return digits != 0 && digits != std::string::npos && line.compare(digits, 2, ". ") == 0 ? digits + 2 : 0;
}

/// Drops the stars of **bold** and the address of a [link](address), but leaves `code` alone.
std::string without_markup(const std::string& text) {
  std::string plain;
  bool in_code = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '`') in_code = !in_code;
    if (!in_code && text.compare(at, 2, "**") == 0) {
      ++at;
    } else if (!in_code && text.compare(at, 2, "](") == 0 && plain.find('[') != std::string::npos) {
      plain.erase(plain.rfind('['), 1);
      at = std::min(text.find(')', at), text.size());
    } else {
      plain += text[at];
    }
  }
  return plain;
}

/// Leaves out the paragraphs that a terminal cannot show: images, and typeset formulas.
std::string without_figures(const std::string& markdown) {
  std::string text;
  std::optional<std::string> skip_to;  // The last line of what is being left out.
  for (const std::string& line : lines_of(markdown)) {
    if (skip_to) {
      if (line == *skip_to) skip_to = line.empty() ? std::nullopt : std::optional("");
    } else if (line == "```math") {
      skip_to = "```";
    } else if (line.starts_with("![")) {
      skip_to = "";
    } else {
      text += line + '\n';
    }
  }
  return text;
}

/// Wraps a paragraph, or a list's item with its later lines indented under the first.
std::string lay_out(const std::string& paragraph) {
  const size_t indent = bullet_length(paragraph);
  return report::wrap(without_markup(paragraph.substr(indent)), std::string(indent, ' '))
      .replace(0, indent, paragraph, 0, indent);
}

}  // namespace

std::vector<Section> sections_of(const std::string& markdown) {
  std::vector<Section> sections;
  bool in_code = false;
  for (const std::string& line : lines_of(markdown)) {
    if (is_fence(line)) in_code = !in_code;
    if (!in_code && line.starts_with("## ")) {
      sections.push_back({trimmed(line.substr(3))});
    } else if (!sections.empty()) {
      sections.back().body += line + '\n';
    }
  }
  return sections;
}

std::string without_section(const std::string& markdown, const std::string& heading) {
  const size_t begin = markdown.find("\n## " + heading + '\n');
  if (begin == std::string::npos) return markdown;
  return markdown.substr(0, begin) +
         markdown.substr(std::min(markdown.find("\n## ", begin + 1), markdown.size()));
}

std::string without_broken_links(std::string markdown, const std::filesystem::path& folder) {
  for (size_t middle = markdown.find("]("); middle != std::string::npos;
       middle = markdown.find("](", middle)) {
    const size_t begin = markdown.rfind('[', middle);
    const size_t end = markdown.find(')', middle);
    if (begin == std::string::npos || end == std::string::npos) break;
    const std::string file = markdown.substr(middle + 2, markdown.find_first_of("#)", middle) - middle - 2);
    const bool is_a_file = file.find_first_of(": \n") == std::string::npos && contains(file, ".");
    if (!is_a_file || std::filesystem::exists(folder / file)) {
      middle = end;
      continue;
    }
    markdown.erase(middle, end + 1 - middle);
    const size_t mark = begin > 0 && markdown[begin - 1] == '!' ? 1 : 0;  // Of an image.
    markdown.erase(begin - mark, 1 + mark);
    middle = begin - mark;
  }
  return markdown;
}

std::string for_terminal(const std::string& markdown) {
  std::string text;
  std::string paragraph;
  bool in_code = false;
  for (const std::string& line : lines_of(trimmed(without_figures(markdown)))) {
    const bool is_prose = !in_code && !is_fence(line) && !line.empty() && line[0] != '|' && line[0] != '#';
    if (!is_prose || bullet_length(line) != 0) {
      text += lay_out(paragraph);
      paragraph.clear();
    }
    if (is_prose) {
      paragraph += line + ' ';
    } else if (is_fence(line)) {
      in_code = !in_code;
    } else if (in_code) {
      text += line.empty() ? "\n" : "    " + styled(line, Style::code) + '\n';
    } else if (line.starts_with('#')) {
      text += styled(trimmed(line.substr(line.find(' ') + 1)), Style::heading) + '\n';
    } else {
      text += line + '\n';
    }
  }
  return text + lay_out(paragraph);
}

}  // namespace warpschool
