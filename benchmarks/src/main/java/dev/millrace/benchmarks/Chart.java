package dev.millrace.benchmarks;

import java.util.List;
import java.util.Locale;

/** Draws throughput as horizontal bars on one scale, in groups. It has its own background, to suit dark pages too. */
final class Chart {
    private static final int WIDTH = 760;
    private static final int ENGINE_RIGHT = 270;
    private static final int BAR_LEFT = 280;
    private static final int LONGEST_BAR = 370;
    private static final int TOP = 46;
    private static final int ROW = 18;
    private static final int GROUP_GAP = 12;

    /** @param stopped whether the rate is only an upper bound */
    record Bar(String group, Engine engine, double rate, boolean stopped) {}

    private Chart() {}

    /** The bars of a group must be next to each other. */
    static String svg(List<Bar> bars) {
        double fastest = bars.stream().mapToDouble(Bar::rate).max().orElse(1);
        var body = new StringBuilder();
        String group = "";
        int y = TOP - GROUP_GAP;
        for (Bar bar : bars) {
            if (!bar.group().equals(group)) {
                group = bar.group();
                y += GROUP_GAP;
                body.append(format("<text x=\"16\" y=\"%d\" font-weight=\"bold\">%s</text>%n", y + 11, group));
            }
            long length = Math.max(1, Math.round(LONGEST_BAR * bar.rate() / fastest));
            String colour = colour(bar.engine());
            body.append(format(
                    "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>%n", ENGINE_RIGHT, y + 11, bar.engine()));
            body.append(format(
                    "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"13\" fill=\"%s\" stroke=\"%s\"/>%n",
                    BAR_LEFT, y, length, bar.stopped() ? "none" : colour, colour));
            body.append(format(
                    "<text x=\"%d\" y=\"%d\">%s%,.0f</text>%n",
                    BAR_LEFT + length + 6, y + 11, bar.stopped() ? "under " : "", bar.rate()));
            y += ROW;
        }
        return format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" role="img" \
                font-family="sans-serif" font-size="12" fill="#222">
                <title>Records a second, by workload and engine</title>
                <rect width="100%%" height="100%%" fill="#fff"/>
                <text x="16" y="26" font-size="15" font-weight="bold">Records a second, from process start to exit</text>
                %3$s</svg>
                """, WIDTH, y + GROUP_GAP, body);
    }

    private static String colour(Engine engine) {
        return switch (engine) {
            case MILLRACE -> "#0072b2";
            case MILLRACE_DATABIND, MILLRACE_ON_FLINK -> "#56b4e9";
            case FLINK, FLINK_PANES -> "#e69f00";
            case STREAMS -> "#cc79a7";
            case LOOP -> "#999999";
        };
    }

    private static String format(String form, Object... values) {
        return String.format(Locale.ROOT, form, values);
    }
}
