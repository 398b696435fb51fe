package dev.millrace.options;

import java.util.List;

/** The first word of a command line. Every one accepts the shared {@link Option}s, so that one file serves them all. */
public interface Verb {
    String word();

    /** One sentence for the help. */
    String summary();

    default List<Flag> flags() {
        return List.of();
    }
}
