#include "flame_graph.hpp"

#include "flame_graph_script.hpp"
#include "messages.hpp"
#include "utf8.hpp"

namespace pmu64::monitor {
namespace {

constexpr int row_height = 17;
constexpr int heading_height = 56;
constexpr int footer_height = 28;
// Browsers crawl with more. Beyond it the narrowest frames are left out, and the page says so.
constexpr std::size_t most_frames = 30'000;

struct Box {
  FrameName name;
  std::uint64_t start;  // In samples, from the left.
  std::uint64_t samples;
  std::size_t depth;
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

std::vector<Box> boxes_of(const CallTree& tree) {
  std::vector<Box> boxes{{{"all", {}, FrameName::Kind::command}, 0, tree.total().samples, 0}};
  std::vector<std::uint64_t> next_start{0};  // By depth.
  tree.walk([&](const CallTree::Node& node) {
    next_start.resize(node.depth + 1);
    const std::uint64_t start =
        std::exchange(next_start.back(), next_start.back() + node.total.samples);
    next_start.push_back(start);
    boxes.push_back({node.name, start, node.total.samples, node.depth + 1});
  });
  return boxes;
}

// Returns the width of the widest that it took out, or 0.
std::uint64_t drop_narrowest(std::vector<Box>& boxes) {
  if (boxes.size() <= most_frames) return 0;
  std::vector<std::uint64_t> widths;
  widths.reserve(boxes.size());
  for (const Box& box : boxes) widths.push_back(box.samples);
  std::ranges::nth_element(widths, widths.begin() + most_frames, std::greater());
  const std::uint64_t widest = widths[most_frames];
  std::erase_if(boxes, [&](const Box& box) { return box.depth > 0 && box.samples <= widest; });
  return widest;
}

// Warm for programs and blue for the kernel. A name has the same shade in every graph.
std::string colour_of(const FrameName& name) {
  if (name.kind == FrameName::Kind::command) return "#d5d9de";
  if (name.kind == FrameName::Kind::truncation || name.symbol == "[unknown]") return "#b9b9b9";
  std::uint32_t hash = 0;
  for (const char letter : name.symbol) hash = hash * 131 + static_cast<unsigned char>(letter);
  const bool in_kernel = name.kind == FrameName::Kind::kernel;
  return printed("hsl(%u,%u%%,%u%%)", (in_kernel ? 195 : 12) + hash % 36, in_kernel ? 65U : 88U,
                 66 + hash / 36 % 10);
}

}  // namespace

std::string flame_graph(const CallTree& tree, const std::string& event, bool as_svg) {
  std::vector<Box> boxes = boxes_of(tree);
  const std::uint64_t dropped = drop_narrowest(boxes);
  const int rows = static_cast<int>(std::ranges::max(boxes, {}, &Box::depth).depth) + 1;
  const int height = heading_height + rows * row_height + footer_height;
  const auto share = [&](std::uint64_t samples) {
    return 100 * static_cast<double>(samples) /
           static_cast<double>(std::max<std::uint64_t>(tree.total().samples, 1));
  };
  const std::string title = as_markup(counted(tree.total().samples, "sample") + " of " + event);

  std::string page =
      as_svg ? "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
             : "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>" + title +
                   "</title>\n";
  page += printed(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="100%%" height="%d" font-family="sans-serif" font-size="12">)",
      height);
  page += R"(
<style>.frame{cursor:pointer}.frame rect{stroke:#fff}.frame text{pointer-events:none}.found rect{fill:#e879f9}.caller{opacity:.55}</style>
<rect width="100%" height="100%" fill="#fff"/>
<text x="4" y="20" font-size="16">)" +
          title + R"(</text>
<text x="4" y="42" fill="#555">Click a frame to zoom, and the bottom one to go back.)";
  if (dropped != 0) page += " Frames of up to " + counted(dropped, "sample") + " are not drawn.";
  page += R"(</text>
<foreignObject x="70%" y="4" width="29%" height="30"><input xmlns="http://www.w3.org/1999/xhtml" id="search" type="search" placeholder="Search" aria-label="Search" style="width:100%;box-sizing:border-box"/></foreignObject>
<text id="matches" x="99%" y="46" text-anchor="end"></text>
)";
  page += printed("<text id=\"details\" x=\"4\" y=\"%d\"></text>\n", height - 9);
  for (const Box& box : boxes) {
    // Each frame is an <svg> of its own, which cuts its name off at its edge.
    const std::string name = as_markup(box.name.symbol);
    page += printed(
        R"(<svg class="frame" x="%.4f%%" y="%d" width="%.4f%%" height="%d" data-start="%s" data-samples="%s" data-depth="%zu">)",
        share(box.start), heading_height + (rows - 1 - static_cast<int>(box.depth)) * row_height,
        share(box.samples), row_height, std::to_string(box.start).c_str(),
        std::to_string(box.samples).c_str(), box.depth);
    page += printed(
        R"(<title>%s (%s, %.2f%%)</title><rect width="100%%" height="100%%" fill="%s"/><text x="4" y="13">%s</text></svg>)",
        name.c_str(), counted(box.samples, "sample").c_str(), share(box.samples),
        colour_of(box.name).c_str(), name.c_str());
    page += '\n';
  }
  return page.append("<script><![CDATA[\n")
      .append(flame_graph_script)
      .append("]]></script>\n</svg>\n");
}

}  // namespace pmu64::monitor
