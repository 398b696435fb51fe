/** Opens, restores and closes the backends of all tasks, whichever kind they are. Internal. */
@NullMarked
package dev.millrace.state.backends;

import org.jspecify.annotations.NullMarked;
