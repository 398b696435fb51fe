package dev.millrace.operators.window;

import dev.millrace.api.internal.WindowSpec;

/** Says in words what gives the stored state of windows its meaning. */
final class Signatures {
    private Signatures() {}

    static String of(WindowSpec.Assignment assignment) {
        if (assignment instanceof WindowSpec.Tumbling tumbling) {
            return "tumbling windows of " + tumbling.sizeMillis() + " ms" + offset(tumbling.offsetMillis())
                    + (tumbling.zone() == null ? "" : " in " + tumbling.zone().getId());
        } else if (assignment instanceof WindowSpec.Sliding sliding) {
            return "sliding windows of " + sliding.sizeMillis() + " ms every " + sliding.slideMillis() + " ms"
                    + offset(sliding.offsetMillis());
        } else if (assignment instanceof WindowSpec.Sessions sessions) {
            return "sessions with a gap of " + sessions.gapMillis() + " ms";
        } else if (assignment instanceof WindowSpec.VariableSessions) {
            return "sessions with a gap from the record";
        } else if (assignment instanceof WindowSpec.Counted counted) {
            return "windows of " + counted.size() + " records every " + counted.slide();
        } else if (assignment instanceof WindowSpec.Custom custom) {
            return "windows assigned by '" + custom.name() + "'";
        }
        return "a global window";
    }

    private static String offset(long millis) {
        return millis == 0 ? "" : " offset by " + millis + " ms";
    }
}
