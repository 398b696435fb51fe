package dev.millrace.flink.internal.job;

import dev.millrace.state.codec.KeyGroups;
import java.util.stream.IntStream;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/**
 * Flink's key for a record is only its key group, which Millrace has computed from the key's encoded bytes. Flink hashes
 * every key once more, so each group is given a number that this hash leaves in that same group.
 */
public final class GroupKeys {
    private static final Integer[] KEYS = IntStream.range(0, KeyGroups.COUNT)
            .mapToObj(group -> IntStream.iterate(0, key -> key + 1)
                    .filter(key -> KeyGroupRangeAssignment.assignToKeyGroup(key, KeyGroups.COUNT) == group)
                    .findFirst()
                    .orElseThrow())
            .toArray(Integer[]::new);

    private GroupKeys() {}

    public static Integer of(int group) {
        return KEYS[group];
    }
}
