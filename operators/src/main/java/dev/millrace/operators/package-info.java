/** What every runner shares. Internal, as are the packages below it. */
@NullMarked
package dev.millrace.operators;

import org.jspecify.annotations.NullMarked;
