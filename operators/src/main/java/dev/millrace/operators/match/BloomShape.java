package dev.millrace.operators.match;

import dev.millrace.state.codec.KeyGroups;

/**
 * The size of a Bloom filter that is cut into pages. All the bits of an id are in one page of its key group, so a page
 * moves with its group, and a new id makes a checkpoint write one page.
 *
 * <p>The filters of Guava, DataSketches and Commons Collections are stored whole. One of them for each page would not
 * do either: they derive an id's bits from two numbers, and in a page this small too many ids share both.
 *
 * @param probes how many bits an id sets
 */
record BloomShape(int pagesPerGroup, int probes) {
    static final int INDEX_BITS = 12;
    static final int PAGE_BITS = 1 << INDEX_BITS;

    /** The smallest filter that, holding that many ids, takes at most that share of other ids for members. */
    static BloomShape of(long ids, double falseRate) {
        int probes = (int) Math.max(1, Math.round(-Math.log(falseRate) / Math.log(2)));
        int load = (int) (PAGE_BITS * Math.log(2) / probes);
        while (load > 1 && falseRate(load, probes) > falseRate) {
            load--;
        }
        return new BloomShape(Math.toIntExact((ids - 1) / ((long) load * KeyGroups.COUNT) + 1), probes);
    }

    /** Pages fill unevenly, and the fuller ones err more, so the usual formula is averaged over a Poisson load. */
    private static double falseRate(int meanLoad, int probes) {
        double rate = 0;
        double logChance = -meanLoad;
        for (int load = 1; load <= 2 * meanLoad + 100; load++) {
            logChance += Math.log((double) meanLoad / load);
            rate += Math.exp(logChance) * Math.pow(-Math.expm1(-(double) load * probes / PAGE_BITS), probes);
        }
        return rate;
    }
}
