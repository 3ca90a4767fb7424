#include "mend/survey.hpp"

namespace abiparity::mend {
namespace {

using audit::RegionUse;
using audit::Sighting;
using symbolic::Trace;
using symbolic::Where;

/// One run, with the terms that it is made of.
struct PlainRun {
  symbolic::World world{/*is_big_endian=*/false};
  Trace trace;
  audit::RegionUses uses;

  PlainRun(audit::Linker& linker, const Entry& entry, llvm::StringRef caller,
           std::uint32_t number) {
    audit::Route route =
        entry.stream ? audit::route(linker, audit::Stream{entry.stream, entry.table}, caller)
                     : audit::route(linker, entry.table, caller, number);
    symbolic::Request& request = route.request;
    if (caller.empty() && !route.missing_core.empty()) request.handlers = {entry.table.native};
    if (request.handlers.empty()) return;
    symbolic::Terms& terms = world.terms;
    const auto input = [&](const char* name, std::uint8_t taints) {
      const symbolic::Term source = terms.source(symbolic::Origin::Program, name, nullptr, taints);
      return terms.resize(terms.read(source, 0, 4), 64);
    };
    for (const audit::Role role : route.roles) {
      const symbolic::Term values[] = {nullptr, terms.constant(route.command, 32),
                                       input("argument", symbolic::FromArgument),
                                       input("count", 0)};
      request.arguments.push_back(values[static_cast<int>(role)]);
    }
    if (!entry.stream) request.commands = {number, route.command};
    const llvm::StringSet<> none;
    request.followed = entry.list ? &entry.list->dispatch.functions : &none;
    for (const auto appetite : {symbolic::Appetite::Records, symbolic::Appetite::Least}) {
      request.effort = {.appetite = appetite, .loop_steps = 2000};
      trace = symbolic::run(world, linker, request);
      if (!trace.is_exhausted) break;
    }
    uses = audit::region_uses(world, trace);
  }
};

/// The line of the driver's that leads into a model or one of the kernel's inline functions.
Where in_source(Where where, const Trace& trace) {
  while (where.frame != 0 &&
         (where.file->is_built_in || trace.frames[where.frame].function->is_library) &&
         trace.frames[where.frame].caller.file)
    where = trace.frames[where.frame].caller;
  return where;
}

bool may_be_shared(const Where& where, const Trace& trace, const Entry& entry) {
  for (std::uint32_t frame = where.frame; frame != 0; frame = trace.frames[frame].caller.frame) {
    const code::SymbolRef function = trace.frames[frame].function;
    if (function.name() == entry.table.native.name()) break;
    const auto uses = llvm::count_if(function.file->nodes, [&](const code::Node& it) {
      return it.op == code::Op::Function && &function.file->symbols[it.detail] == function.entry;
    });
    if (function->is_external || uses > 1) return true;
  }
  return false;
}

/// The type of which a copy moves one, or an array.
code::TypeRef copied_type(const RegionUse& use, const RegionUse::Touch& touch) {
  const symbolic::Term size = touch.move->size;
  code::TypeRef best;
  std::tuple<bool, bool, bool, std::uint32_t> best_rank;
  for (const Sighting& it : use.sightings) {
    if (it.offset != touch.offset || !it.view->type || it.copied != size) continue;
    const code::TypeRef type = element_of(it.view->type);
    // A union of the kernel's own is only room for whichever arm is used.
    if (type->size == 0 || (type->kind == code::Type::Kind::Union && !type->is_public) ||
        (size->is_constant() && size->value != it.view->type->size &&
         (!type->is_record() || size->value % type->size != 0)))
      continue;
    const std::tuple rank(type->is_record(), size->is(it.view->type->size), type->is_public,
                          type->size);
    if (!best || rank > best_rank) std::tie(best, best_rank) = std::tie(type, rank);
  }
  return best;
}

bool is_whole_sizeof(const Tokens& tokens, TokenRange range) {
  return tokens[range.begin].text == "sizeof" &&
         (tokens[range.begin + 1].text != "(" ? range.end <= range.begin + 3
                                              : tokens.closing(range.begin + 1) + 1 == range.end);
}

/// Of a call of a copy function.
TokenRange user_address(const SourceText& source, const Site& site) {
  const std::vector<TokenRange> arguments =
      source.arguments_at(source.tokens.index_at(site.at.offset) + 1);
  const bool is_first =
      site.kind == Site::Kind::Duplicate || (site.kind == Site::Kind::Copy && site.is_outward);
  return arguments[is_first ? 0 : 1];
}

bool is_plain_copy(llvm::StringRef name) {
  return name.ltrim('_') == "copy_from_user" || name.ltrim('_') == "copy_to_user";
}

/// In the file's one definition of a macro, the one call that copies a whole object.
std::optional<std::size_t> copy_in_macro(const SourceText& source, std::string_view name) {
  const Tokens& tokens = source.tokens;
  std::vector<std::size_t> copies;
  for (const Directive& it : tokens.directives()) {
    if (it.name != "define" || tokens[it.begin + 2].text != name) continue;
    for (std::size_t at = it.begin + 3; at < it.end; ++at) {
      if (is_plain_copy(tokens[at].text)) copies.push_back(at);
    }
  }
  if (copies.size() != 1) return std::nullopt;
  const std::vector<TokenRange> arguments = source.arguments_at(copies.front() + 1);
  if (arguments.size() != 3 || !is_whole_sizeof(tokens, arguments.back())) return std::nullopt;
  return copies.front();
}

Location location_of(const SourceText& source, std::size_t index) {
  const std::size_t offset = source.tokens[index].offset;
  return {source.file, static_cast<std::uint32_t>(source.tokens.line_number(offset)), 1,
          static_cast<std::uint32_t>(offset)};
}

}  // namespace

std::vector<std::string> parameter_names(const SourceText& source, std::size_t name) {
  std::vector<std::string> names;
  for (const TokenRange parameter : source.arguments_at(name + 1))
    names.emplace_back(source.tokens[parameter.end - 1].text);
  return names;
}

std::vector<audit::Program> Surveyor::programs() const {
  std::vector<audit::Program> all;
  for (const bool has_wide_time : {false, true}) {
    for (const AbiPair pair : pairs_) all.push_back({pair, has_wide_time});
  }
  return all;
}

std::optional<PassedType> Surveyor::differing(code::TypeRef type) {
  if (!type->is_wide || (type->is_record() && !type->record_name)) return std::nullopt;
  PassedType passed{programs_.as_in_kernel(type)};
  bool differs = false;
  for (const audit::Program program : programs()) {
    const std::optional<audit::Shape> shape = programs_.shape_of(type, program);
    if (!shape) return std::nullopt;
    differs |= !audit::is_laid_out_alike(shape->user, shape->kernel);
    passed.layouts.push_back({program, shape->user});
  }
  return differs ? std::optional(std::move(passed)) : std::nullopt;
}

std::optional<PassedType> Surveyor::declared(const audit::Ioctl& ioctl) {
  PassedType passed;
  for (const audit::Program program : programs()) {
    const std::optional<audit::Shape> shape = audit::user_call(programs_, ioctl, program).declared;
    if (!shape || shape->kernel.type.is_array()) return std::nullopt;
    passed.native = shape->kernel;
    passed.layouts.push_back({program, shape->user});
  }
  if (!passed.native.type.is_aggregate()) return passed;
  const code::File& file = ioctl.constant ? *ioctl.constant.file : *ioctl.where.file;
  for (const code::Type& type : file.types) {
    if (type.count && passed.native.type.record &&
        file.strings[type.record_name] == passed.native.type.record->name)
      return differing({&file, &type});
  }
  return std::nullopt;
}

std::vector<BrokenCall::Number> Surveyor::numbers(const audit::Ioctl& ioctl) {
  std::vector<BrokenCall::Number> numbers;
  for (const audit::Program program : programs()) {
    const std::uint32_t value = audit::user_call(programs_, ioctl, program).number;
    numbers.push_back({program, value, value == ioctl.number ? std::nullopt : declared(ioctl)});
  }
  return numbers;
}

std::optional<Site> Surveyor::site_at(const Where& where, const Trace& trace, const Entry& entry,
                                      bool is_one) {
  Site site{.at = locator_.quoted(*where.file, where.place), .unit = where.file};
  if (site.at.source->content.empty() || !may_edit_(site.at.path())) return std::nullopt;
  const SourceText& source = texts_.of(site.at);
  const std::size_t index = source.tokens.index_at(site.at.offset);
  const llvm::StringRef name = llvm::StringRef(source.tokens[index].text).ltrim('_');
  const std::vector<TokenRange> arguments = source.arguments_at(index + 1);
  if ((name == "get_user" || name == "put_user") && arguments.size() == 2) {
    site.kind = Site::Kind::Scalar;
    return site;
  }
  if (name == "copy_struct_from_user" && arguments.size() == 4 &&
      is_whole_sizeof(source.tokens, arguments[1])) {
    site.kind = Site::Kind::Relay;
    site.relay = {"int",
                  {"void *to", "size_t size", "const void __user *from", "size_t given"},
                  {"to", "size", "from", "given"},
                  /*memory=*/0,
                  /*size=*/1};
    if (is_one) site.relay.size_in_number = 3;
    return site;
  }
  if (const llvm::StringRef bare = name.ltrim('v');
      arguments.size() == (bare == "memdup_user" ? 2 : 3) &&
      (bare == "memdup_user" || bare == "memdup_array_user")) {
    site.kind = Site::Kind::Duplicate;
    return site;
  }
  if (!is_plain_copy(name) || arguments.size() != 3) {
    const auto copy = is_one ? copy_in_macro(source, source.tokens[index].text) : std::nullopt;
    if (!copy) return std::nullopt;
    site.kind = Site::Kind::Macro;
    site.token = *copy;
    return site;
  }
  site.is_single = is_one && is_whole_sizeof(source.tokens, arguments.back());
  site.is_single_by_test = is_one && entry.stream && !site.is_single;
  if (!is_one || entry.stream) return site;
  const code::SymbolRef function = trace.frames[where.frame].function;
  if (function && function.name() == entry.table.native.name()) {
    const std::vector<std::string> names = parameter_names(
        source, source.tokens.index_at(locator_.quoted(*function.file, function->place).offset));
    if (names.size() >= 2) site.command = names[names.size() - 2];
    site.is_sized_by_command =
        names.size() >= 2 && !source.tokens.contains(arguments.back(), "sizeof");
  }
  return site;
}

void Surveyor::move_to_caller(Site& site, const Where& where, const Trace& trace) {
  const auto& [function, caller] = trace.frames[where.frame];
  if (!function || !caller.file || caller.file->is_built_in) return;
  const SourceText& source = texts_.of(site.at);
  const Tokens& tokens = source.tokens;
  const std::size_t name = tokens.index_at(locator_.quoted(*function.file, function->place).offset);
  const std::vector<std::string> given =
      source.texts_of(source.arguments_at(tokens.index_at(site.at.offset) + 1));
  Site::Relay relay{.parameters = source.texts_of(source.arguments_at(name + 1)),
                    .names = parameter_names(source, name)};
  relay.memory = llvm::find(relay.names, given[site.is_outward]) - relay.names.begin();
  relay.size = llvm::find(relay.names, given.back()) - relay.names.begin();
  std::size_t first = source.declaration_at(name).begin;
  while (tokens[first].text == "static" || tokens[first].text.ends_with("inline")) ++first;
  relay.result = tokens.text_of({first, name});

  const Location call = locator_.quoted(*caller.file, caller.place);
  if (std::max(relay.memory, relay.size) == relay.names.size() || relay.result == "void" ||
      call.source->content.empty() || !may_edit_(call.path()))
    return;
  const SourceText& outer = texts_.of(call);
  const std::size_t at = outer.tokens.index_at(call.offset);
  const std::vector<TokenRange> arguments = outer.arguments_at(at + 1);
  if (outer.tokens[at].text != function.name() || arguments.size() != relay.names.size() ||
      !is_whole_sizeof(outer.tokens, arguments[relay.size]))
    return;
  site.kind = Site::Kind::Relay;
  site.relay = std::move(relay);
  site.at = call;
  site.unit = caller.file;
}

bool Surveyor::take_as_member(Site& site, const RegionUse& use, std::int64_t offset) {
  const SourceText& source = texts_.of(site.at);
  const Tokens& tokens = source.tokens;
  if (site.kind != Site::Kind::Copy && site.kind != Site::Kind::Scalar) return false;
  const TokenRange address = user_address(source, site);
  const std::size_t pointer = address.begin + (tokens[address.begin].text == "&");
  if (!tokens[pointer].is_word() || tokens[pointer + 1].text != "->") return false;
  for (const Sighting& it : use.sightings) {
    const code::TypeRef record = it.view->type;
    if (!record || offset < it.offset || offset > it.offset + record->size) continue;
    for (const code::Field& field : record.file->fields_of(*record)) {
      const code::TypeRef type = record.type(field.type);
      // Without an ampersand, only an array gives an address in the record.
      if (record.string(field.name) != tokens[pointer + 2].text ||
          type->kind == code::Type::Kind::Pointer ||
          (pointer == address.begin && type->kind != code::Type::Kind::Array))
        continue;
      std::optional<PassedType> passed = differing(record);
      if (!passed) return false;
      site.kind = Site::Kind::Member;
      site.type = std::move(*passed);
      site.token = pointer;
      return true;
    }
  }
  return false;
}

void Surveyor::add_skipped_record(const Site& copy, bool is_converted, Survey& survey) {
  if (copy.kind == Site::Kind::Relay || copy.kind == Site::Kind::Macro) return;
  const SourceText& source = texts_.of(copy.at);
  const TokenRange address = user_address(source, copy);
  const std::size_t at = source.find(address, "sizeof");
  if (at == address.end || source.tokens[at + 1].text != "(") return;
  const std::string size(source.tokens.text_of({at, source.tokens.closing(at + 1) + 1}));
  const auto header = llvm::find_if(survey.sites, [&](const Site& it) {
    if (it.kind != Site::Kind::Copy || !it.is_single) return false;
    const SourceText& own = texts_.of(it.at);
    return size == "sizeof(" + it.type.name() + ")" ||
           size ==
               own.tokens.text_of(own.arguments_at(own.tokens.index_at(it.at.offset) + 1).back());
  });
  if (header == survey.sites.end()) return;
  if (is_converted) {
    survey.sites.back().skipped = {header->type, size};
  } else {
    survey.sites.push_back({.kind = Site::Kind::Size,
                            .at = location_of(source, at),
                            .type = header->type,
                            .unit = copy.unit});
  }
}

void Surveyor::add_size_checks(const Trace& trace, const Entry& entry, Survey& survey) {
  const std::vector<Site> copies = survey.sites;
  const auto add = [&](const SourceText& source, std::size_t index, Site site) {
    if (source.tokens[index].text != "sizeof" || source.tokens[index + 1].text != "(") return;
    const Location place = location_of(source, index);
    if (llvm::any_of(survey.sites, [&](const Site& it) {
          return it.at.path() == place.path() && it.at.offset == place.offset;
        }))
      return;
    site.kind = Site::Kind::Size;
    site.at = place;
    survey.sites.push_back(std::move(site));
  };
  for (const symbolic::Comparison& it : trace.comparisons) {
    const code::TypeRef measured = it.constant && !it.constant->is_ioctl
                                       ? it.constant.type(it.constant->measured)
                                       : code::TypeRef{};
    if (!measured || !it.number->is(measured->size) || it.where.file->is_built_in) continue;
    const auto copy = llvm::find_if(copies, [&](const Site& site) {
      return site.type.name() == measured.string(measured->spelling);
    });
    const Location at = locator_.quoted(*it.where.file, it.where.place);
    if (copy == copies.end() || at.source->content.empty() || !may_edit_(at.path())) continue;
    const SourceText& source = texts_.of(at);
    const std::size_t first = source.tokens.index_at(at.offset);
    add(source, source.find({first, source.tokens.index_at(source.line_after(first))}, "sizeof"),
        {.type = copy->type, .unit = it.where.file});
  }
  // read() and write() count the program's bytes. What a call is given, but for min(), is taken to
  // count the kernel's.
  for (const Site& copy : entry.stream ? copies : std::vector<Site>()) {
    if (copy.kind != Site::Kind::Copy && copy.kind != Site::Kind::Duplicate) continue;
    const SourceText& source = texts_.of(copy.at);
    const Tokens& tokens = source.tokens;
    const std::size_t call = tokens.index_at(copy.at.offset);
    const std::string sizes[] = {std::string(tokens.text_of(source.arguments_at(call + 1).back())),
                                 "sizeof(" + copy.type.name() + ")"};
    const TokenRange function = source.declaration_at(call);
    for (std::size_t index = function.begin; index < function.end; ++index) {
      if (tokens[index].text != "[" && (!tokens[index].is_word() || tokens[index + 1].text != "("))
        continue;
      const std::size_t end = tokens.closing(index + tokens[index].is_word());
      const bool is_result = llvm::is_contained({"return", ":"}, tokens[index - 1].text) &&
                             tokens[end + 1].text == ";";
      if (llvm::is_contained(sizes, tokens.text_of({index, end + 1})) &&
          (copy.is_single || is_result))
        add(source, index, {.type = copy.type, .unit = copy.unit});
      if (!llvm::is_contained(
              {"if", "while", "for", "return", "min", "min_t", "unlikely", "likely"},
              tokens[index].text))
        index = end;
    }
  }
}

Survey Surveyor::survey(const Entry& entry, const audit::Ioctl& ioctl) {
  const PlainRun run(linker_, entry, "", ioctl.number);
  Survey survey;
  for (const RegionUse& use : llvm::make_second_range(run.uses)) {
    for (const RegionUse::Touch& touch : use.touches) {
      const code::TypeRef type = copied_type(use, touch);
      std::optional<PassedType> passed = type ? differing(type) : std::nullopt;
      const Where where = in_source(touch.move->where, run.trace);
      const bool is_one = type && touch.move->size->is(type->size);
      std::optional<Site> site =
          where.file->is_built_in ? std::nullopt : site_at(where, run.trace, entry, is_one);
      if (!site) {
        if (passed)
          survey.out_of_reach.emplace_back(std::move(*passed),
                                           locator_.brief(*where.file, where.place));
        continue;
      }
      site->is_outward = touch.is_write;
      site->may_be_shared = may_be_shared(where, run.trace, entry);
      if ((!passed || site->kind == Site::Kind::Scalar) &&
          take_as_member(*site, use, touch.offset)) {
        survey.sites.push_back(std::move(*site));
        continue;
      }
      // Longs of which the code works out the length are a bitmap.
      if (passed && !type->is_record() && !type->is_signed && !touch.move->size->is_constant() &&
          !llvm::StringRef(site->at.source_line()).contains("sizeof"))
        passed.reset();
      if (passed) {
        Site& added = survey.sites.emplace_back(*site);
        added.type = std::move(*passed);
        if (added.kind == Site::Kind::Copy && is_one && !added.is_single &&
            !added.is_sized_by_command && type->is_record())
          move_to_caller(added, where, run.trace);
      }
      add_skipped_record(*site, passed.has_value(), survey);
    }
  }
  add_size_checks(run.trace, entry, survey);
  return survey;
}

Footprint Surveyor::footprint(audit::Linker& linker, audit::Locator& locator, const Entry& entry,
                              llvm::StringRef caller, std::uint32_t number) {
  const PlainRun run(linker, entry, caller, number);
  Footprint result{.is_partial = run.trace.is_exhausted};
  const auto add_line = [&](const Where& where) {
    const Where own = in_source(where, run.trace);
    // A site may lie in the caller of the function that copies.
    for (const Where& it : {own, run.trace.frames[own.frame].caller}) {
      if (it.file) result.lines.emplace(locator.brief(*it.file, it.place).path(), it.place.line);
    }
  };
  const auto add_worker = [&](code::SymbolRef function) {
    if (function && !function->meets_user && !function->is_library && !function.file->is_built_in)
      result.workers.insert(function.name());
  };
  for (const symbolic::Frame& frame : llvm::drop_begin(run.trace.frames)) {
    result.functions.insert(frame.function.name());
    if (frame.caller.frame != 0) add_worker(frame.function);
  }
  for (const symbolic::Event& event : run.trace.events) add_worker(event.function);
  for (const symbolic::Comparison& it : run.trace.comparisons) add_line(it.where);
  for (const RegionUse& use : llvm::make_second_range(run.uses)) {
    for (const Sighting& it : use.sightings) {
      if (it.view->type) result.records.insert(it.view->type.string(it.view->type->record_name));
    }
    for (const RegionUse::Touch& touch : use.touches) {
      add_line(touch.move->where);
      result.copies.emplace(touch.is_write, touch.offset, touch.move->size->low,
                            touch.move->size->high);
    }
  }
  return result;
}

}  // namespace abiparity::mend
