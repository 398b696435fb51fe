package dev.millrace.api;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TableEntryTest {
    @Test
    void entriesAreEqualByKeyAndValue() {
        assertThat(new Table.Entry<>(7, "tea"))
                .isEqualTo(new Table.Entry<>(7, "tea"))
                .hasSameHashCodeAs(new Table.Entry<>(7, "tea"))
                .isNotEqualTo(new Table.Entry<>(8, "tea"))
                .isNotEqualTo(new Table.Entry<>(7, null));
        assertThat(new Table.Entry<>(7, null)).isEqualTo(new Table.Entry<>(7, null));
    }
}
