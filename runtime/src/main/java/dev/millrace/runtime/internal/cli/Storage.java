package dev.millrace.runtime.internal.cli;

import dev.millrace.options.Option;
import dev.millrace.options.Value;
import dev.millrace.options.Values;
import dev.millrace.protocol.Refusal;
import dev.millrace.state.backends.StateSettings;
import dev.millrace.state.store.DirectoryStore;
import dev.millrace.state.store.S3Provider;
import dev.millrace.state.store.Store;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.UUID;

/** Reads the options that say where checkpoints and working files go. Each method refuses a mistake in them. */
final class Storage {
    private static final String S3 = "s3://";

    private Storage() {}

    /** The checkpoint directory, whose children are the names. */
    static Store checkpoints(Values values) {
        Value location = values.get(Option.CHECKPOINT_DIR);
        if (!isOnS3(location)) {
            // Another kind of URL would make a fine name for a local directory.
            if (location.text().matches("(?s)(?i:s3[an]?:/.*)|\\w[\\w+.-]+://.*")) {
                throw new Refusal("%s must be a directory or s3://BUCKET/PREFIX.".formatted(location.origin()));
            }
            // Otherwise a forgotten "s3://" would leave the checkpoints on a disk that nobody means to keep.
            for (Option option : List.of(Option.S3_ENDPOINT, Option.S3_REGION, Option.S3_PATH_STYLE)) {
                values.find(option).ifPresent(given -> {
                    throw new Refusal("%s is given, but %s does not begin with s3://."
                            .formatted(given.origin(), location.origin()));
                });
            }
            return new DirectoryStore(location.path());
        }
        var settings = new S3Provider.Settings(
                values.find(Option.S3_ENDPOINT).map(Storage::endpoint),
                values.find(Option.S3_REGION).map(Storage::region),
                values.get(Option.S3_PATH_STYLE).isTrue());
        return ServiceLoader.load(S3Provider.class)
                .findFirst()
                .orElseThrow(() -> new Refusal(("%s is on S3, but this jar lacks that module. Add the dependency"
                                + " dev.millrace:millrace-s3, and merge META-INF/services if the jar is shaded.")
                        .formatted(location.origin())))
                .open(location.text(), settings);
    }

    /** The local directory in which each name has its working files. */
    static Path work(Values values) {
        Value directory = values.find(Option.STATE_DIR).orElseGet(() -> values.get(Option.CHECKPOINT_DIR));
        if (values.find(Option.STATE_DIR).isPresent() || !isOnS3(directory)) {
            return directory.path();
        }
        if (values.get(Option.STATE).choice(StateSettings.Backend.class) == StateSettings.Backend.ROCKSDB) {
            throw new Refusal("RocksDB works on a local disk. With checkpoints on S3, give it one with --state-dir.");
        }
        // Made only to read a base that RocksDB wrote. Its library is unpacked there, so the name must not be
        // guessable.
        return Path.of(System.getProperty("java.io.tmpdir"), "millrace-" + UUID.randomUUID());
    }

    private static boolean isOnS3(Value location) {
        return location.text().startsWith(S3);
    }

    /** The text is never quoted, since a URL can hold a password. */
    private static URI endpoint(Value given) {
        String problem = "%s must be http://HOST[:PORT] or https://HOST[:PORT], with no user, path or query."
                .formatted(given.origin());
        if (!given.text().matches("https?://[^/@?#]+/?")) {
            throw new Refusal(problem);
        }
        try {
            URI uri = new URI(given.text()).parseServerAuthority();
            if (uri.getPort() > 65_535) {
                throw new Refusal(problem);
            }
            return uri;
        } catch (URISyntaxException e) {
            throw new Refusal(problem);
        }
    }

    /** It becomes part of a host name. */
    private static String region(Value given) {
        if (!given.text().matches("[A-Za-z0-9][A-Za-z0-9-]{0,62}")) {
            throw new Refusal("%s must be letters, digits and hyphens, such as eu-west-1.".formatted(given.origin()));
        }
        return given.text();
    }
}
