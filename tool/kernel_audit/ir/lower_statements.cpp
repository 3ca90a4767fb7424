#include "kernel_audit/ir/knowledge.hpp"
#include "kernel_audit/ir/lowering.hpp"
#include "kernel_audit/ir/tree_walk.hpp"

namespace abiparity::audit {
namespace {

using clang::QualType;
using code::Id;
using code::Op;
using llvm::dyn_cast;
using llvm::isa;

bool holds_label(const clang::Stmt* source) {
  return source && !isa<clang::Expr>(source) &&
         (isa<clang::LabelStmt, clang::SwitchCase>(source) ||
          llvm::any_of(source->children(), holds_label));
}

}  // namespace

Id Lowering::labelled(Id id, const Stmt& origin, Id target) {
  return add({.op = Op::Block}, origin, {add({.op = Op::Label, .detail = id}, origin), target});
}

Id Lowering::statement(const Stmt* source) {
  if (!source) return 0;
  if (const auto* expression = dyn_cast<Expr>(source)) return value(*expression);
  const Stmt& at = *source;
  if (const auto* branch = dyn_cast<clang::IfStmt>(source)) {
    return choice(at, *branch->getCond(), branch->getThen(), branch->getElse());
  }
  if (const auto* loop = dyn_cast<clang::ForStmt>(source)) {
    const Id start = statement(loop->getInit());
    return add({.op = Op::Block}, at,
               {start, repetition(at, loop->getCond(), *loop->getBody(), loop->getInc())});
  }
  if (const auto* loop = dyn_cast<clang::WhileStmt>(source)) {
    return repetition(at, loop->getCond(), *loop->getBody(), nullptr);
  }
  if (const auto* loop = dyn_cast<clang::DoStmt>(source)) {
    return repetition(at, loop->getCond(), *loop->getBody(), nullptr);
  }
  if (const auto* selection = dyn_cast<clang::SwitchStmt>(source)) return switch_on(*selection);
  if (const auto* entry = dyn_cast<clang::SwitchCase>(source)) {
    return labelled(label(entry), at, statement(entry->getSubStmt()));
  }
  if (const auto* target = dyn_cast<clang::LabelStmt>(source)) {
    return labelled(label(target->getDecl()), at, statement(target->getSubStmt()));
  }
  if (const auto* jump = dyn_cast<clang::GotoStmt>(source)) {
    return add({.op = Op::Goto, .detail = label(jump->getLabel())}, at);
  }
  if (isa<clang::BreakStmt, clang::ContinueStmt>(source)) {
    const Id target = isa<clang::BreakStmt>(source) ? break_ : continue_;
    jump_targets_.insert(target);
    return add({.op = Op::Goto, .detail = target}, at);
  }
  if (const auto* exit = dyn_cast<clang::ReturnStmt>(source)) {
    return add({.op = Op::Return}, at, {statement(exit->getRetValue())});
  }
  if (const auto* code = dyn_cast<clang::GCCAsmStmt>(source)) return assembly(*code);
  const Id first_slot = frame_.size();
  llvm::SmallVector<Id> parts;
  if (const auto* declarations = dyn_cast<clang::DeclStmt>(source)) {
    for (const clang::Decl* declaration : declarations->decls()) {
      const auto* variable = dyn_cast<clang::VarDecl>(declaration);
      if (!variable || !variable->hasLocalStorage()) continue;
      slot(*variable);
      if (!variable->hasInit()) continue;
      const Id target = add(
          {.op = Op::Local, .type = declared_.type(variable->getType()), .detail = slot(*variable)},
          at);
      parts.push_back(initialize(target, variable->getType(), *variable->getInit()));
    }
  } else {
    for (const Stmt* child : source->children()) parts.push_back(statement(child));
  }
  const Id own_slots = isa<clang::CompoundStmt>(source) ? frame_.size() - first_slot : 0;
  if (parts.size() == 1 && own_slots == 0) return parts.front();
  return add({.op = Op::Block, .detail = first_slot, .value = own_slots}, at, parts);
}

/// Assembly is a call of a function without a body, which is named by its text.
Id Lowering::assembly(const clang::GCCAsmStmt& source) {
  const std::string name = "asm " + source.generateAsmString(context_);
  const Id word = declared_.type(context_.UnsignedLongLongTy);
  const auto call = [&](const std::string& callee, bool is_pure, llvm::ArrayRef<Id> arguments) {
    const Id function = unnamed_symbol(callee, {.is_function = true, .is_pure = is_pure});
    llvm::SmallVector<Id> parts{add({.op = Op::Function, .detail = function}, source)};
    llvm::append_range(parts, arguments);
    return add({.op = Op::Call, .type = word}, source, parts);
  };
  llvm::SmallVector<Id> operands;
  bool is_fixed = true;
  for (unsigned i = 0; i < source.getNumInputs(); ++i) {
    const Expr& input = *source.getInputExpr(i);
    is_fixed &= source.getInputConstraint(i) == "i" || source.getInputConstraint(i) == "n";
    if (input.getType()->isScalarType()) operands.push_back(value(input));
  }
  for (unsigned i = 0; i < source.getNumOutputs(); ++i) {
    const Expr& output = *source.getOutputExpr(i);
    if (source.isOutputPlusConstraint(i) && output.getType()->isScalarType())
      operands.push_back(loaded(output));
  }
  // A barrier, or the trap of a warning.
  if (is_fixed && source.getNumOutputs() == 0 && !source.isAsmGoto()) return 0;

  const bool is_pure = source.isAsmGoto() || (!source.isVolatile() && source.getNumOutputs() > 0);
  const Id outcome = temporary(context_.UnsignedLongLongTy, source);
  llvm::SmallVector<Id> parts{
      add({.op = Op::Assign, .type = word}, source, {outcome, call(name, is_pure, operands)})};
  const auto next_result = [&] {
    return call("asm result " + std::to_string(parts.size()), /*is_pure=*/true,
                {add({.op = Op::Load, .type = word}, source, {outcome})});
  };
  for (const Expr* output : source.outputs()) {
    if (!output->getType()->isScalarType()) continue;
    const Id result = add({.op = Op::Cast}, *output, {next_result()});
    parts.push_back(add({.op = Op::Assign}, *output, {changed_object(*output), result}));
  }
  for (const clang::AddrLabelExpr* target : source.labels()) {
    const Id jump = add({.op = Op::Goto, .detail = label(target->getLabel())}, source);
    parts.push_back(add({.op = Op::If}, source, {next_result(), jump, 0}));
  }
  return add({.op = Op::Block}, source, parts);
}

Id Lowering::choice(const Stmt& at, const Expr& condition, const Stmt* then,
                    const Stmt* otherwise) {
  const Id test = value(condition);
  const code::Node known = file_.nodes[test];
  if (known.op == Op::Integer && !holds_label(known.value ? otherwise : then)) {
    return statement(known.value ? then : otherwise);
  }
  const Id first = statement(then);
  return add({.op = Op::If}, at, {test, first, statement(otherwise)});
}

Id Lowering::repetition(const Stmt& at, const Expr* condition, const Stmt& body, const Expr* step) {
  const Id outer_break = std::exchange(break_, ++label_count_);
  const Id outer_continue = std::exchange(continue_, ++label_count_);
  const Id test = condition ? value(*condition) : integer(1, at);
  Id result = statement(&body);
  if (jump_targets_.contains(continue_)) {
    result = add({.op = Op::Block}, at, {result, add({.op = Op::Label, .detail = continue_}, at)});
  }
  const bool body_first = isa<clang::DoStmt>(at);
  if (!body_first || file_.nodes[test].op != Op::Integer || file_.nodes[test].value) {
    result = add({.op = Op::Loop, .detail = body_first}, at, {test, result, statement(step)});
  }
  if (jump_targets_.contains(break_)) {
    result = add({.op = Op::Block}, at, {result, add({.op = Op::Label, .detail = break_}, at)});
  }
  break_ = outer_break;
  continue_ = outer_continue;
  return result;
}

Id Lowering::switch_on(const clang::SwitchStmt& selection) {
  const Id outer_break = std::exchange(break_, ++label_count_);
  llvm::SmallVector<Id> parts{value(*selection.getCond()), statement(selection.getBody())};
  Id otherwise = break_;
  for (const clang::SwitchCase* entry = selection.getSwitchCaseList(); entry;
       entry = entry->getNextSwitchCase()) {
    const auto* range = dyn_cast<clang::CaseStmt>(entry);
    if (!range) {
      otherwise = label(entry);
      continue;
    }
    const Id lowest = named_value(*range->getLHS());
    const Id highest = range->getRHS() ? named_value(*range->getRHS()) : lowest;
    parts.push_back(add({.op = Op::Case, .detail = label(entry)}, *entry, {lowest, highest}));
  }
  const Id jump = add({.op = Op::Switch, .detail = otherwise}, selection, parts);
  const Id end = add({.op = Op::Label, .detail = std::exchange(break_, outer_break)}, selection);
  return add({.op = Op::Block}, selection, {jump, end});
}

Id Lowering::initialize(Id target, QualType type, const Expr& initial) {
  if (!in_table_ && !isa<clang::InitListExpr>(initial.IgnoreParens())) {
    return add({.op = Op::Assign, .type = declared_.type(type)}, initial, {target, value(initial)});
  }
  llvm::SmallVector<Id> parts{target};
  add_elements(initial, 0, nullptr, parts);
  return add({.op = Op::Initialize, .type = declared_.type(type)}, initial, parts);
}

void Lowering::add_elements(const Expr& initial, std::int64_t offset, const clang::FieldDecl* field,
                            llvm::SmallVectorImpl<Id>& parts) {
  const Expr* bare = initial.IgnoreParens();
  if (isa<clang::ImplicitValueInitExpr, clang::NoInitExpr>(bare)) return;
  const auto* list = dyn_cast<clang::InitListExpr>(bare);
  const Id member = field ? declared_.field(*field) : 0;
  if (member) mark_if_arm(member);
  if (!list) {
    const Id element = in_table_ ? named_value(initial) : value(initial);
    const bool is_whole_member = field && !field->getType()->isArrayType();
    parts.push_back(
        add({.op = Op::Element, .detail = is_whole_member ? member : 0, .value = offset}, initial,
            {element}));
    if (member) bind(member, element, offset - file_.fields[member].bit_offset / 8, initial);
    const code::Node& node = file_.nodes[element];
    holds_dispatch_ |= node.op == Op::Function ||
                       (node.op == Op::Integer && file_.constants[node.detail].is_ioctl);
    return;
  }
  const clang::RecordDecl* record = list->getType()->getAsRecordDecl();
  if (!record) {
    for (const auto& [index, item] : llvm::enumerate(list->inits())) {
      const auto size = context_.getTypeSizeInChars(item->getType()).getQuantity();
      add_elements(*item, offset + size * static_cast<std::int64_t>(index), field, parts);
    }
    return;
  }
  unsigned next = 0;
  for (const clang::FieldDecl* inner : record->fields()) {
    if (inner->isUnnamedBitField() || next == list->getNumInits()) continue;
    if (record->isUnion() && inner != list->getInitializedFieldInUnion()) continue;
    const auto start = static_cast<std::int64_t>(context_.getFieldOffset(inner) / 8);
    add_elements(*list->getInit(next++), offset + start, inner, parts);
  }
}

void Lowering::add_designators(const Expr& initial) {
  const auto* list = dyn_cast<clang::InitListExpr>(initial.IgnoreParens());
  if (!list || !list->getSyntacticForm()) return;
  for (const Expr* item : list->getSyntacticForm()->inits()) {
    const auto* named = dyn_cast<clang::DesignatedInitExpr>(item);
    if (!named || !named->getDesignator(0)->isArrayDesignator()) continue;
    const Expr& index = *named->getArrayIndex(*named->getDesignator(0));
    const std::optional<std::int64_t> position = folded(index);
    if (const Id constant = declared_.named_constant(index); constant && position)
      file_.designators.push_back({owner_, static_cast<std::uint32_t>(*position), constant});
  }
}

void Lowering::bind(Id member, Id bound, std::uint32_t offset, const Expr& origin) {
  const code::Node* node = &uncast(file_, file_.nodes[bound]);
  if (node->op == Op::Call && file_.child(*node, 0).op == Op::Function) {
    const code::Symbol& callee = file_.symbols[file_.child(*node, 0).detail];
    const KnownFunction* known = known_function(file_.strings[callee.name]);
    file_.fields[member].notes_width |= known && known->effect == Effect::IsCompat;
  }
  const std::string& name = file_.strings[file_.fields[member].name];
  const bool is_read_by_core = llvm::any_of(
      table_kinds(), [&](const TableKind& kind) { return llvm::is_contained(kind.bound, name); });
  if (node->op != Op::Function && !is_read_by_core) return;
  file_.bindings.push_back({member, static_cast<Id>(node - file_.nodes.data()), owner_, offset,
                            declared_.place(origin.getBeginLoc())});
}

}  // namespace abiparity::audit
