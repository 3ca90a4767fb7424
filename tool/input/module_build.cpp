#include "input/module_build.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SaveAndRestore.h>

#include <map>

#include "input/doubts.hpp"
#include "input/make_text.hpp"
#include "input/paths.hpp"
#include "input/source_files.hpp"
#include "support/encoding.hpp"

namespace abiparity {
namespace {

using llvm::StringRef;

/// How many makefiles one module's build may pass through.
constexpr unsigned max_makes = 64;

/// One run of make.
struct MakeLine {
  std::string folder;
  Variables environment;
  Variables command_line;
  std::string makefile;
  Flags goals;
};

std::string folder_named(StringRef name, StringRef from) {
  return real_path(path_from(from, with_spaces(name)));
}

/// Whether the words run make. They change `line` if so.
bool take_make_command(llvm::ArrayRef<std::string> words, MakeLine& line) {
  const auto assign = [](StringRef word, Variables& variables) {
    variables[word.split('=').first] = word.split('=').second;
  };
  for (; !words.empty() && llvm::sys::path::filename(words.front()) != "make";
       words = words.drop_front()) {
    if (is_assignment(words.front())) {
      assign(words.front(), line.environment);
    } else if (!llvm::is_contained({"env", "then", "else", "do", "{", "exec"}, words.front())) {
      return false;
    }
  }
  if (words.empty()) return false;
  for (std::size_t i = 1; i < words.size(); ++i) {
    StringRef word = words[i];
    const auto value = [&] {
      return word.empty() && i + 1 < words.size() ? StringRef(words[++i]) : word;
    };
    if (word.consume_front("-C") || word.consume_front("--directory=")) {
      line.folder = folder_named(value(), line.folder);
    } else if (word.consume_front("-f")) {
      line.makefile = value();
    } else if (is_assignment(word)) {
      assign(word, line.command_line);
    } else if (!word.starts_with("-")) {
      line.goals.push_back(word.str());
    }
  }
  return true;
}

/// The script or the editor that the words run; empty if they run none.
std::string script_in(llvm::ArrayRef<std::string> words) {
  words = words.drop_while([](StringRef it) {
    return is_assignment(it) || llvm::is_contained({"env", "then", "else", "do", "{", "exec"}, it);
  });
  if (words.empty() || has_unknown(StringRef(words[0]).take_front(1))) return "";
  const StringRef program = llvm::sys::path::filename(words[0]);
  const bool is_own = StringRef(words[0]).contains('/') && !words[0].starts_with("/usr/") &&
                      !words[0].starts_with("/bin/") && !words[0].starts_with("/sbin/");
  const auto is_in_place = [](StringRef it) { return it.starts_with("-i"); };
  if (is_own || llvm::is_contained({"sh", "bash", "perl", "python", "python3", "patch"}, program) ||
      (program == "sed" && llvm::any_of(words, is_in_place)))
    return with_spaces(without_doubts(llvm::join(words.take_front(is_own ? 1 : 2), " ")));
  return "";
}

class CallFinder {
 public:
  explicit CallFinder(const ModuleSetting& setting) : setting_(setting) {}

  std::vector<KbuildCall> calls;
  std::string undone_step;

  /// False if there is none.
  bool read_dkms_conf(const std::string& folder) {
    const auto file = llvm::MemoryBuffer::getFile(folder + "/dkms.conf");
    if (!file) return false;
    Variables variables{{"kernelver", setting_.kernel_release},
                        {"kernel_source_dir", as_one_word(setting_.kernel_folder)},
                        {"dkms_tree", "/<dkms>"},
                        {"source_tree", "/usr/src"},
                        {"parallel_jobs", "1"},
                        {"PWD", as_one_word(folder)}};
    Flags scripts;
    std::map<std::string, std::string> directives;
    // The reader takes an array's bracket for the end of a command.
    const std::string content =
        replace_text("PATCH=(", "PATCH=several (", as_text((*file)->getBuffer()));
    int open_conditions = 0;
    bool follows_test = false;
    for_each_command(content, variables, [&](const Flags& words) {
      for (const StringRef word :
           llvm::ArrayRef(words).take_front(words[0] == "then" || words[0] == "else" ? 2 : 1)) {
        open_conditions += llvm::is_contained({"if", "case", "while", "for"}, word);
        open_conditions -= llvm::is_contained({"fi", "esac", "done"}, word);
      }
      const bool is_conditional =
          std::exchange(follows_test, llvm::is_contained({"[", "[[", "test", "grep"}, words[0])) ||
          open_conditions > 0;
      for (const StringRef word : words) {
        const auto [name, value] = word.split('=');
        if (!value.empty()) directives[name.str()] = value;
        if (name.split('[').first == "MAKE" && !llvm::is_contained(scripts, value))
          scripts.push_back(value.str());
        if (name.split('[').first == "MAKE" && is_conditional) doubt_ = "a condition in dkms.conf";
        if (is_assignment(word))
          variables[name] = is_conditional ? unknown_text("a condition in dkms.conf") : value.str();
      }
    });
    note_steps(directives);
    if (scripts.size() > 1) doubt_ = "which of the MAKE lines of dkms.conf holds";
    std::string script = scripts.empty() ? "make M=$PWD" : scripts.front();
    // DKMS builds in a copy of the folder, which it expects in /usr/src.
    script = replace_text(
        text("/usr/src/{0}-{1}", variables["PACKAGE_NAME"], variables["PACKAGE_VERSION"]),
        as_one_word(folder), script);
    const llvm::Regex copy("/<dkms>/[^/]*/[^/]*/(build|source)");
    for (llvm::SmallVector<StringRef> found; copy.match(script, &found);)
      script = replace_text(found[0], as_one_word(folder), script);
    run_script(script, {folder});
    return true;
  }

  void run_make(MakeLine line, const std::string& started_in) {
    for (const auto& [name, value] : setting_.command_line) line.command_line[name] = value;
    for (const char* name : {"M", "KBUILD_EXTMOD", "SUBDIRS"}) {
      if (line.command_line.contains(name)) return add_call(std::move(line), name, started_in);
    }
    if (++make_count_ > max_makes || line.folder == setting_.kernel_folder) return;
    const Variables defaults{{"MAKE", "make"},
                             {"CC", "cc"},
                             {"CURDIR", as_one_word(line.folder)},
                             {"kernelver", setting_.kernel_release},
                             {"MAKECMDGOALS", llvm::join(line.goals, " ")}};
    line.environment["PWD"] = as_one_word(line.folder);
    Makefile makefile(
        {.defaults = &defaults,
         .environment = line.environment,
         .command_line = line.command_line,
         .folder = line.folder,
         .alias = {text("/lib/modules/{0}/build", setting_.kernel_release), setting_.kernel_folder},
         .may_run = setting_.may_run});
    const Flags names =
        line.makefile.empty() ? Flags{"GNUmakefile", "makefile", "Makefile"} : Flags{line.makefile};
    if (llvm::none_of(names,
                      [&](StringRef it) { return makefile.read(folder_named(it, line.folder)); }))
      return;
    const llvm::SaveAndRestore outer(doubt_, doubt_.empty() ? makefile.general_doubt() : doubt_);
    const MakeLine inner{line.folder, makefile.exported(), line.command_line};
    llvm::StringSet<> made;
    const std::size_t count = calls.size();
    for (const std::string& goal : line.goals) make(goal, makefile, inner, made);
    // The first goal may only print help, or build a program.
    for (const std::string& goal : Flags{makefile.default_goal(), "modules", "module", "all"}) {
      if (line.goals.empty() && calls.size() == count) make(goal, makefile, inner, made);
    }
  }

 private:
  void note_steps(const std::map<std::string, std::string>& directives) {
    for (const StringRef name : llvm::make_first_range(directives)) {
      const StringRef directive = name.split('[').first;
      const auto match = directives.find("PATCH_MATCH" + name.drop_front(directive.size()).str());
      const bool is_for_other_kernel = match != directives.end() &&
                                       !has_doubt(match->first + match->second) &&
                                       llvm::Regex(match->second).isValid() &&
                                       !llvm::Regex(match->second).match(setting_.kernel_release);
      const bool prepares =
          directive == "PRE_BUILD" || (directive == "PATCH" && !is_for_other_kernel);
      if ((prepares && !setting_.is_prepared) || directive == "POST_ADD")
        undone_step = text("the {0} of dkms.conf", directive);
    }
  }

  void make(const std::string& target, Makefile& makefile, const MakeLine& outer,
            llvm::StringSet<>& made) {
    const Makefile::Rule* found = makefile.rule_for(target);
    if (!found || !made.insert(target).second) return;
    // A copy, since expanding its recipe can add to it.
    const Makefile::Rule rule = *found;
    for (const std::string& first : rule.prerequisites) make(first, makefile, outer, made);
    for (const std::string& line : rule.recipe) {
      makefile.set("@", target);
      const std::string script = makefile.expand(line);
      run_script(StringRef(script).ltrim("@+- \t"), outer);
    }
  }

  void run_script(StringRef script, MakeLine outer) {
    Variables variables = outer.environment;
    variables["PWD"] = as_one_word(outer.folder);
    for_each_command(script, variables, [&](const Flags& words) {
      if (words.size() == 2 && words[0] == "cd") {
        outer.folder = folder_named(words[1], outer.folder);
        variables["PWD"] = as_one_word(outer.folder);
      }
      for (const StringRef word :
           llvm::drop_begin(words, words[0] == "export" ? 1 : words.size())) {
        if (is_assignment(word)) outer.environment[word.split('=').first] = word.split('=').second;
      }
      if (MakeLine line = outer; take_make_command(words, line))
        return run_make(std::move(line), outer.folder);
      if (const std::string own = script_in(words); !own.empty() && calls.empty())
        undone_step = text("what '{0}' does before Kbuild is called", own);
    });
  }

  void add_call(MakeLine line, StringRef folder_variable, const std::string& started_in) {
    const auto is_other_work = [](StringRef goal) {
      return goal.contains("clean") || goal.contains("install");
    };
    if (!line.goals.empty() && llvm::all_of(line.goals, is_other_work)) return;
    const std::string named = line.command_line.lookup(folder_variable);
    KbuildCall call{has_doubt(named) ? started_in : folder_named(named, started_in),
                    std::move(line.environment), std::move(line.command_line),
                    undone_step.empty() ? doubt_ : undone_step};
    // What is unknown among the goals may be an assignment.
    for (const std::string& goal : line.goals) {
      if (has_doubt(goal)) call.doubt = doubt_in(goal);
    }
    for (const char* name : {"M", "KBUILD_EXTMOD", "SUBDIRS", "O", "ARCH", "CROSS_COMPILE", "CC",
                             "C", "KERNELRELEASE"}) {
      if (setting_.command_line.contains(name)) continue;
      call.command_line.erase(name);
      call.environment.erase(name);
    }
    call.environment["PWD"] = as_one_word(started_in);
    const auto known = std::ranges::find(calls, call.folder, &KbuildCall::folder);
    if (known == calls.end()) return calls.push_back(std::move(call));
    if (known->doubt.empty() &&
        (known->command_line != call.command_line || known->environment != call.environment))
      known->doubt = "which of several calls of Kbuild is meant";
  }

  const ModuleSetting& setting_;
  std::string doubt_;
  unsigned make_count_ = 0;
};

}  // namespace

ModuleBuild find_module_build(const std::string& folder, const ModuleSetting& setting) {
  CallFinder finder(setting);
  if (!finder.read_dkms_conf(folder) || finder.calls.empty()) finder.run_make({folder}, folder);
  return {std::move(finder.calls), std::move(finder.undone_step)};
}

}  // namespace abiparity
