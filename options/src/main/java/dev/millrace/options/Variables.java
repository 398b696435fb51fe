package dev.millrace.options;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Reads options from the environment. */
final class Variables {
    static final String PREFIX = "MILLRACE_";

    private Variables() {}

    static Values read(Map<String, String> environment, Consumer<String> warnings) {
        Values values = new Values();
        new TreeMap<>(environment).forEach((variable, text) -> {
            // Deployment templates leave a variable empty to mean "not set".
            if (!variable.startsWith(PREFIX) || text.isBlank()) {
                return;
            }
            String key = key(variable.substring(PREFIX.length()));
            if (Values.isKey(key)) {
                values.put(key, text.strip(), variable);
            } else {
                // Not refused: Kubernetes sets MILLRACE_PORT and others for any service named millrace.
                warnings.accept("The variable %s is not an option, and is ignored.".formatted(variable));
            }
        });
        return values;
    }

    private static String key(String name) {
        String key = Option.spell(name);
        return key.startsWith("kafka-") ? key.replace('-', '.') : key.replaceFirst("^param-", Values.PARAM);
    }
}
