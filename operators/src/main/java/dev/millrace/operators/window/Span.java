package dev.millrace.operators.window;

import dev.millrace.api.Window;

/** A window's bounds. */
record Span(long startMillis, long endMillis, boolean isFinal) implements Window {}
