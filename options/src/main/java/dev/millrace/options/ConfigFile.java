package dev.millrace.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.protocol.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * Reads options from a properties file. {@link Properties} parses each entry; this class refuses what it would misread
 * in silence. Any line may hold a secret, so messages give line numbers and keys, and never a line's text.
 */
public final class ConfigFile {
    private static final int LIMIT_BYTES = 1 << 20;
    /** The escapes that {@link Properties#store} writes for printable text. */
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:[\\\\:=#! ]|u\\p{XDigit}{4})");

    private static final Pattern CONTINUED = Pattern.compile("(?:^|[\\s,=])\\\\$");
    private static final Pattern TRAILING_COMMENT = Pattern.compile("\\s#");
    private static final Pattern QUOTED = Pattern.compile("[\"'\u201c].*[\"'\u201d]");
    private static final Pattern KEY = Pattern.compile("[\\w.-]+");
    private static final Pattern WORDS = Pattern.compile("[\\p{L}._-]{1,60}");

    private final Path file;
    private final Values values = new Values();

    private ConfigFile(Path file) {
        this.file = file;
    }

    public static Values read(Path file) {
        return new ConfigFile(file).read();
    }

    private Values read() {
        List<String> lines = text().lines().map(String::strip).toList();
        int next = 0;
        while (next < lines.size()) {
            String line = lines.get(next++);
            if (line.isEmpty() || line.startsWith("#") || line.startsWith("!")) {
                continue;
            }
            int number = next;
            StringBuilder entry = new StringBuilder();
            while (CONTINUED.matcher(line).find()) {
                entry.append(line, 0, line.length() - 1);
                line = next < lines.size() ? lines.get(next++) : "";
            }
            add(entry.append(line).toString(), number);
        }
        return values;
    }

    private String text() {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LIMIT_BYTES + 1);
            if (bytes.length > LIMIT_BYTES) {
                throw unreadable("it is over the limit of 1 MiB");
            }
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            if (text.indexOf('\0') >= 0) {
                throw unreadable("it has zero bytes, as UTF-16 does. Save it as UTF-8");
            }
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            throw unreadable("it is not UTF-8 text. Save it as UTF-8");
        } catch (NoSuchFileException e) {
            throw unreadable("there is no such file");
        } catch (AccessDeniedException e) {
            throw unreadable("permission is denied");
        } catch (IOException e) {
            throw unreadable(String.valueOf(e.getMessage()));
        }
    }

    private void add(String entry, int line) {
        String unescaped = ESCAPE.matcher(entry).replaceAll("_");
        // Properties would turn C:\data\new into "C:data", a line break and "ew".
        if (unescaped.contains("\\")) {
            throw wrong(
                    line,
                    "has a single backslash. Write \\\\ for a backslash, or / in a path. To continue a line, end it with a space and a backslash");
        }
        Properties parsed = new Properties();
        try {
            parsed.load(new StringReader(entry));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        for (String key : parsed.stringPropertyNames()) {
            String value = parsed.getProperty(key);
            checkKey(key, value, line);
            // A password may hold anything.
            if (!key.startsWith(Values.KAFKA)) {
                if (TRAILING_COMMENT.matcher(unescaped).find()) {
                    throw wrong(line, "has a # after its value. Put a comment on its own line, or write \\#");
                }
                if (QUOTED.matcher(value).matches()) {
                    throw wrong(line, "has quotes, which would become part of the value. Remove them");
                }
            }
            values.put(key, value, "'%s' on line %d of %s".formatted(key, line, file));
        }
    }

    private void checkKey(String key, String value, int line) {
        if (key.equals(Option.CONFIG.key())) {
            throw wrong(line, "names another file, but only one is read");
        }
        if (Values.isKey(key) && KEY.matcher(key).matches()) {
            return;
        }
        // What does not look like a key and a value may be the wrapped end of a secret.
        if (!WORDS.matcher(key).matches() || value.replace("=", "").isEmpty()) {
            throw wrong(
                    line,
                    "is not KEY=VALUE with a known key. If it continues the line before, end that one with a space and a backslash");
        }
        throw wrong(
                line,
                ("has the unknown key '%s'. Use an option's name without the leading dashes, param.NAME, or kafka.NAME"
                                + " for a Kafka client property")
                        .formatted(key));
    }

    private Refusal wrong(int line, String problem) {
        return new Refusal("Line %d of %s %s.".formatted(line, file, problem));
    }

    private Refusal unreadable(String reason) {
        return new Refusal("Cannot read the configuration file %s: %s.".formatted(file, reason));
    }
}
