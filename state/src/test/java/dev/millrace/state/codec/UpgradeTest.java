package dev.millrace.state.codec;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.MalformedBytes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings({"unused", "SameNameButDifferent"})
class UpgradeTest {
    private interface Old {
        enum Status {
            NEW,
            PAID
        }

        sealed interface Payment {}

        record Card(String digits) implements Payment {}

        record Order(long id, String note, Status status, Payment payment) {}

        record Tree(int value, List<Tree> children) {}
    }

    private interface New {
        enum Status {
            DRAFT,
            PAID,
            NEW
        }

        sealed interface Payment {}

        record Bank() implements Payment {}

        record Card(boolean debit, String digits) implements Payment {}

        record Purchase(Payment payment, int items, Status status, List<String> tags, long id, String shop) {}

        record Tree(List<Tree> children, Optional<String> label, int value) {}
    }

    private static final class Stats {
        long count;
        long min = Long.MAX_VALUE;
        Set<String> seen;
    }

    @SuppressWarnings("unchecked")
    private static <T> T upgrade(Object value, Class<T> type) {
        var old = (Codec<Object>) Codecs.forValue(value.getClass());
        return Codecs.forValue(type).readerFor(old.schema()).apply(new ByteReader(CodecsTest.bytes(old, value)));
    }

    @Test
    void fieldsConstantsAndVariantsAreMatchedByName() {
        assertThat(upgrade(new Old.Order(7, "gone", Old.Status.NEW, new Old.Card("42")), New.Purchase.class))
                .isEqualTo(new New.Purchase(new New.Card(false, "42"), 0, New.Status.NEW, List.of(), 7, null));
    }

    @Test
    void integersWidenButNeitherNarrowNorInKeys() {
        record Narrow(short small, int count, List<Integer> all) {}
        record Wide(int small, long count, List<Long> all) {}

        assertThat(upgrade(new Narrow((short) -300, Integer.MIN_VALUE, List.of(-1)), Wide.class))
                .isEqualTo(new Wide(-300, Integer.MIN_VALUE, List.of(-1L)));
        assertThat(Schemas.adapt("record{n:int}", "record{n:long}", Schemas.Edits.NONE)
                        .changes())
                .isEmpty();
        assertThat(Schemas.adapt("record{n:long}", "record{n:int}", Schemas.Edits.NONE)
                        .isReadable())
                .isFalse();
        assertThat(Schemas.adapt("key:Integer", "key:Long", Schemas.Edits.NONE).isReadable())
                .isFalse();
    }

    @Test
    void aRecursiveTypeIsUpgradedAtEveryLevel() {
        assertThat(upgrade(new Old.Tree(1, List.of(new Old.Tree(2, List.of()))), New.Tree.class))
                .isEqualTo(new New.Tree(List.of(new New.Tree(List.of(), Optional.empty(), 2)), Optional.empty(), 1));
    }

    @Test
    void aFieldAddedToAClassKeepsItsInitialValue() {
        record Before(String gone, long count) {}

        Stats stats = upgrade(new Before("x", 3), Stats.class);

        assertThat(stats.count).isEqualTo(3);
        assertThat(stats.min).isEqualTo(Long.MAX_VALUE);
        assertThat(stats.seen).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "record{id:double}|Order.id was stored as double and is now long",
                "record{id:Long}|Order.id was stored as Long and is now long",
                "record{payment:sealed{Card:record{digits:long}}}|Order.payment(Card).digits was stored as long",
                "record{note:^1}|Order.note was stored as record and is now String",
                "record{status:enum{NEW,LOST}}|no longer has the constant LOST",
                "record{payment:sealed{Cash:record{}}}|no longer has the variant Cash",
                "key:record{id:long}|the stored type was key:record{id:long}",
                "record{id:long|not one that this release derives",
                "record{id:^2}|not one that this release derives"
            })
    void anIncompatibleChangeIsNamed(String stored, String message) {
        assertThatThrownBy(() -> Codecs.forValue(Old.Order.class).readerFor(stored))
                .isInstanceOf(IncompatibleSchema.class)
                .hasMessageContaining(message);
    }

    @Test
    void entriesThatARemovedFieldToldApartAreNotMerged() {
        record Wide(int a, int b) {}
        record Narrow(int a) {}
        record Before(Map<Wide, Long> totals) {}
        record After(Map<Narrow, Long> totals) {}

        assertThatThrownBy(() -> upgrade(new Before(Map.of(new Wide(1, 1), 5L, new Wide(1, 2), 6L)), After.class))
                .isInstanceOf(MalformedBytes.class)
                .hasMessageContaining("distinct keys");
    }

    @Test
    void aConstructorThatRefusesAnAddedFieldIsNamed() {
        record Before(long id) {}
        record After(long id, String name) {
            After {
                requireNonNull(name);
            }
        }

        assertThatThrownBy(() -> upgrade(new Before(1), After.class))
                .isInstanceOf(MalformedBytes.class)
                .hasMessageContaining("After")
                .hasCauseInstanceOf(NullPointerException.class);
    }

    @Test
    void aKeyMayGainEnumConstantsAndNothingElse() {
        record Before(long id, Old.Status status) {}
        record After(long id, New.Status status) {}
        record Reordered(Old.Status status, long id) {}
        var before = Codecs.forKey(Before.class);
        var after = Codecs.forKey(After.class);
        var key = new Before(1, Old.Status.NEW);

        After read = after.readerFor(before.schema()).apply(new ByteReader(CodecsTest.bytes(before, key)));

        assertThat(read).isEqualTo(new After(1, New.Status.NEW));
        assertThat(after.hash(read)).isEqualTo(before.hash(key));
        assertThatThrownBy(() -> Codecs.forKey(Reordered.class).readerFor(before.schema()))
                .isInstanceOf(IncompatibleSchema.class);
    }
}
