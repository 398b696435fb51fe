package dev.millrace.options;

/**
 * An option of one command. Unlike an {@link Option}, it never comes from a variable or the file.
 *
 * @param name with its two hyphens
 * @param label stands for the value in the help; empty for a switch
 */
public record Flag(String name, String label, String description) {
    public static final Flag JSON = new Flag("--json", "", "Print JSON.");

    // Every command takes these two, whose entries may also come from variables and the file.
    public static final Flag PARAM = new Flag("--param", "NAME=VALUE", "A parameter of the pipeline. Repeatable.");
    public static final Flag KAFKA =
            new Flag("--kafka", "NAME=VALUE", "A Kafka client property, such as those of SASL and TLS. Repeatable.");

    public boolean isSwitch() {
        return label.isEmpty();
    }
}
