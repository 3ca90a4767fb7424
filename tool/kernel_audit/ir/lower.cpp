#include "kernel_audit/ir/lower.hpp"

#include <clang/Basic/SourceManager.h>

#include "input/paths.hpp"
#include "kernel_audit/ir/contents.hpp"
#include "kernel_audit/ir/knowledge.hpp"
#include "kernel_audit/ir/lowering.hpp"
#include "kernel_audit/ir/width_macros.hpp"

namespace abiparity::audit {
namespace {

using clang::QualType;
using code::Id;
using code::Op;
using llvm::dyn_cast;
using llvm::isa;

/// Longer arrays of plain numbers are data, such as firmware, and no tables to dispatch through.
constexpr std::uint64_t max_table_entries = 1024;

/// What other files can reach, and what may be a table of handlers.
bool is_root(const clang::DeclaratorDecl& declaration) {
  if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration)) {
    return function->doesThisDeclarationHaveABody() && !function->hasSkippedBody() &&
           (function->isGlobal() || !function->isInlineSpecified());
  }
  const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
  return variable && variable->hasInit() &&
         (variable->isExternallyVisible() ||
          variable->getType()->getBaseElementTypeUnsafe()->isRecordType());
}

bool has_errors(const clang::Stmt* source) {
  if (const auto* expression = llvm::dyn_cast_or_null<clang::Expr>(source))
    return expression->containsErrors();
  return source && llvm::any_of(source->children(), has_errors);
}

bool is_kernel_header(llvm::StringRef file, const std::vector<std::string>& kernel_folders) {
  return llvm::any_of(kernel_folders, [&](const std::string& folder) {
    const auto rest = path_below(file, folder);
    return rest && rest->ends_with(".h") &&
           (rest->starts_with("include/") || rest->starts_with("arch/"));
  });
}

bool module_asks_width(const clang::SourceManager& sources,
                       const std::vector<std::string>& kernel_folders) {
  const auto is_own = [&](llvm::StringRef path) {
    return !path.starts_with(resource_folder) &&
           llvm::none_of(kernel_folders,
                         [&](const std::string& it) { return path_below(path, it); });
  };
  for (const auto& [file, content] :
       llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end())) {
    if (is_own(file.getName()) && names_width_macro(content->getBufferDataIfLoaded().value_or("")))
      return true;
  }
  return false;
}

}  // namespace

void Lowering::run() {
  for (const clang::Decl* declaration : context_.getTranslationUnitDecl()->decls()) {
    const auto* named = dyn_cast<clang::DeclaratorDecl>(declaration);
    if (named && is_root(*named)) symbol(*named);
  }
  for (owner_ = 1; owner_ <= queue_.size(); ++owner_) {
    if (queue_[owner_ - 1]) define(*queue_[owner_ - 1]);
  }
  for (const Id written : written_) file_.symbols[written].is_constant = false;
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const auto& [caller, callee] : calls_) {
      if (!file_.symbols[callee].meets_user || file_.symbols[caller].meets_user) continue;
      has_changed = file_.symbols[caller].meets_user = true;
    }
  }
  find_contents(file_);
}

Id Lowering::symbol(const clang::DeclaratorDecl& declaration) {
  const auto [entry, is_new] =
      symbols_.try_emplace(declaration.getCanonicalDecl(), file_.symbols.size());
  if (!is_new) return entry->second;
  const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
  const KnownFunction* known = function ? known_function(function->getName()) : nullptr;
  file_.symbols.push_back(
      {.name = declared_.string(declaration.getName()),
       .type = function ? 0 : declared_.type(declaration.getType()),
       .is_function = function != nullptr,
       .is_external = declaration.isExternallyVisible(),
       .is_pure = function && (function->hasAttr<clang::ConstAttr>() ||
                               (function->getBuiltinID() &&
                                llvm::none_of(function->parameters(),
                                              [](const clang::ParmVarDecl* it) {
                                                return it->getType()->isPointerType();
                                              }))),
       .is_constant = !function && declaration.getType().isConstant(context_),
       .meets_user = known && known->meets_user,
       .place = declared_.place(declaration.getLocation())});
  queue_.push_back(&declaration);
  return entry->second;
}

Id Lowering::unnamed_symbol(const std::string& name, code::Symbol traits) {
  const auto [entry, is_new] = unnamed_symbols_.try_emplace(name, file_.symbols.size());
  if (!is_new) return entry->second;
  traits.name = declared_.string(name);
  traits.is_library = true;
  file_.symbols.push_back(traits);
  queue_.push_back(nullptr);
  return entry->second;
}

void Lowering::define(const clang::DeclaratorDecl& declaration) {
  const std::size_t first_node = file_.nodes.size();
  slots_.clear();
  frame_.clear();
  labels_.clear();
  jump_targets_.clear();
  label_count_ = 0;
  code::Symbol defined = file_.symbols[owner_];
  const clang::FunctionDecl* function = nullptr;
  if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration)) {
    define_variable(*variable, defined);
  } else if (llvm::cast<clang::FunctionDecl>(declaration).isDefined(function)) {
    defined.is_weak = function->isWeak();
    defined.place = declared_.place(function->getLocation());
    defined.is_library = is_kernel_header(file_.strings[defined.place.file], kernel_folders_);
    if (function->getBody() && !has_errors(function->getBody()) &&
        !known_function(function->getName())) {
      for (const clang::ParmVarDecl* parameter : function->parameters()) {
        const Id id = slot(*parameter);
        frame_[id].name = declared_.string(parameter->getName());
      }
      defined.parameter_count = function->getNumParams();
      defined.body = statement(function->getBody());
    }
  }
  defined.meets_user = file_.symbols[owner_].meets_user;
  defined.node_count = file_.nodes.size() - first_node;
  defined.first_slot = file_.slots.size();
  defined.slot_count = frame_.size();
  llvm::append_range(file_.slots, frame_);
  file_.symbols[owner_] = defined;
}

void Lowering::define_variable(const clang::VarDecl& declaration, code::Symbol& defined) {
  const clang::VarDecl* variable = &declaration;
  const Expr* initial = declaration.getAnyInitializer(variable);
  if (!initial) return;
  const QualType type = variable->getType();
  defined.type = declared_.type(type);
  defined.place = declared_.place(variable->getLocation());
  const code::Type lowered = file_.types[defined.type];
  if (lowered.kind == code::Type::Kind::Array && lowered.count > max_table_entries) return;
  holds_dispatch_ = false;
  in_table_ = true;
  defined.body = initialize(add({.op = Op::Global, .detail = owner_}, *initial), type, *initial);
  in_table_ = false;
  add_designators(*initial);
  // Many a table lacks its `const`.
  defined.is_constant = type.isConstant(context_) || (type->isArrayType() && holds_dispatch_);
}

Id Lowering::slot(const clang::VarDecl& variable) {
  const auto [entry, is_new] = slots_.try_emplace(&variable, frame_.size());
  if (!is_new) return entry->second;
  const Id type = declared_.type(variable.getType());
  frame_.push_back({type, file_.types[type].is_aggregate()});
  return entry->second;
}

Id Lowering::label(const void* declaration) {
  const auto [entry, is_new] = labels_.try_emplace(declaration, label_count_ + 1);
  if (is_new) ++label_count_;
  return entry->second;
}

Id Lowering::add(code::Node node, const Stmt& origin, llvm::ArrayRef<Id> children) {
  const auto* expression = dyn_cast<Expr>(&origin);
  if (expression && !node.type) node.type = declared_.type_of(*expression);
  // Only these are ever named in a report, and finding a line takes time.
  if (llvm::is_contained({Op::Call, Op::Switch, Op::Case, Op::Binary, Op::Load, Op::Assign,
                          Op::Update, Op::Element, Op::If, Op::Loop, Op::Return},
                         node.op) ||
      (llvm::isa<clang::CStyleCastExpr>(origin) && expression->getType()->isPointerType())) {
    node.place = declared_.place(origin.getBeginLoc());
  }
  node.first_child = file_.children.size();
  node.child_count = children.size();
  if (node.op == Op::Label) node.first_label = node.last_label = node.detail;
  for (const Id child : expression ? llvm::ArrayRef<Id>() : children) {
    node.first_label = std::min(node.first_label, file_.nodes[child].first_label);
    node.last_label = std::max(node.last_label, file_.nodes[child].last_label);
  }
  llvm::append_range(file_.children, children);
  file_.nodes.push_back(node);
  return file_.nodes.size() - 1;
}

Id Lowering::integer(std::int64_t value, const Stmt& origin) {
  return add({.op = Op::Integer, .value = value}, origin);
}

Expected<code::File> lower_file(SourceToParse source,
                                const std::vector<std::string>& kernel_folders) {
  code::Recipe recipe{source.flags, kernel_folders};
  const std::string own = resource_folder.str() + "/kernel";
  source.flags.insert(source.flags.begin(),
                      {"-nostdinc", "-I" + own + "/include", "-D__NO_FORTIFY"});
  source.flags.insert(source.flags.end(), {"-include", own + "/prelude.h", "-fno-builtin",
                                           "-isystem", resource_folder.str() + "/clang"});
  code::File file{.path = source.path,
                  .is_built_in = llvm::StringRef(source.path).starts_with(resource_folder)};
  source.has_late_bodies = true;
  source.is_library_header = [&](llvm::StringRef path) {
    return is_kernel_header(path, kernel_folders);
  };
  source.choose_body = [&](const clang::FunctionDecl& function, llvm::StringRef path) {
    if (known_function(function.getName())) return Body::Never;
    // Macros make the guards of locks, and a body that a macro makes cannot be parsed later.
    if (function.getName().starts_with("class_")) return Body::Always;
    return is_kernel_header(path, kernel_folders) ? Body::IfUsed : Body::Always;
  };
  Error error = parse_source(source, [&](clang::ASTContext& context) {
    Lowering(context, kernel_folders, file).run();
    if (!module_asks_width(context.getSourceManager(), kernel_folders)) return;
    for (const auto& [path, content] : source.overlay) recipe.overlay.push_back({path, content});
    file.recipe = std::move(recipe);
  });
  if (error) return error;
  return file;
}

Expected<code::File> lower_with_programs_branches(const code::File& file, const AbiPair& pair) {
  SourceToParse source{.path = file.path,
                       .abi = pair.kernel,
                       .flags = file.recipe->flags,
                       .own_macros = width_macros(pair.user->name)};
  for (const auto& [path, content] : file.recipe->overlay) source.overlay[path] = content;
  return lower_file(std::move(source), file.recipe->kernel_folders);
}

}  // namespace abiparity::audit
