#include "kernel_audit/verdict/printed_runs.hpp"

namespace abiparity::audit {
namespace {

using symbolic::Kind;
using symbolic::Term;

/// Deeper parts of a term are left out, and so are later lines of a list.
constexpr int max_depth = 5;
constexpr std::size_t max_lines = 200;

constexpr const char* operators[] = {"&&", "+",   "-", "*", "/", "/s", "%", "%s", "<<",
                                     ">>", ">>s", "&", "|", "^", "==", "<", "<s"};
constexpr const char* origins[] = {"input", "beyond", "command", "state", "unfollowed", "computed"};
constexpr const char* object_kinds[] = {"local",  "heap",  "function", "constant",
                                        "global", "state", "program"};
constexpr const char* difference_kinds[] = {
    "error",      "result",   "output",           "handle",
    "state",      "argument", "memory of a call", "missing call",
    "extra call", "overrun",  "address",          "only the 32-bit call succeeds"};
static_assert(std::size(difference_kinds) == static_cast<int>(Difference::Kind::Acceptance) + 1);

class Printer {
 public:
  Printer(symbolic::World& world, Locator& locator, const Layout& layout, symbolic::Model* model)
      : world_(world), locator_(locator), layout_(layout), model_(model) {}

  std::string out;

  void print_layout() {
    for (const auto& [id, region] : layout_.regions) {
      out += text("{0}: {1} bytes for a 64-bit program, {2} for a 32-bit one\n", object(id),
                  region.native_size(), region.compat_size());
      for (const Cell& cell : llvm::ArrayRef(region.cells).take_front(max_lines)) {
        out += text("  {0}: {1}+{2}, {3}+{4}\n", cell.name, cell.native.offset, cell.native.size,
                    cell.compat.offset, cell.compat.size);
      }
    }
  }

  void print_run(const char* title, const symbolic::Trace& trace) {
    out += text("{0} {1}, {2} steps\n", title, model_ ? "replay" : "run", trace.steps);
    each(llvm::ArrayRef(trace.frames).drop_front(), [&](const symbolic::Frame& it) {
      if (!it.function.file->is_built_in && !it.function->is_library)
        line(it.caller, "enters " + it.function.name());
    });
    each(trace.replayed, [&](const symbolic::Step& it) {
      if (it.term->is_constant() || (it.kind == symbolic::Step::Kind::Store && !it.target)) return;
      line(it.where, it.target ? text("stores {0}+{1} {2} = {3}", object(it.target->object),
                                      it.target->offset, it.name, value(it.term))
                               : "tests " + value(it.term));
    });
    each(trace.moves, [&](const symbolic::Move& it) {
      const auto end = [&](const auto& at) {
        return at ? text("{0}+{1}", object(at->object), at->offset) : "a value";
      };
      line(it.where,
           text("moves {0} bytes from {1} to {2}", value(it.size), end(it.from), end(it.to)));
    });
    each(trace.events, [&](const symbolic::Event& it) {
      std::string arguments;
      for (const Term argument : it.arguments)
        arguments += (arguments.empty() ? "" : ", ") + value(argument);
      line(it.where, text("does not follow {0}({1}), call {2}", it.name, arguments, it.number + 1));
    });
    each(trace.gaps,
         [&](const symbolic::Gap& it) { line(it.where, "loses sight of the call in " + it.name); });
    out += "  returns " + value(trace.result) + "\n";
  }

  void print_differences(llvm::ArrayRef<Difference> differences) {
    each(differences, [&](const Difference& it) {
      if (model_ && !model_->holds(it.condition)) return;
      out += text("{0}: {1}", model_ ? "differs" : "may differ",
                  difference_kinds[static_cast<int>(it.kind)]);
      if (it.event) out += " " + it.event->name;
      if (it.object)
        out += text(" {0}+{1}", object(*it.object),
                    it.cell ? it.cell->native.offset + it.offset : it.offset);
      if (it.native)
        out += text("\n  64-bit: {0}\n  32-bit: {1}", value(it.native), value(it.compat));
      out += "\n";
    });
  }

 private:
  template <typename Items, typename Print>
  void each(const Items& items, Print print) {
    for (const auto& item : llvm::ArrayRef(items).take_front(max_lines)) print(item);
    if (items.size() > max_lines) out += text("  and {0} more\n", items.size() - max_lines);
  }

  void line(const symbolic::Where& where, const std::string& words) {
    const Location place = where.file ? locator_.brief(*where.file, where.place) : Location();
    out += where.file ? text("  {0}:{1}: {2}\n", place.file(), place.line, words)
                      : "  " + words + "\n";
  }

  std::string object(symbolic::ObjectId id) {
    const symbolic::Object& it = world_[id];
    if (!it.name.empty()) return it.name;
    return text(
        "{0}({1})", object_kinds[static_cast<int>(it.kind)],
        it.key ? spelled(it.key, max_depth - 2) : std::to_string(static_cast<std::uint32_t>(id)));
  }

  std::string value(Term term) {
    return spelled(term, 0) +
           (model_ && !term->is_constant() ? text(" [{0:x}]", model_->value_of(term)) : "");
  }

  std::string spelled(Term term, int depth) {
    if (term->is_constant()) return text("{0:x}", term->value);
    if (depth >= max_depth) return text("t{0}", term->id);
    const auto part = [&](Term operand) { return spelled(operand, depth + 1); };
    switch (term->kind) {
      case Kind::Address:
        return "&" + object(world_.object_at(term));
      case Kind::Undefined:
        return term->value ? "uninitialized" : "padding";
      case Kind::Read:
        if (const Cell* cell = cell_of(world_, layout_, term->a, term->offset()).second;
            cell && cell->is_number)
          return text("{0}[{1}+{2}]", cell->name, term->offset() - cell->native.offset,
                      term->width / 8);
        return text("{0}[{1}+{2}]", spelled(term->a, depth), term->offset(), term->width / 8);
      case Kind::Source:
        return text("{0}({1}{2})", origins[static_cast<int>(term->origin())],
                    world_.terms.name_of(term).take_front(40),
                    !term->a              ? ""
                    : term->a->is_array() ? text(" t{0}", term->a->id)
                                          : part(term->a));
      case Kind::Not:
        return "!" + spelled(term->a, depth);
      case Kind::Choice:
        if (model_) return spelled(model_->holds(term->a) ? term->b : term->c, depth);
        return text("({0} ? {1} : {2})", part(term->a), part(term->b), part(term->c));
      case Kind::Extract:
        return text("bits({0}, {1}+{2})", part(term->a), term->value,
                    static_cast<int>(term->width));
      case Kind::Concat:
        return term->a->is(0) ? text("(u{0}){1}", static_cast<int>(term->width), part(term->b))
                              : text("({0} : {1})", part(term->a), part(term->b));
      case Kind::SignExtend:
        return text("(s{0}){1}", static_cast<int>(term->width), part(term->a));
      default:
        if (term->is_array()) return text("t{0}", term->id);
        return text("({0} {1} {2})", part(term->a),
                    operators[static_cast<int>(term->kind) - static_cast<int>(Kind::And)],
                    part(term->b));
    }
  }

  symbolic::World& world_;
  Locator& locator_;
  const Layout& layout_;
  symbolic::Model* model_;
};

}  // namespace

std::string printed_runs(symbolic::World& world, Locator& locator, const Layout& layout,
                         const symbolic::Trace& native, const symbolic::Trace& compat,
                         llvm::ArrayRef<Difference> differences, symbolic::Model* model) {
  Printer printer(world, locator, layout, model);
  printer.print_layout();
  printer.print_run("64-bit", native);
  printer.print_run("32-bit", compat);
  printer.print_differences(differences);
  return std::move(printer.out);
}

}  // namespace abiparity::audit
