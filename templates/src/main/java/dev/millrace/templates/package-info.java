/**
 * The layer classes that users fill in. They use only the public API, and follow the rules of {@link dev.millrace.api}.
 *
 * <p>Extend a template and fill in its abstract methods. A later release adds no abstract method, but may add others.
 *
 * <p>A method that declares something, such as a flow, windows or measures, is called while the chain is built. One
 * that takes a record or a row is a step's function: it runs on several threads at once and again after a crash, and
 * may throw {@link dev.millrace.api.Reject}. A layer's own fields are not checkpointed.
 *
 * <p>A layer's name identifies its state. Where a template is named after its output topic, override {@code name()} to
 * keep the state when the topic is renamed.
 */
@NullMarked
package dev.millrace.templates;

import org.jspecify.annotations.NullMarked;
