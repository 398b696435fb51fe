/** Steps that match a record with others of its key: interval joins and deduplication. */
@NullMarked
package dev.millrace.operators.match;

import org.jspecify.annotations.NullMarked;
