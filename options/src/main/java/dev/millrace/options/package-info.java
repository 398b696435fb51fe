/** Flags, variables and the configuration file, as every runner reads them. Internal. */
@NullMarked
package dev.millrace.options;

import org.jspecify.annotations.NullMarked;
