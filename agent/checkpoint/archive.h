// Saves and loads any state that lists its members in fields(), as JSON.
//
// Members go by name, and enums and terms by their names, so a release can add either without a new format version:
// what a checkpoint lacks keeps its default, and what a release does not know is passed over.
#pragma once

#include <algorithm>
#include <array>
#include <boost/json/value.hpp>
#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "base/bounded.h"
#include "base/json_writer.h"
#include "base/optional.h"
#include "model/term.h"

namespace gctail::checkpoint {

// Says why a checkpoint cannot be used.
class Damaged : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Paths are bytes and JSON is Unicode, so '%' and all but printable ASCII are written as %XX.
std::string escape_bytes(std::string_view bytes);
std::string unescape_bytes(std::string_view text);

template <class T, class Archive>
concept HasFields = requires(T value, Archive archive) { value.fields(archive); };

template <class T>
concept Sequence = requires(T list, typename T::value_type item) { list.begin(); } && !std::same_as<T, std::string>;

class Saver {
 public:
  static constexpr bool kLoads = false;

  explicit Saver(std::string& out) : json_(out) {}

  template <class T>
  void operator()(std::string_view name, T& member) {
    json_.key(name);
    save(member);
  }
  template <AnyOptional T>
  void operator()(std::string_view name, T& member) {
    if (member) (*this)(name, *member);
  }

  template <HasFields<Saver> T>
  void save(T& value) {
    json_.begin_object();
    value.fields(*this);
    json_.end_object();
  }

 private:
  void save(bool value) { json_.boolean(value); }
  void save(std::signed_integral auto value) { json_.integer(value); }
  void save(std::unsigned_integral auto value) { json_.unsigned_integer(value); }
  void save(const std::string& bytes) { json_.text(escape_bytes(bytes)); }
  template <std::size_t Capacity>
  void save(const BoundedString<Capacity>& bytes) {
    json_.text(escape_bytes(bytes.view()));
  }
  template <const TermTable& (*Table)()>
  void save(Term<Table> term) {
    json_.text(term.name());
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void save(Enum value) {
    json_.text(name_of(value));
  }
  template <AnyOptional T>
  void save(T& value) {
    value ? save(*value) : json_.null();
  }
  template <Sequence T>
  void save(T& list) {
    json_.begin_array();
    for (auto& item : list) save(item);
    json_.end_array();
  }

  JsonWriter json_;
};

// Throws Damaged where a value has the wrong type or does not fit.
class Loader {
 public:
  static constexpr bool kLoads = true;

  template <class T>
  void operator()(std::string_view name, T& member) const {
    if (const boost::json::value* json = object_.if_contains(name)) load({*json, name}, member);
  }
  template <AnyOptional T>
  void operator()(std::string_view name, T& member) const {
    member.reset();
    if (const boost::json::value* json = object_.if_contains(name)) load({*json, name}, member);
  }

  struct Member {
    const boost::json::value& json;
    std::string_view name;
  };

  template <HasFields<Loader> T>
  static void load(const Member& member, T& value) {
    Loader loader(*expect(member.json.if_object(), member));
    value.fields(loader);
  }

 private:
  explicit Loader(const boost::json::object& object) : object_(object) {}

  [[noreturn]] static void refuse(const Member& member);
  template <class Pointer>
  static Pointer expect(Pointer found, const Member& member) {
    if (found == nullptr) refuse(member);
    return found;
  }
  static std::string_view text_of(const Member& member) { return *expect(member.json.if_string(), member); }

  static void load(const Member& member, bool& value) { value = *expect(member.json.if_bool(), member); }
  template <std::integral T>
  static void load(const Member& member, T& value) {
    boost::json::error_code error;
    value = member.json.to_number<T>(error);
    if (error) refuse(member);
  }
  static void load(const Member& member, std::string& bytes) { bytes = unescape_bytes(text_of(member)); }
  template <std::size_t Capacity>
  static void load(const Member& member, BoundedString<Capacity>& bytes) {
    bytes.assign(unescape_bytes(text_of(member)));
  }
  template <const TermTable& (*Table)()>
  static void load(const Member& member, Term<Table>& term) {
    term = Term<Table>::named(text_of(member)).value_or(Term<Table>{});
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  static void load(const Member& member, Enum& value) {
    const auto found = std::ranges::find(kNames<Enum>, text_of(member));
    if (found == kNames<Enum>.end()) refuse(member);
    value = static_cast<Enum>(found - kNames<Enum>.begin());
  }
  template <AnyOptional T>
  static void load(const Member& member, T& value) {
    if (!member.json.is_null()) load(member, value.emplace(typename T::value_type{}));
  }
  template <class T, std::size_t Size>
  static void load(const Member& member, std::array<T, Size>& list) {
    const boost::json::array& items = *expect(member.json.if_array(), member);
    if (items.size() > Size) refuse(member);
    for (std::size_t i = 0; i < items.size(); ++i) load({items[i], member.name}, list[i]);
  }
  template <Sequence T>
  static void load(const Member& member, T& list) {
    const boost::json::array& items = *expect(member.json.if_array(), member);
    if (items.size() > std::min(list.max_size(), kMaxItems)) refuse(member);
    list.clear();
    for (const boost::json::value& json : items) {
      typename T::value_type item{};
      load({json, member.name}, item);
      list.push_back(std::move(item));
    }
  }

  // A few bytes of JSON can stand for a large struct, so the length of a list needs a limit of its own.
  static constexpr std::size_t kMaxItems = 4096;

  const boost::json::object& object_;
};

}  // namespace gctail::checkpoint
