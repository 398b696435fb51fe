/** The stateless steps that follow a source or a stateful step, as direct calls that end in encoded records. */
@NullMarked
package dev.millrace.operators.stage;

import org.jspecify.annotations.NullMarked;
