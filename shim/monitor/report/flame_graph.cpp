#include "flame_graph.hpp"

#include <cmath>
#include <map>

#include "flame_graph_assets.hpp"
#include "json_text.hpp"
#include "messages.hpp"
#include "utf8.hpp"

namespace pmu64::monitor {
namespace {

constexpr int row_height = 17;
constexpr int heading_height = 56;
// Viewers crawl with more. Beyond it the picture leaves out the narrowest frames, and says so.
constexpr std::size_t most_frames = 10'000;

struct Stack {
  std::uint32_t name;
  std::uint32_t caller;
  std::size_t depth = 0;
  std::uint64_t start = 0;  // The weight to its left.
  std::uint64_t self = 0;
  std::uint64_t total = 0;
  std::uint64_t self_samples = 0;
  std::uint64_t samples = 0;
  std::uint64_t baseline_self = 0;
  std::uint64_t baseline_total = 0;
};

// The stacks of a tree and of its baseline together. A caller precedes what it calls.
class Stacks {
 public:
  Stacks(const CallTree& tree, const CallTree* baseline) : has_baseline(baseline != nullptr) {
    all[0].total = tree.weight_of(tree.total());
    all[0].samples = tree.total().samples;
    std::vector<std::uint64_t> next_start{0};  // By depth.
    merge(tree, [&](Stack& stack, const CallTree::Node& node) {
      stack.self = tree.weight_of(node.self);
      stack.total = tree.weight_of(node.total);
      stack.self_samples = node.self.samples;
      stack.samples = node.total.samples;
      next_start.resize(stack.depth);
      stack.start = std::exchange(next_start.back(), next_start.back() + stack.total);
      next_start.push_back(stack.start);
    });
    if (!has_baseline) return;
    all[0].baseline_total = baseline->weight_of(baseline->total());
    merge(*baseline, [&](Stack& stack, const CallTree::Node& node) {
      stack.baseline_self = baseline->weight_of(node.self);
      stack.baseline_total = baseline->weight_of(node.total);
    });
  }

  bool has_baseline;
  std::vector<FrameName> names{{.symbol = "all", .kind = FrameName::Kind::command}};
  std::vector<Stack> all{{0, 0}};

 private:
  template <class Fill>
  void merge(const CallTree& tree, Fill fill) {
    std::vector<std::uint32_t> path{0};
    tree.walk([&](const CallTree::Node& node) {
      path.resize(node.depth + 1);
      const auto [name, is_new_name] = name_numbers_.try_emplace(node.name, names.size());
      if (is_new_name) names.push_back(node.name);
      auto number = static_cast<std::uint32_t>(all.size());
      if (has_baseline)
        number = stack_numbers_.try_emplace({path.back(), name->second}, number).first->second;
      if (number == all.size()) all.push_back({name->second, path.back(), node.depth + 1});
      path.push_back(number);
      fill(all[number], node);
    });
  }

  std::map<FrameName, std::uint32_t> name_numbers_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> stack_numbers_;
};

std::string as_markup(std::string_view text) {
  std::string safe;
  for (const char letter : valid_utf8(printable(text))) {
    safe += letter == '<'   ? "&lt;"
            : letter == '>' ? "&gt;"
            : letter == '&' ? "&amp;"
                            : std::string(1, letter);
  }
  return safe;
}

// Warm for programs, blue for the kernel and -1 for grey. A name has the same in every graph.
int hue_of(const FrameName& name) {
  const bool in_kernel = name.kind == FrameName::Kind::kernel;
  if (name.kind == FrameName::Kind::command || name.kind == FrameName::Kind::truncation ||
      name.symbol == "[unknown]") {
    return -1;
  }
  std::uint32_t hash = 0;
  for (const char letter : name.symbol) hash = hash * 131 + static_cast<unsigned char>(letter);
  return (in_kernel ? 195 : 12) + static_cast<int>(hash % 36);
}

double share(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
}

// As paint() in flame_graph.js has it.
std::string colour_of(const Stack& stack, const Stacks& stacks) {
  const Stack& root = stacks.all[0];
  const double change =
      share(stack.total, root.total) - share(stack.baseline_total, root.baseline_total);
  const int hue = stacks.has_baseline ? (change > 0 ? 0 : 215) : hue_of(stacks.names[stack.name]);
  const double strength =
      stacks.has_baseline ? std::min(std::sqrt(10 * std::abs(change)), 1.0) : (hue < 0 ? 0 : 1);
  return printed("hsl(%d,%.0f%%,73%%)", std::max(hue, 0), 88 * strength);
}

// The weight of the widest frame that the picture leaves out, or 0.
std::uint64_t widest_left_out(const Stacks& stacks) {
  if (stacks.all.size() <= most_frames) return 0;
  std::vector<std::uint64_t> widths;
  widths.reserve(stacks.all.size());
  for (const Stack& stack : stacks.all) widths.push_back(stack.total);
  std::ranges::nth_element(widths, widths.begin() + most_frames, std::greater());
  return widths[most_frames];
}

struct Picture {
  std::string shapes;
  int height;
};

Picture draw(const Stacks& stacks, const std::string& title, const std::string& legend) {
  const std::uint64_t left_out = widest_left_out(stacks);
  const auto is_drawn = [&](const Stack& stack) {
    return stack.depth == 0 || stack.total > left_out;
  };
  const auto percent = [&](std::uint64_t weight) {
    return 100 * share(weight, stacks.all[0].total);
  };
  int top = 0;
  for (const Stack& stack : stacks.all) {
    if (is_drawn(stack)) top = std::max(top, static_cast<int>(stack.depth));
  }
  std::string shapes = R"(<g id="picture" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="#fff"/>
<text x="4" y="20" font-size="16">)" +
                       title + "</text>\n<text x=\"4\" y=\"42\" fill=\"#555\">" + legend +
                       " With scripts on, a browser adds zoom, search and a table.";
  if (left_out != 0) shapes += printed(" Frames of up to %.3f%% are not drawn.", percent(left_out));
  shapes += "</text>\n";
  for (const Stack& stack : stacks.all) {
    if (!is_drawn(stack)) continue;
    // Each frame is an <svg> of its own, which cuts its name off at its edge.
    const std::string name = as_markup(stacks.names[stack.name].symbol);
    shapes += printed(
        R"(<svg x="%.4f%%" y="%d" width="%.4f%%" height="%d"><title>%s (%s, %.2f%%)</title>)"
        R"(<rect width="100%%" height="100%%" fill="%s" stroke="#fff"/><text x="4" y="13">%s</text></svg>)"
        "\n",
        percent(stack.start), heading_height + (top - static_cast<int>(stack.depth)) * row_height,
        percent(stack.total), row_height, name.c_str(), counted(stack.samples, "sample").c_str(),
        percent(stack.total), colour_of(stack, stacks).c_str(), name.c_str());
  }
  return {shapes + "</g>\n", heading_height + (top + 1) * row_height + 4};
}

// The type Stacks of flame_graph.js.
std::string as_json(const Stacks& stacks, const std::string& event) {
  const auto name = [](const FrameName& frame) { return json_text(frame.symbol); };
  return "{\"unit\":" + json_text(event) + ",\n\"names\":" + json_array(stacks.names, name) +
         ",\n\"hues\":" + json_array(stacks.names, hue_of) +
         ",\n\"name\":" + json_array(stacks.all, &Stack::name) +
         ",\n\"caller\":" + json_array(stacks.all, &Stack::caller) +
         ",\n\"weight\":" + json_array(stacks.all, &Stack::self) +
         ",\n\"samples\":" + json_array(stacks.all, &Stack::self_samples) +
         (stacks.has_baseline ? ",\n\"baseline\":" + json_array(stacks.all, &Stack::baseline_self)
                              : "") +
         "}";
}

// Then neither HTML nor XML finds markup in it.
std::string without_markup(std::string_view json) {
  std::string safe;
  for (const char letter : json) {
    if (letter == '<' || letter == '>' || letter == '&') {
      safe += printed("\\u%04x", letter);
    } else {
      safe += letter;
    }
  }
  return safe;
}

}  // namespace

std::string flame_graph(const CallTree& tree, const std::string& event, bool as_svg,
                        const CallTree* baseline) {
  const Stacks stacks(tree, baseline);
  const std::string title = as_markup(counted(tree.total().samples, "sample") + " of " + event);
  const std::string legend = baseline != nullptr ? "Red frames have grown, and blue ones shrunk."
                                                 : "Blue frames are the kernel's.";
  const Picture picture = draw(stacks, title, legend);
  const std::string svg = printed(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"100%%\" height=\"%d\">\n", picture.height);
  std::string page = flame_graph_markup;
  // The title comes last, since it may hold any text.
  for (const auto& [mark, text] : {std::pair("{legend}", legend), std::pair("{title}", title)})
    page.replace(page.find(mark), std::string_view(mark).size(), text);
  const std::string data = "<script id=\"stacks\" type=\"application/json\">" +
                           without_markup(as_json(stacks, event)) + "</script>\n";
  if (as_svg) {
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + svg + "<title>" + title + "</title>\n" +
           picture.shapes +
           "<foreignObject id=\"holder\" display=\"none\" width=\"100%\" height=\"100%\">\n" +
           page + "</foreignObject>\n" + data + "<script><![CDATA[\n" + flame_graph_script +
           "]]></script>\n</svg>\n";
  }
  return "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>" +
         title + "</title>\n" + page + "<noscript>\n" + svg + picture.shapes +
         "</svg>\n</noscript>\n" + data + "<script>\n" + flame_graph_script + "</script>\n";
}

}  // namespace pmu64::monitor
