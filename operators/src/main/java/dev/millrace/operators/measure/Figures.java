package dev.millrace.operators.measure;

import org.jspecify.annotations.Nullable;

/** The results of a row's measures, as a ranking keeps them. Immutable. Only a result in a gap can be null. */
public final class Figures {
    final @Nullable Object[] results;
    final @Nullable Gaps gaps;

    Figures(@Nullable Object[] results, @Nullable Gaps gaps) {
        this.results = results;
        this.gaps = gaps;
    }
}
