/** A stateful step, with the stateless ones after it, as a Flink operator. */
@NullMarked
package dev.millrace.flink.internal.stage;

import org.jspecify.annotations.NullMarked;
