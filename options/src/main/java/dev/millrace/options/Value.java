package dev.millrace.options;

import dev.millrace.api.internal.Checks;
import dev.millrace.api.internal.Durations;
import dev.millrace.protocol.From;
import dev.millrace.protocol.Refusal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One value as it was given, with conversions that say where an unfit one came from. */
public final class Value {
    private final String text;
    private final String origin;

    /** @param origin the flag, variable or line, as the subject of a sentence */
    Value(String text, String origin) {
        this.text = text;
        this.origin = origin;
    }

    public String text() {
        return text;
    }

    public String origin() {
        return origin;
    }

    public String chainName() {
        try {
            return Checks.chainName(text);
        } catch (IllegalArgumentException e) {
            throw new Refusal("%s is wrong: %s".formatted(origin, e.getMessage()), e);
        }
    }

    public String topicName() {
        try {
            return Checks.topicName(text);
        } catch (IllegalArgumentException e) {
            throw new Refusal("%s is wrong: %s".formatted(origin, e.getMessage()), e);
        }
    }

    public String addresses() {
        List<String> addresses =
                Arrays.stream(text.split(",", -1)).map(String::strip).toList();
        Pattern form = Pattern.compile("(?:\\w+://)?(?:[\\w.-]+|\\[[\\w:.%]+]):([0-9]{1,5})");
        for (String address : addresses) {
            Matcher parts = form.matcher(address);
            if (!parts.matches() || Integer.parseInt(parts.group(1)) > 65_535) {
                throw unfit("HOST:PORT, or several separated by commas");
            }
        }
        return String.join(",", addresses);
    }

    public Path path() {
        if (text.isBlank()) {
            throw unfit("a path");
        }
        if (text.equals("~") || text.startsWith("~/")) {
            throw unfit("written in full, since only a shell knows what ~ means");
        }
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw unfit("a path that this system can hold. For letters beyond ASCII, set LC_ALL=C.UTF-8");
        }
    }

    public int number(int min, int max) {
        if (text.matches("[0-9]{1,10}")) {
            long number = Long.parseLong(text);
            if (number >= min && number <= max) {
                return (int) number;
            }
        }
        throw unfit("a whole number from %d to %d".formatted(min, max));
    }

    /** A size, written as for {@code -Xmx} or as Kubernetes and people do: 512m, 512Mi, 512 MB. All are powers of two. */
    public long bytes(int leastMebibytes) {
        Matcher size = Pattern.compile("(?i)([0-9]{1,7}) ?([mg])i?b?").matcher(text);
        if (!size.matches()) {
            throw unfit("a whole number and m or g, such as 512m");
        }
        long mebibytes = Long.parseLong(size.group(1)) * (size.group(2).equalsIgnoreCase("g") ? 1024 : 1);
        if (mebibytes < leastMebibytes) {
            throw unfit("at least " + leastMebibytes + "m");
        }
        return mebibytes << 20;
    }

    public boolean isTrue() {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw unfit("true or false");
        }
        return Boolean.parseBoolean(text);
    }

    public Duration duration() {
        Duration duration = Durations.parse(text).orElseThrow(() -> unfit(Durations.FORM));
        if (duration.isZero()) {
            throw unfit("at least 1ms");
        }
        return duration;
    }

    /** Kafka's clients hold a timeout as an int of milliseconds. */
    public Duration timeout() {
        Duration duration = duration();
        if (duration.compareTo(Duration.ofDays(24)) > 0) {
            throw unfit("at most 24d");
        }
        return duration;
    }

    public <E extends Enum<E>> E choice(Class<E> type) {
        List<String> spellings = new ArrayList<>();
        for (E choice : type.getEnumConstants()) {
            String spelling = Option.spell(choice.name());
            if (spelling.equalsIgnoreCase(text)) {
                return choice;
            }
            spellings.add(spelling);
        }
        throw unfit(String.join(" or ", spellings));
    }

    /** Ten digits would be seconds, and fewer a date or an offset, so neither passes for a time in 1970. */
    public long epochMillis() {
        String time = text.strip();
        try {
            return time.matches("[0-9]{12,14}")
                    ? Long.parseLong(time)
                    : ZonedDateTime.parse(time.replaceFirst(" ", "T"))
                            .toInstant()
                            .toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            throw unfit("a time with its offset, such as 2026-03-01T00:00:00Z, or epoch milliseconds, such as"
                    + " 1772323200000");
        }
    }

    public From start() {
        if (text.equalsIgnoreCase("earliest")) {
            return new From.Earliest();
        }
        if (text.equalsIgnoreCase("latest")) {
            return new From.Latest();
        }
        long epochMillis;
        try {
            epochMillis = ZonedDateTime.parse(text).toInstant().toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            throw unfit("earliest, latest or a time with its offset, such as 2026-03-01T00:00:00Z");
        }
        // Kafka reads negative timestamps as "latest", "earliest" and the like.
        if (epochMillis < 0) {
            throw unfit("in 1970 or later");
        }
        return new From.Timestamp(epochMillis);
    }

    private Refusal unfit(String expected) {
        return new Refusal("%s is '%s', but must be %s.".formatted(origin, text, expected));
    }
}
