/**
 * A run: its settings, its environment, and the supervisor that starts attempt after attempt.
 * Nothing under this package carries a compatibility promise.
 */
@NullMarked
package dev.millrace.runtime.internal;

import org.jspecify.annotations.NullMarked;
