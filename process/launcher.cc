#include "process/launcher.h"

#include <algorithm>
#include <cctype>
#include <functional>

#include "base/cursor.h"
#include "base/files.h"

namespace gctail::process {
namespace {

constexpr std::size_t kMaxNameBytes = 200;

// The value of each of these is the next word.
constexpr std::string_view kOptionsWithValue[] = {"-cp",
                                                  "-classpath",
                                                  "--class-path",
                                                  "-p",
                                                  "--module-path",
                                                  "--upgrade-module-path",
                                                  "--add-modules",
                                                  "--limit-modules",
                                                  "--add-exports",
                                                  "--add-opens",
                                                  "--add-reads",
                                                  "--patch-module",
                                                  "--enable-native-access",
                                                  "--source",
                                                  "--enable-final-field-mutation"};
constexpr std::string_view kLongOptionsWithoutValue[] = {"--enable-preview", "--show-version", "--module"};

Optional<Bytes> heap_size(std::string_view text) {
  Cursor cursor(text);
  const auto number = cursor.integer();
  const std::size_t power = std::string_view("kmgt").find(to_lower(cursor.peek())) + 1;
  if (!number || *number == 0 || *number > kMaxQuantity >> (10 * power)) return std::nullopt;
  return *number << (10 * power);
}

bool is_name_character(char byte) {
  return std::isalnum(byte & 0xFF) != 0 || byte < 0 || std::string_view("._$-").find(byte) != std::string_view::npos;
}

}  // namespace

Launch parse_launch(std::string_view command_line) {
  Launch launch;
  Cursor words(command_line);
  const std::string_view program = words.until('\0').value_or("");
  bool is_certain = program == "java" || program.ends_with("/java");
  while (const auto word = words.until('\0')) {
    Cursor option(*word);
    if (option.eat("-Xmx") || option.eat("-XX:MaxHeapSize=")) {
      launch.heap_max = heap_size(option.rest());
    } else if (std::ranges::count(kOptionsWithValue, *word) > 0) {
      words.until('\0');
    } else if (option.eat("--module=") || !(word->starts_with('-') || word->starts_with('@'))) {
      if (is_certain) launch.main_class = option.rest();
      break;
    } else if (word->starts_with('@')) {
      is_certain = false;  // That file of arguments may name the main class, and the next word be the application's.
    } else if (word->starts_with("--") && word->find('=') == std::string_view::npos) {
      is_certain &= std::ranges::count(kLongOptionsWithoutValue, *word) > 0;
    }
  }
  return launch;
}

std::string name_of_main(std::string_view main_class) {
  std::string name(file_name_of(main_class));
  if (name.ends_with(".jar") || name.ends_with(".war") || name.ends_with(".java")) {
    name.erase(name.rfind('.'));
    const auto version = std::ranges::adjacent_find(name, [](char a, char b) { return a == '-' && is_digit(b); });
    name.erase(version, name.end());
    std::ranges::replace_if(name, std::not_fn(is_name_character), '_');
  }
  return name.size() <= kMaxNameBytes && std::ranges::all_of(name, is_name_character) ? name : "";
}

}  // namespace gctail::process
