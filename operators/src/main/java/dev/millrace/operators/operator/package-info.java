/** The contract between a stateful operator and the task that runs it. */
@NullMarked
package dev.millrace.operators.operator;

import org.jspecify.annotations.NullMarked;
