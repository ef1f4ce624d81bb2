#include "parsers/ibm/j9_parser.h"

#include <utility>

#include "parsers/text_date.h"

namespace gctail::ibm {

enum class J9Element : std::uint8_t {
  unknown,
  unused,
  verbosegc,
  initialized,
  attribute,
  af,
  sys,
  con,
  gc,
  time,
  nursery,
  tenured,
  timesms,
  class_unloading,
  refs_cleared,
  percolate,
  failed,
  warning,
  event,
  summary,
  quantum,
  exclusiveaccess,
  heap,
  details,
  duration,
};

namespace {

using enum J9Element;
using openj9::Side;

constexpr ElementRow<J9Element> kRows[] = {
    {"verbosegc", verbosegc},
    {"initialized", initialized},
    {"attribute", attribute},
    {"af", af},
    {"sys", sys},
    {"con", con},
    {"gc", gc},
    {"time", time},
    {"nursery", nursery},
    {"tenured", tenured},
    {"timesms", timesms},
    {"classunloading", class_unloading},
    {"classloadersunloaded", class_unloading},
    {"refs_cleared", refs_cleared},
    {"percolating_collect", percolate},
    {"failed", failed},
    {"warning", warning},
    {"event", event},
    // Metronome
    {"summary", summary},
    {"quantum", quantum},
    {"exclusiveaccess", exclusiveaccess},
    {"heap", heap},
    {"details", details},
    {"duration", duration},
    // These are of no use. A vmarg is the command line, which can hold secrets.
    {"?xml", unused},
    {"system", unused},
    {"vmargs", unused},
    {"vmarg", unused},
    {"minimum", unused},
    {"soa", unused},
    {"loa", unused},
    {"refs", unused},
    {"finalization", unused},
    {"pending-finalizers", unused},
    {"flipped", unused},
    {"scavenger", unused},
    {"compaction", unused},
    {"expansion", unused},
    {"contraction", unused},
    {"stats", unused},
    {"traced", unused},
    {"cards", unused},
    {"kickoff", unused},
    {"immortal", unused},
    {"nondeterministicsweep", unused},
    {"gcthreadpriority", unused},
    {"synchronousgcpriority", unused},
};

constexpr ElementTable kElements(kRows);

Optional<Nanos> time_of(Tag& tag) { return read_text_date(tag.text("timestamp")); }

bool is_root(Tag& tag) { return tag.rest().starts_with(" version=\"") && !tag.attribute("xmlns"); }

Outcome emit_part(std::string_view phase, Optional<Nanos> time_taken, const Stamp& at, EventSink& sink) {
  if (time_taken.value_or(0) == 0) return Outcome::ignored;
  sink.on(SubPhase{.at = at, .phase = Phase::find_or_other(phase), .duration = *time_taken});
  return Outcome::parsed;
}

Outcome read_cleared_references(Tag& tag, const Stamp& at, EventSink& sink) {
  for (const ReferenceType type : {ReferenceType::soft, ReferenceType::weak, ReferenceType::phantom}) {
    if (const auto count = tag.integer(name_of(type))) sink.on(References{.at = at, .type = type, .cleared = count});
  }
  return Outcome::parsed;
}

openj9::Metronome::MinMeanMax times_in(Tag& tag) {
  return {tag.milliseconds("minms"), tag.milliseconds("meanms"), tag.milliseconds("maxms")};
}

}  // namespace

bool J9Parser::claims(std::string_view line) {
  Tag tag(line);
  if (tag.closing()) return false;
  switch (kElements.find(tag.name())) {
    case verbosegc: return is_root(tag);
    case af:
    case sys: return tag.integer("id") && time_of(tag) && tag.milliseconds("intervalms");
    case con: return (tag.text("event") == "collection" || tag.text("event") == "kickoff") && time_of(tag);
    case gc: return tag.integer("id") && tag.milliseconds("intervalms") && (tag.integer("totalid") || time_of(tag));
    default: return false;
  }
}

Outcome J9Parser::parse(std::string_view line, EventSink& sink) {
  Tag tag(line);
  if (tag.blank()) return Outcome::ignored;
  if (kElements.find(tag.name()) == unknown && claims(trailing_tag(line))) tag = Tag(trailing_tag(line));
  const J9Element element = kElements.find(tag.name());
  if (element == unknown) return Outcome::foreign;
  if (element == unused) return Outcome::ignored;
  if (tag.closing()) return close(element, sink);
  // Of the elements that are read, only <initialized> has no attributes.
  if (tag.has_attributes() == (element == initialized)) return Outcome::foreign;
  return open(element, tag, sink);
}

void J9Parser::cross(Seam seam, EventSink& /*sink*/) {
  ids_.cross(seam);
  if (seam == Seam::gap) drop_open_stanzas();
}

Outcome J9Parser::open(J9Element element, Tag& tag, EventSink& sink) {
  switch (element) {
    case verbosegc:
      if (!is_root(tag)) return Outcome::foreign;
      header_.read_root(tag);
      break;
    case initialized:
      at_ = {.zone_unknown = true};
      drop_open_stanzas();
      start_run(sink);
      just_started_ = true;
      header_.settle(at_, sink);
      header_.open_attributes(true);
      break;
    case attribute: return header_.read_attribute(tag, at_, sink);
    case af:
    case sys:
      if (!tag.integer("id")) return Outcome::foreign;
      start_stop(tag);
      if (element == af) stop_.fail_allocation();
      if (element == sys) stop_.request(tag.attribute("reason").value_or("explicit"));
      break;
    case con: return read_concurrent(tag, sink);
    case gc: return start_collection(tag, sink);
    case time:
      if (tag.attribute("exclusiveaccessms")) stop_.reach = tag.milliseconds("exclusiveaccessms");
      if (tag.attribute("totalms")) total_ = tag.milliseconds("totalms");
      break;
    case nursery: return read_space(nursery_, tag, sink);
    case tenured: return read_space(tenured_, tag, sink);
    case timesms:
      for (const std::string_view part : {"mark", "sweep", "compact"}) {
        emit_part(part, tag.milliseconds(part), at_, sink);
      }
      break;
    case class_unloading: return emit_part("classunload", tag.milliseconds("timetakenms"), at_, sink);
    case refs_cleared: return read_cleared_references(tag, at_, sink);
    case percolate: stop_.percolate(tag.text("reason")); break;
    case failed:
    case warning:
    case event: return read_trouble(element, tag, sink);
    default: return read_metronome(element, tag, sink);
  }
  return Outcome::parsed;
}

Outcome J9Parser::close(J9Element element, EventSink& sink) {
  if (element == initialized) header_.open_attributes(false);
  if (element == gc) {
    total_.reset();  // That was the time of the collection, not of the stop.
    note_spaces(Side::after);
    collection_.close(sink);
    metronome_.end_synchronous(header_.heap_max(), at_, sink);
    return Outcome::parsed;
  }
  // Reports of concurrent work are `con` elements too, and have no total time.
  const bool ends_stop = element == af || element == sys || (element == con && total_);
  if (!ends_stop) return Outcome::ignored;
  const auto total = std::exchange(total_, {});
  if (!total) return std::exchange(stop_, {}).announced ? Outcome::unrecognised : Outcome::ignored;
  if (element == af) stop_.fail_allocation();
  if (element == sys && !stop_.requested) stop_.request("explicit");
  just_started_ |= !ids_.known();
  header_.settle(at_, sink);
  concurrent_.end_with(stop_, at_, sink);
  stop_.finish({.at = at_, .duration = *total, .stamped_at_start = true}, *total, sink);
  return Outcome::parsed;
}

void J9Parser::start_run(EventSink& sink) {
  ids_ = {};
  concurrent_ = {};
  header_.start_run({.time = at_.time, .zone_unknown = true}, sink);
}

void J9Parser::drop_open_stanzas() {
  header_.open_attributes(false);
  stop_ = {};
  total_.reset();
  nursery_ = tenured_ = {};
  collection_ = {};
  concurrent_ = {};
  quanta_.reset();
  metronome_ = {};
}

void J9Parser::start_stop(Tag& tag) {
  at_ = {.time = time_of(tag), .zone_unknown = true};
  stop_ = {.announced = true, .began = at_.time};
  total_.reset();
  nursery_ = tenured_ = {};
  header_.open_attributes(false);
}

Outcome J9Parser::read_concurrent(Tag& tag, EventSink& sink) {
  const std::string_view what = tag.text("event");
  if (what == "collection") {
    start_stop(tag);
    stop_.finishes_cycle = true;
  } else if (what == "kickoff") {
    just_started_ |= !ids_.known();
    concurrent_.kick_off({.time = time_of(tag), .zone_unknown = true}, sink);
  } else if (what == "aborted") {
    concurrent_.abort(stop_, at_, sink);
  } else if (what == "halted") {
    stop_.overtakes_cycle = true;
  } else {
    return Outcome::ignored;
  }
  return Outcome::parsed;
}

Outcome J9Parser::start_collection(Tag& tag, EventSink& sink) {
  const std::string_view type = tag.text("type");
  if (type == "heartbeat" || type == "synchgc" || type.starts_with("trigger ")) {
    at_ = {.time = time_of(tag), .zone_unknown = true};
    header_.settle(at_, sink);
    header_.infer(Collector::j9_metronome, at_, sink);
    if (type == "trigger end") metronome_.end_cycle(header_.heap_max(), at_, sink);
    return Outcome::parsed;
  }
  const auto id = tag.integer("totalid");
  if (!id) return Outcome::foreign;
  const bool young = type == "scavenger";
  if (!young && type != "global") return Outcome::unrecognised;

  // Java 5 has no header but the root, so the first collection is the first sign of a run.
  if (!std::exchange(just_started_, false) && (id == 1 || ids_.falls_to(*id))) start_run(sink);
  if (!ids_.advance(*id, sink)) concurrent_ = {};
  at_.gc_id = id;
  header_.settle(at_, sink);
  header_.infer(young || nursery_.total ? Collector::j9_gencon : Collector::j9, at_, sink);
  stop_.young |= young;
  if (!young) stop_.collect_globally();
  collection_.open(at_, young ? Scope::young : Scope::whole);
  note_spaces(Side::before);
  nursery_ = tenured_ = {};
  return Outcome::parsed;
}

Outcome J9Parser::read_space(Space& space, Tag& tag, EventSink& sink) {
  if (tag.attribute("objectcount")) {
    collection_.add_promoted(tag.integer("bytes").value_or(0));
    return Outcome::parsed;
  }
  space = {tag.integer("freebytes"), tag.integer("totalbytes")};
  if (const auto age = tag.integer("tenureage")) sink.on(Tenuring{.at = at_, .threshold = *age});
  return space.free && space.total ? Outcome::parsed : Outcome::unrecognised;
}

void J9Parser::note_spaces(Side side) {
  const auto old = openj9::usage_of(side, tenured_.free, tenured_.total);
  const auto young = openj9::usage_of(side, nursery_.free, nursery_.total);
  if (!old || !collection_.is_open() || (!young && header_.collector() == Collector::j9_gencon)) return;
  const auto whole = young ? openj9::usage_of(side, saturating_add(*tenured_.free, *nursery_.free),
                                              saturating_add(*tenured_.total, *nursery_.total))
                           : old;
  if (young) collection_.note(Area::young, *young);
  collection_.note(Area::old, *old);
  collection_.note(Area::heap, *whole);
  stop_.note_heap(*whole);
}

Outcome J9Parser::read_trouble(J9Element element, Tag& tag, EventSink& sink) {
  const std::string_view text = tag.text(element == failed ? "type" : "details");
  const bool aborted = text.starts_with("aborted collection");
  if (aborted) collection_.abort();
  if (aborted || text == "tenured") {
    if (collection_.fail()) stop_.fail(FailureType::promotion, at_, sink);
  } else if (text == openj9::kExcessiveGc) {
    stop_.fail(FailureType::overhead_limit, at_, sink);
  } else if (text == "out of memory") {
    sink.on(Failure{.at = at_, .type = FailureType::out_of_memory});
  } else {
    return Outcome::ignored;
  }
  return Outcome::parsed;
}

Outcome J9Parser::read_metronome(J9Element element, Tag& tag, EventSink& sink) {
  switch (element) {
    case summary: quanta_ = tag.integer("quantumcount"); break;
    case quantum: return metronome_.read_quanta(std::exchange(quanta_, {}), times_in(tag), at_, sink);
    case exclusiveaccess: return metronome_.read_access(times_in(tag), at_, sink);
    case details: metronome_.explain_synchronous(tag.text("reason"), std::nullopt); break;
    case duration: metronome_.begin_synchronous(tag.milliseconds("timems")); break;
    default:
      metronome_.note_free(tag.integer("minfree"), tag.integer("maxfree"));
      metronome_.note_synchronous_free(tag.integer("freebytesbefore"), tag.integer("freebytesafter"));
  }
  return Outcome::parsed;
}

}  // namespace gctail::ibm
