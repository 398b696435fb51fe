package dev.millrace.operators.window;

import dev.millrace.operators.measure.Accumulator;

/** Some on-time records of one key and pane, added up before the shuffle. Given away when it is sent. */
final class Partial {
    final Object key;
    final int hash;
    final Accumulator accumulator;
    long firstTime = Long.MAX_VALUE;
    long lastTime = Long.MIN_VALUE;

    Partial(Object key, int hash, Accumulator accumulator) {
        this.key = key;
        this.hash = hash;
        this.accumulator = accumulator;
    }
}
