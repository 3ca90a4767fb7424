#include "kernel_audit/verdict/converters.hpp"

#include "input/system_headers.hpp"
#include "kernel_audit/ir/tree_walk.hpp"

namespace abiparity::audit {
namespace {

/// What a parameter is given. messages.c has the same list.
enum class Given : std::uint8_t { State, Zero, Message, Flags, Header, Table, Request };
constexpr std::size_t max_parameters = 8;
constexpr std::int64_t max_payload = 1024;

struct Converter {
  code::SymbolRef function;
  /// The function of messages.c that calls it.
  const char* driver = nullptr;
  bool is_translator = false;
};

Converter converter_of(const ConverterQuestion& question) {
  const Carried& record = question.record;
  const code::SymbolRef user = record.uses.front().function;
  const std::string root = question.build.source_folder() + "/";
  for (const Carrier& it : carriers()) {
    if (it.translates.empty() || it.is_outward != record.is_outward ||
        (user.file->path != root + it.translates && user.file->path != root + it.in) ||
        !record.is_followed || !question.build.builds(root + it.in))
      continue;
    return {question.linker.function_in(it.in, it.names.front()),
            it.is_outward ? "through_translator_out" : "through_translator_in", true};
  }
  if (!user->is_function || record.kind == CallKind::SystemCall) return {};
  if (record.is_outward) return {user, "on_send"};
  if (record.kind == CallKind::ControlMessage) return {user, "on_control_message"};
  return {user, record.is_followed ? "on_netlink_message" : "on_attribute"};
}

Given given_for(const Converter& converter, const Carried& record, const code::Slot& parameter) {
  const code::File& file = *converter.function.file;
  const code::TypeRef pointee = pointee_of(file, parameter.type);
  const llvm::StringRef name = record_name_of(pointee);
  if (converter.is_translator) {
    if (name == "struct nlmsghdr") return Given::Header;
    return name == "struct sk_buff" ? Given::State : Given::Zero;
  }
  if (record.kind == CallKind::ControlMessage) {
    if (name == "struct msghdr") return Given::Message;
    if (!pointee && file.strings[parameter.name] == "flags") return Given::Flags;
    return name == "struct cmsghdr" && !record.is_outward ? Given::Header : Given::State;
  }
  if (record.is_outward) return Given::State;
  if (name == (record.is_followed ? "struct nlmsghdr" : "struct nlattr")) return Given::Header;
  if (name == "struct genl_info") return Given::Request;
  const bool is_table = pointee && pointee->kind == code::Type::Kind::Pointer &&
                        record_name_of(pointee.type(pointee->element)) == "struct nlattr";
  return is_table ? Given::Table : Given::State;
}

/// What leads through a message, or asks who calls, and the tables that those look into.
Dispatch converters_parts(const Converter& converter) {
  const code::File& file = *converter.function.file;
  Dispatch parts;
  for (const code::Symbol& entry : file.symbols) {
    const code::SymbolRef symbol{&file, &entry};
    const llvm::StringRef name = symbol.name();
    const bool is_helper = name.contains("cmsg") || name.contains("nla") || name.contains("nlmsg");
    if (!entry.is_function
            ? converter.is_translator
            : entry.body &&
                  (entry.is_library ? is_helper : converter.is_translator || asks_width(symbol)))
      parts.functions.insert(name);
  }
  return parts;
}

/// A fault that a converter makes, as against a layout that a flag of unknown origin has chosen.
bool is_converters_fault(const CallFacts& facts) {
  return facts.cause >= CallCause::WrongTwin && facts.cause <= CallCause::ChangedMember &&
         !facts.member.empty();
}

}  // namespace

Proof prove_converter(const ConverterQuestion& question) {
  const auto& [build, linker, programs, locator, record, program, shows_runs] = question;
  Proof unproven = proof_of(CallCause::UnprovenConverter, symbolic::Trace());
  const Converter converter = converter_of(question);
  const std::optional<Shape> shape = programs.shape_of(record.type, program);
  const code::File& home = *record.uses.front().function.file;
  const auto number = llvm::find_if(home.constants, [&](const code::NamedConstant& it) {
    return home.strings[it.name] == question.record.name;
  });
  if (!converter.function || converter.function->parameter_count > max_parameters || !shape ||
      shape->kernel_size() > max_payload || number == home.constants.end())
    return unproven;
  Expected<const code::File&> drivers = linker.file(resource_folder.str() + "/kernel/messages.c");
  if (!drivers) {
    consumeError(drivers.takeError());
    return unproven;
  }

  std::uint32_t roles = 0;
  for (const code::Slot& parameter : llvm::reverse(parameters_of(converter.function)))
    roles = roles << 4 | static_cast<std::uint32_t>(given_for(converter, record, parameter));
  Route native{.request = {.handlers = {function_named(*drivers, converter.driver)},
                           .native = converter.function,
                           .home = &home,
                           .declines = is_another_handler,
                           .replaced = replacements_in(*drivers)},
               .roles = {Role::Argument},
               .registers = {{"roles"}, {"type"}, {"wide"}, {"narrow"}},
               .operands = {{0}, {1}, {2}, {2}}};
  const std::int64_t values[] = {roles, number->value, shape->kernel_size(), shape->user_size()};
  for (const auto& [place, value] : llvm::zip(native.registers, values))
    native.pins.push_back({{place}, static_cast<std::uint64_t>(value)});
  Dispatch parts = converters_parts(converter);
  for (const code::SymbolRef function : own_functions(*drivers))
    parts.functions.insert(function.name());
  const auto prove_for = [&](const std::string& caller) {
    CompatCall call{native, question.program, shape, false, question.shows_runs};
    call.route.request.caller = caller;
    call.route.operands.back().index = 3;
    return Prover(question.linker, question.programs, question.locator, native, &parts,
                  question.program.pair.kernel->big_endian)
        .prove(call);
  };
  const auto passes = [](const Proof& it) {
    return !it.is_retired && verdict_of(it.diagnosis.facts.cause) <= CallVerdict::Translated;
  };
  Proof proof = prove_for(program.pair.user->name);
  if (is_converters_fault(proof.diagnosis.facts)) return proof;
  // If the record also passes where the kernel is not told who calls, the run never came to it.
  if (passes(proof) && !passes(prove_for(""))) {
    proof.diagnosis.facts.cause = CallCause::Converted;
    return proof;
  }
  unproven.diagnosis.facts.runs = std::move(proof.diagnosis.facts.runs);
  return unproven;
}

}  // namespace abiparity::audit
