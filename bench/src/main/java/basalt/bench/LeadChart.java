package basalt.bench;

import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Basalt's lead in CPU on each line that has a target, as an SVG bar chart. */
final class LeadChart {
  private static final int WIDTH = 760;
  private static final int LEFT = 220;
  private static final int TOP = 44;
  private static final int ROW = 26;
  private static final int BARS_WIDTH = 440;

  private LeadChart() {}

  /** Takes the leads of all runs. A bar is their median, and a line their range. */
  static String draw(Map<Line, List<Double>> leads) {
    double scale =
        BARS_WIDTH
            / leads.entrySet().stream()
                .mapToDouble(lead -> Collections.max(lead.getValue()))
                .max()
                .orElse(1);
    StringBuilder svg =
        new StringBuilder(
            BenchReport.format(
                """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="white"/>
                <text x="12" y="24">HBase's server CPU ÷ Basalt's. Bar: median. Black line: range of the runs.</text>
                """,
                WIDTH, TOP + ROW * leads.size() + 8));
    int top = TOP;
    for (Map.Entry<Line, List<Double>> entry : leads.entrySet()) {
      List<Double> sorted = entry.getValue().stream().sorted().toList();
      int last = sorted.size() - 1;
      double median = (sorted.get(last / 2) + sorted.get(last - last / 2)) / 2;

      svg.append(
          BenchReport.format(
              """
              <g transform="translate(%d %d)">
              <text x="-8" y="14" text-anchor="end">%s</text>
              <rect width="%.0f" height="18" fill="#7fa8c9"/>
              <path d="M%.0f 9H%.0f" stroke="black"/>
              <text x="%.0f" y="14">%.1f×</text>
              </g>
              """,
              LEFT,
              top,
              entry.getKey().title,
              scale * median,
              scale * sorted.get(0),
              scale * sorted.get(last),
              scale * sorted.get(last) + 8,
              median));
      top += ROW;
    }
    return svg.append("</svg>\n").toString();
  }
}
