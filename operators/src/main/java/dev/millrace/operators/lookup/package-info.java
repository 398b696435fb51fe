/** Joins facts with dimensions: tables that are kept in state, and those that stay in another system. */
@NullMarked
package dev.millrace.operators.lookup;

import org.jspecify.annotations.NullMarked;
