package dev.millrace.runtime.internal;

import dev.millrace.protocol.log.Partition;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Adds the progress of earlier attempts to the current one's. Owned by the sink thread. */
final class Tally implements Observer {
    private final Observer next;
    private Progress earlier = new Progress(0, 0, Map.of(), Map.of(), OptionalLong.empty());
    private Progress total = earlier;

    Tally(Observer next) {
        this.next = next;
    }

    @Override
    public void resumed(long checkpoint) {
        earlier = total;
        next.resumed(checkpoint);
    }

    @Override
    public void foundRows(List<String> topics) {
        next.foundRows(topics);
    }

    @Override
    public void committed(Progress attempt) {
        total = new Progress(
                attempt.checkpoint(),
                earlier.read() + attempt.read(),
                sum(attempt.written(), earlier.written()),
                sum(attempt.deadLetters(), earlier.deadLetters()),
                attempt.offsetsLeft());
        next.committed(total);
    }

    @Override
    public void reached(Map<Partition, Long> offsets, Map<String, Long> withheld) {
        next.reached(offsets, withheld);
    }

    @Override
    public void checkpointed(Duration took) {
        next.checkpointed(took);
    }

    @Override
    public void retrying(String cause, Duration delay) {
        next.retrying(cause, delay);
    }

    /** Whether the current attempt has committed any input or output. */
    boolean attemptHasWorked() {
        return total.read() > earlier.read() || count(total.written()) > count(earlier.written());
    }

    private static long count(Map<String, Long> records) {
        return records.values().stream().mapToLong(Long::longValue).sum();
    }

    private static Map<String, Long> sum(Map<String, Long> first, Map<String, Long> second) {
        Map<String, Long> sum = new LinkedHashMap<>(first);
        second.forEach((name, count) -> sum.merge(name, count, Long::sum));
        return sum;
    }
}
