package dev.millrace.operators.window;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZonedGridTest {
    private static final long MINUTE = 60_000;
    private static final long DAY = 1440 * MINUTE;

    /** Among them: changes at and across midnight, of half an hour, and of a whole day. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "America/New_York",
                "America/Havana",
                "America/Sao_Paulo",
                "America/Goose_Bay",
                "Australia/Lord_Howe",
                "Pacific/Apia",
                "Pacific/Chatham"
            })
    void aroundEveryChangeOfTheClocksBoundariesAreThoseThatAWatcherWouldSee(ZoneId zone) {
        ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.parse("2010-01-01T00:00:00Z"));
        for (int i = 0; i < 6; i++, change = zone.getRules().nextTransition(change.getInstant())) {
            for (long size : new long[] {20 * MINUTE, 60 * MINUTE, 120 * MINUTE, 480 * MINUTE, DAY, 2 * DAY}) {
                for (long offset : new long[] {0, -10 * MINUTE}) {
                    Grid grid = new ZonedGrid(size, offset, zone.getRules());
                    List<Long> boundaries = watch(zone, change.getInstant().toEpochMilli(), size, offset);

                    assertThat(boundaries).hasSizeGreaterThan(1);
                    for (int at = 1; at < boundaries.size(); at++) {
                        long start = boundaries.get(at - 1);
                        long end = boundaries.get(at);
                        assertThat(List.of(
                                        start,
                                        end - 1,
                                        Math.max(start, Math.min(end - 1, change.toEpochSecond() * 1000))))
                                .extracting(grid::windowOf)
                                .containsOnly(Grid.window(start, end));
                    }
                }
            }
        }
    }

    /** Reads the clock each minute. A boundary is shown or has been jumped; one of whole days counts only once. */
    private static List<Long> watch(ZoneId zone, long around, long size, long offset) {
        List<Long> boundaries = new ArrayList<>();
        long reach = DAY + 2 * size;
        long before = Math.floorDiv(local(zone, around - reach - MINUTE) - offset, size);
        for (long time = around - reach; time <= around + reach; time += MINUTE) {
            long local = local(zone, time) - offset;
            long number = Math.floorDiv(local, size);
            if (number > before || (size < DAY && local % size == 0)) {
                boundaries.add(time);
            }
            before = size < DAY ? number : Math.max(before, number);
        }
        return boundaries;
    }

    private static long local(ZoneId zone, long time) {
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(time), zone).toEpochSecond(ZoneOffset.UTC) * 1000;
    }
}
