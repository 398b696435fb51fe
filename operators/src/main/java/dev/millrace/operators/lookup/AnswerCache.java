package dev.millrace.operators.lookup;

import dev.millrace.protocol.agent.Clock;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The answers for the most recently used keys, each for a limited time. Owned by one task. */
final class AnswerCache {
    /** @param row null if the key has none */
    record Answer(@Nullable Object row, long sinceNanos) {}

    private final Map<Object, Answer> answers = new LinkedHashMap<>(16, 0.75f, true);
    private final int limit;
    private final long lifetimeNanos;
    private final Clock clock;

    AnswerCache(int limit, long lifetimeMillis, Clock clock) {
        this.limit = limit;
        this.lifetimeNanos = TimeUnit.MILLISECONDS.toNanos(lifetimeMillis);
        this.clock = clock;
    }

    @Nullable
    Answer get(Object key) {
        Answer answer = answers.get(key);
        return answer != null && clock.nanos() - answer.sinceNanos < lifetimeNanos ? answer : null;
    }

    void put(Object key, @Nullable Object row) {
        answers.put(key, new Answer(row, clock.nanos()));
        if (answers.size() > limit) {
            answers.remove(answers.keySet().iterator().next());
        }
    }
}
