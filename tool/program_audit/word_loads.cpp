// 64-bit words that a 32-bit program reads or receives through a pointer to long.

#include <clang/AST/ExprCXX.h>
#include <clang/AST/FormatString.h>
#include <clang/Basic/TargetInfo.h>

#include "model/ioctl_number.hpp"
#include "program_audit/function_audit.hpp"
#include "program_audit/library_types.hpp"

namespace abiparity {
namespace {

using namespace clang;
using Kind = ProgramFault::Kind;

bool is_short_word(const FunctionAudit& audit, QualType type) {
  return !type.isNull() && !type->isEnumeralType() && audit.bits(type) == 32 &&
         !is_plainly_fixed(type);
}

/// Bit N of a bitmap is in one place on a little-endian machine, however wide its words are.
bool is_used_as_bitmap(const FunctionAudit& audit, const Expr& pointer,
                       const SharedMember* member) {
  if (member && member->role == Role::Bitmask) return true;
  const auto* call = dyn_cast_or_null<CallExpr>(audit.parents.getParentIgnoreParenCasts(&pointer));
  const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  return callee && callee->getIdentifier() && callee->getName().contains_insensitive("bit");
}

void report_words(FunctionAudit& audit, const Expr& where, const Flow& words, QualType as) {
  if (!words.points_to_words) return;
  const bool is_bitmap = is_used_as_bitmap(audit, where, words.points_to);
  if (is_bitmap && audit.context.getTargetInfo().isLittleEndian()) return;
  audit.report(is_bitmap ? Kind::BitmapAsLongs : Kind::WordsAsLongs, where, audit.spelling(as),
               words.points_to);
}

/// A record of nothing but shared words is as good as an array of them.
Flow words_at(const FunctionAudit& audit, const Expr& pointer) {
  const Flow flow = audit.value(&pointer);
  const QualType target = pointer.IgnoreParenCasts()->getType()->getPointeeType();
  const RecordDecl* record = target.isNull() ? nullptr : target->getAsRecordDecl();
  if (flow.points_to_words || !record || record->isUnion() || record->field_empty() ||
      !llvm::all_of(record->fields(), [&](const FieldDecl* it) { return audit.shared.find(it); })) {
    return flow;
  }
  return {.points_to_words = true, .points_to = audit.shared.find(*record->field_begin())};
}

void check_pointer_cast(FunctionAudit& audit, const CastExpr& cast) {
  const QualType target = cast.getType()->getPointeeType();
  if (is_short_word(audit, target))
    report_words(audit, cast, words_at(audit, *cast.getSubExpr()), target);
}

QualType target_of(const FunctionAudit& audit, const Expr& pointer) {
  const QualType type = pointer.IgnoreParenImpCasts()->getType();
  return audit.context.getBaseElementType(type->isPointerType() ? type->getPointeeType() : type);
}

void check_copy(FunctionAudit& audit, const CallExpr& call) {
  const QualType element = target_of(audit, *call.getArg(0));
  if (is_short_word(audit, element)) {
    report_words(audit, call, words_at(audit, *call.getArg(1)), element);
  }
}

/// An ioctl's number says that it takes 8 bytes. Two numbers give the size of a long instead.
void check_ioctl(FunctionAudit& audit, const CallExpr& call) {
  const Expr& argument = *call.getArg(2);
  const auto* address = dyn_cast<UnaryOperator>(argument.IgnoreParenImpCasts());
  const QualType target = target_of(audit, argument);
  if (!address || address->getOpcode() != UO_AddrOf || !is_short_word(audit, target) ||
      !isa<DeclRefExpr, MemberExpr>(address->getSubExpr()->IgnoreParens()) ||
      address->getSubExpr()->getType()->isArrayType()) {
    return;
  }
  const Flow request = audit.value(call.getArg(1));
  const std::string name = audit.source_text(call.getArg(1)->getSourceRange());
  if ((request.is_constant && ioctl_size(request.largest) == 8) || name == "PERF_EVENT_IOC_ID" ||
      name == "BLKGETSIZE64") {
    audit.report(Kind::WordsAsLongs, argument, audit.spelling(target), nullptr);
  }
}

class ScanCheck : public analyze_format_string::FormatStringHandler {
 public:
  ScanCheck(FunctionAudit& audit, ArrayRef<const Expr*> arguments)
      : audit_(audit), arguments_(arguments) {}

  bool HandleScanfSpecifier(const analyze_scanf::ScanfSpecifier& conversion, const char* text,
                            unsigned length) override {
    using Length = analyze_format_string::LengthModifier;
    if (!conversion.consumesDataArgument() || conversion.getArgIndex() >= arguments_.size() ||
        !llvm::is_contained({Length::AsLong, Length::AsSizeT},
                            conversion.getLengthModifier().getKind())) {
      return true;
    }
    const Expr& argument = *arguments_[conversion.getArgIndex()];
    if (is_fixed_word(audit_.context, target_of(audit_, argument))) {
      audit_.report(Kind::WordsAsLongs, argument, std::string(text, length),
                    audit_.value(&argument).points_to);
    }
    return true;
  }

 private:
  FunctionAudit& audit_;
  ArrayRef<const Expr*> arguments_;
};

void check_scan(FunctionAudit& audit, const CallExpr& call, std::size_t format_index) {
  const ArrayRef arguments(call.getArgs(), call.getNumArgs());
  if (format_index >= arguments.size() || audit.bits(audit.context.LongTy) == 64) return;
  const auto* format =
      dyn_cast<clang::StringLiteral>(arguments[format_index]->IgnoreParenImpCasts());
  if (!format || format->getCharByteWidth() != 1) return;
  ScanCheck check(audit, arguments.drop_front(format_index + 1));
  analyze_format_string::ParseScanfString(check, format->getString().begin(),
                                          format->getString().end(), audit.context.getLangOpts(),
                                          audit.context.getTargetInfo());
}

void check_call(FunctionAudit& audit, const CallExpr& call) {
  const std::string name = library_function_name(call.getDirectCallee());
  if (is_memory_copy(call)) check_copy(audit, call);
  if (name == "ioctl" && call.getNumArgs() == 3) check_ioctl(audit, call);
  if (name == "scanf") check_scan(audit, call, 0);
  if (name == "sscanf" || name == "fscanf") check_scan(audit, call, 1);
}

}  // namespace

void check_word_loads(FunctionAudit& audit, const Expr& expression) {
  if (const auto* call = dyn_cast<CallExpr>(&expression)) return check_call(audit, *call);
  const auto* cast = dyn_cast<CastExpr>(&expression);
  if (cast && cast->getCastKind() == CK_BitCast) check_pointer_cast(audit, *cast);
  if (cast && cast->getCastKind() == CK_LValueBitCast && is_short_word(audit, cast->getType())) {
    const SharedMember* member = audit.value(cast->getSubExpr()).member;
    report_words(audit, *cast, {.points_to_words = member != nullptr, .points_to = member},
                 cast->getType());
  }
}

}  // namespace abiparity
