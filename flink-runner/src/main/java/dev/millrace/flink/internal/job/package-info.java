/** What every part of a job knows, and how records travel between the parts. */
@NullMarked
package dev.millrace.flink.internal.job;

import org.jspecify.annotations.NullMarked;
