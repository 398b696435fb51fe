package dev.millrace.formats;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.Params;
import dev.millrace.formats.internal.avro.RegistryClient;
import dev.millrace.formats.internal.avro.RegistrySettings;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A schema registry that speaks Confluent's REST API. Nothing is contacted until a chain needs a schema. Formats that share
 * one instance share its cache. Immutable; {@code docs/avro.md} lists the settings.
 */
public final class SchemaRegistry {
    /** Under which subject the schema of a topic's records is registered. A later release may add constants. */
    public enum Subjects {
        /** {@code TOPIC-value} and {@code TOPIC-key}. */
        TOPIC,
        /** The record's full name. */
        RECORD,
        /** {@code TOPIC-NAME}, with the record's full name. */
        TOPIC_RECORD
    }

    private final Supplier<RegistrySettings> settings;
    private volatile @Nullable RegistryClient client;

    private SchemaRegistry(Supplier<RegistrySettings> settings) {
        this.settings = settings;
    }

    /**
     * A registry with the default settings and no login.
     *
     * @param urls one or more {@code http} or {@code https} URLs, separated by commas, which are tried in turn
     */
    public static SchemaRegistry at(String urls) {
        RegistrySettings settings = RegistrySettings.at(urls);
        return new SchemaRegistry(() -> settings);
    }

    /** Takes its settings from the parameters {@code registry-url}, {@code registry-user} and so on. */
    public static SchemaRegistry from(Params params) {
        RegistrySettings settings = RegistrySettings.read(
                name -> params.text("registry-" + name, ""), name -> "the parameter 'registry-" + name + "'");
        return new SchemaRegistry(() -> settings);
    }

    /**
     * Takes its settings from the variables {@code SCHEMA_REGISTRY_URL}, {@code SCHEMA_REGISTRY_USER} and so on, or from
     * system properties such as {@code schema.registry.url}, which win. They are read at the first use, so this suits a
     * constant.
     */
    public static SchemaRegistry fromEnvironment() {
        UnaryOperator<String> variable =
                name -> "SCHEMA_REGISTRY_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
        return new SchemaRegistry(() -> RegistrySettings.read(
                name -> System.getProperty(
                        "schema.registry." + name.replace('-', '.'),
                        System.getenv().getOrDefault(variable.apply(name), "")),
                name -> "the variable " + variable.apply(name)));
    }

    /** Logs in by HTTP Basic authentication, in place of any earlier login. */
    public SchemaRegistry basicAuth(String user, String password) {
        Supplier<String> header = RegistrySettings.basic(user, password);
        return with(settings -> settings.withAuthorization(header));
    }

    /**
     * Logs in with a bearer token, in place of any earlier login.
     *
     * @param token is asked for each request, from any thread; it may throw {@link dev.millrace.api.Unavailable}
     */
    public SchemaRegistry bearerAuth(Supplier<String> token) {
        Supplier<String> header = RegistrySettings.bearer(requireNonNull(token));
        return with(settings -> settings.withAuthorization(header));
    }

    /** Replaces the JVM's default trust and client certificates. The host's name is always verified. */
    public SchemaRegistry tls(SSLContext context) {
        requireNonNull(context);
        return with(settings -> settings.withTls(context));
    }

    /** The default is {@link Subjects#TOPIC}. */
    public SchemaRegistry subjects(Subjects subjects) {
        requireNonNull(subjects);
        return with(settings -> settings.withSubjects(subjects));
    }

    /** Whether a schema that its subject lacks is registered, which is the default, or stops the chain. */
    public SchemaRegistry autoRegister(boolean register) {
        return with(settings -> settings.withAutoRegister(register));
    }

    /** How long a request may take before it counts as an outage. The default is 10 s. */
    public SchemaRegistry timeout(Duration timeout) {
        if (timeout.toMillis() <= 0) {
            throw new IllegalArgumentException("The timeout is %s, but must be at least 1 ms.".formatted(timeout));
        }
        return with(settings -> settings.withTimeout(timeout));
    }

    private SchemaRegistry with(UnaryOperator<RegistrySettings> change) {
        return new SchemaRegistry(() -> change.apply(settings.get()));
    }

    RegistryClient client() {
        RegistryClient known = client;
        if (known == null) {
            synchronized (this) {
                known = client;
                if (known == null) {
                    known = new RegistryClient(settings.get());
                    client = known;
                }
            }
        }
        return known;
    }
}
