package dev.millrace.operators.window;

import dev.millrace.api.Reject;
import dev.millrace.operators.operator.OperatorContext;
import dev.millrace.operators.operator.StateView;
import dev.millrace.protocol.Origin;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.keyed.TableSpec;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the general operator's windows keep of their records, and what they make of it. Immutable.
 *
 * @param <B> the part that is stored with the window
 */
interface Holding<B> {
    /** Completes the step's signature. */
    String signature();

    Codec<B> codec();

    List<TableSpec<?, ?>> tables();

    Holder<B> open(OperatorContext context);

    /** Completes the item that stands for a stored window, which is not empty, or adds items after it. */
    void show(Object key, Span window, B body, StateView.Item item, StateView view);

    /** Owned by one task. */
    interface Holder<B> {
        /** Looks at the next record. It may throw {@link Reject}, and changes no state. */
        void take(int input, Object value, long time, @Nullable Origin origin);

        B create();

        /** Adds the record that was last taken. */
        void add(Slot slot, B body);

        /** @param slot that of {@code earlier}, which takes the later session's records over */
        void merge(Slot slot, B earlier, B later);

        /** @param body not empty */
        void fire(Slot slot, B body, Span window, Consumer<Object> out);

        /** Removes whatever the body refers to. */
        void discard(Slot slot, B body);
    }
}
