package dev.millrace.campaign.soak;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * How a gauge moved over a span: from the median or peak of the first quarter of its samples to that of the last.
 * Medians, since a sample may fall in the middle of a base, a compaction or a restart.
 *
 * @param hours between the middles of those quarters
 */
record Trend(Gauge gauge, double first, double last, double hours) {
    static final int FEWEST_SAMPLES = 8;

    static Trend of(Gauge gauge, List<Sample> samples) {
        if (samples.size() < FEWEST_SAMPLES) {
            throw new IllegalArgumentException(
                    "A trend needs %d samples, and there are %d.".formatted(FEWEST_SAMPLES, samples.size()));
        }
        List<Sample> early = samples.subList(0, samples.size() / 4);
        List<Sample> late = samples.subList(samples.size() - early.size(), samples.size());
        return new Trend(
                gauge,
                level(gauge, early),
                level(gauge, late),
                (median(late, Sample::seconds) - median(early, Sample::seconds)) / 3600);
    }

    boolean isFlat() {
        return last - first <= gauge.allowance(first);
    }

    double perHour() {
        return (last - first) / hours;
    }

    private static double level(Gauge gauge, List<Sample> samples) {
        ToDoubleFunction<Sample> value = sample -> sample.get(gauge);
        return gauge.isJudgedByPeaks()
                ? samples.stream().mapToDouble(value).max().orElseThrow()
                : median(samples, value);
    }

    private static double median(List<Sample> samples, ToDoubleFunction<Sample> value) {
        double[] sorted = samples.stream().mapToDouble(value).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
