/** Windows and their measures. */
@NullMarked
package dev.millrace.operators.window;

import org.jspecify.annotations.NullMarked;
