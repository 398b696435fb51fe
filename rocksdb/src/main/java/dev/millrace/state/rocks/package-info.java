/** Keyed state in RocksDB, behind a write-back cache of objects. It is described in docs/state.md. Internal. */
@NullMarked
package dev.millrace.state.rocks;

import org.jspecify.annotations.NullMarked;
