package dev.millrace.examples.secure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.examples.JobProcess;
import dev.millrace.examples.StatusPort;
import dev.millrace.examples.secure.Manual.Grant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The taxi chain on a broker with SASL, TLS and ACLs. */
@Tag("long")
class SecureIT {
    private static final Pattern NAMED_ACL = Pattern.compile("\\w+ on (Topic|Group|TransactionalId) '[^']+'");

    /** Both passwords end in it. */
    private static final String SECRET = "hunter2";

    @TempDir
    static Path directory;

    private static SecureBroker broker;
    private static Path config;
    private static int names;

    private final String name = "secure" + ++names;
    private final String in = name + "-in";
    private final String ods = name + "-ods";
    private final String dwd = name + "-dwd";
    private final String dws = name + "-dws";
    private int rides;

    @BeforeAll
    static void start() throws IOException {
        broker = new SecureBroker(directory);
        config = Files.writeString(
                directory.resolve("chain.properties"),
                Manual.settings()
                        .replace("/etc/millrace/truststore.p12", broker.keyStore.toString())
                        .replace("STORE-PASSWORD", SecureBroker.STORE_PASSWORD)
                        .replace("USER-PASSWORD", SecureBroker.PASSWORD));
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    SecureIT() {
        broker.createTopic(in);
        feed();
    }

    @Test
    void aChainRunsAndResumesWithTheDocumentedAclsAndShowsNoPassword() {
        allow(whole());
        List<String> verbose = List.of(
                "-Dorg.slf4j.simpleLogger.log.dev.millrace=trace",
                "-Dorg.slf4j.simpleLogger.log.org.apache.kafka=info");
        try (JobProcess job = start(verbose, "run", "--http-port=0")) {
            awaitRides(job);
            for (String path : List.of("/", "/status.json", "/metrics", "/health/ready")) {
                assertThat(StatusPort.get(job, path).body()).isNotBlank().doesNotContain(SECRET);
            }
            assertThat(job.output()).contains("sasl.jaas.config").doesNotContain(SECRET);
        }

        feed();
        allow(without(whole(), grant -> grant.operation().equals("Create")));
        assertThat(exit(0, "run", "--until=end")).contains("resumed").doesNotContain("WARN", "retrying");

        assertThat(broker.committed(dwd)).hasSize(rides).doesNotHaveDuplicates();
        assertThat(broker.committed(dws)).hasSize(rides).allMatch(row -> row.contains("\"rides\":1,"));
    }

    @Test
    void eachMissingAclIsNamedBeforeAnythingIsCommitted() {
        String upstream = name + "-up";
        allow(Manual.grants(
                "A chain", Map.of("NAME", List.of(upstream), "INPUT", List.of(in), "OUTPUT", List.of(ods))));
        exit(0, "run", "--name=" + upstream, "--layers=" + ods, "--until=end");
        List<Grant> all = Manual.grants(
                "A chain",
                Map.of(
                        "NAME", List.of(name),
                        "UPSTREAM", List.of(upstream),
                        "INPUT", List.of(ods),
                        "OUTPUT", List.of(dwd, dws)));
        String[] downstream = {"--layers=" + dwd + "," + dws, "--upstream=" + upstream, "--until=end"};

        // Create matters only until another of these runs has made the topics.
        for (Grant missing : without(all, SecureIT::isGroup).stream()
                .sorted(Comparator.comparing(grant -> !grant.operation().equals("Create")))
                .toList()) {
            allow(without(all, missing::equals));
            assertThat(namedIn(exit(2, "run", downstream))).containsExactlyInAnyOrderElementsOf(missing.phrases());
        }
        assertThat(broker.committed(name + ".commits")).isEmpty();

        allow(without(all, SecureIT::isGroup));
        assertThat(namedIn(exit(0, "run", downstream))).containsExactly("Read on Group '%s'".formatted(name));
        assertThat(broker.committed(dwd)).hasSize(rides);
    }

    @Test
    void everyOtherCommandWorksWithTheAclsDocumentedForIt() {
        allow(whole());
        exit(0, "run", "--until=caught-up");
        exit(0, "check");

        allow(documented("A reader"));
        assertThat(exit(0, "status")).contains(in);
        assertThat(exit(0, "tail", "--topic=" + dwd)).contains("total_cents");
        exit(0, "state");
        exit(0, "dead-letters");
        exit(0, "savepoint", "--label=before");
        assertThat(exit(2, "reset", "--to-savepoint=before", "--yes")).contains("Write on Topic '%s'".formatted(dwd));

        allow(documented("A replay"));
        exit(0, "replay", "--as=fix", "--from-start", "--until=caught-up");
        exit(0, "diff", "--as=fix");
        assertThat(exit(2, "promote", "--as=fix")).contains("Write on Topic '%s'".formatted(dws));

        allow(documented("A replay", "A chain"));
        exit(0, "promote", "--as=fix");
        assertThat(exit(2, "discard", "--as=fix")).contains("Delete on Topic '%s.fix.commits'".formatted(name));

        allow(documented("A replay", "Removing a replay"));
        assertThat(exit(0, "discard", "--as=fix")).contains(dwd + ".fix").doesNotContain("WARN");

        allow(whole());
        exit(0, "reset", "--to-group-offsets", "--yes");
    }

    @ParameterizedTest
    @CsvSource({"Read, Topic, -in", "Write, Topic, -dwd", "Write, TransactionalId, ''"})
    void anAclThatIsTakenFromARunningChainIsNamed(String operation, String kind, String suffix) {
        Grant taken = new Grant(operation, kind, List.of(suffix.isEmpty() ? "millrace." + name : name + suffix));
        allow(whole());
        try (JobProcess job = start(List.of(), "run")) {
            awaitRides(job);

            // Describe stays, so that it is the fetch or the write that fails.
            var left = Stream.concat(whole().stream(), Stream.of(new Grant("Describe", kind, taken.names())))
                    .flatMap(grant -> grant.acls().stream())
                    .filter(acl -> !taken.acls().contains(acl));
            broker.allowOnly(left.collect(Collectors.toSet()));
            feed();

            assertThat(job.awaitExit()).as(job.output()).isEqualTo(2);
            assertThat(job.output()).contains(taken.phrases());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required username="taxi" password="hunter2"; | Authentication failed
                    ssl.truststore.password=hunter2 | ssl.truststore.password
                    sasl.mechanism=SCRAM-SHA-256    | SCRAM-SHA-256
                    """)
    void aWrongSettingIsRefusedAndItsPasswordIsNotShown(String property, String expected) {
        assertThat(exit(2, "run", "--kafka=" + property)).contains(expected);
    }

    @Test
    void aBrokerWhoseCertificateIsNotTrustedIsRefused() {
        Path usual = Path.of(System.getProperty("java.home"), "lib", "security", "cacerts");

        assertThat(exit(
                        2,
                        "run",
                        "--kafka=ssl.truststore.location=" + usual,
                        "--kafka=ssl.truststore.password=changeit"))
                .contains("SSL handshake failed", "certification path");
    }

    private List<Grant> whole() {
        return documented("A chain");
    }

    private List<Grant> documented(String... headings) {
        var words = Map.of(
                "NAME",
                List.of(name),
                "REPLAY",
                List.of("fix"),
                "INPUT",
                List.of(in),
                "OUTPUT",
                List.of(ods, dwd, dws));
        return Stream.of(headings)
                .flatMap(heading -> Manual.grants(heading, words).stream())
                .toList();
    }

    /** One ride in each hour. */
    private void feed() {
        broker.send(
                in,
                IntStream.range(rides, rides + 10)
                        .mapToObj(id -> "{\"id\":%d,\"pickup_ms\":%d,\"dropoff_ms\":%d,\"total_cents\":700}"
                                .formatted(id, id * 3_600_000L, id * 3_600_000L + 1))
                        .toList());
        rides += 10;
    }

    private void awaitRides(JobProcess job) {
        job.awaitOutput("running from the start");
        job.await("it committed the rides", () -> broker.committed(dwd).size() == rides);
    }

    /** Returns all that the command printed. */
    private String exit(int status, String command, String... options) {
        try (JobProcess job = start(List.of(), command, options)) {
            assertThat(job.awaitExit()).as(job.output()).isEqualTo(status);
            assertThat(job.output()).doesNotContain(SECRET);
            return job.output();
        }
    }

    private JobProcess start(List<String> jvmOptions, String command, String... options) {
        List<String> words = new ArrayList<>(jvmOptions);
        words.addAll(List.of("-jar", JobProcess.JAR.toString(), command, "taxi", "--config=" + config));
        words.addAll(List.of(options));
        return JobProcess.startJava(
                words,
                Map.of(
                        "MILLRACE_BOOTSTRAP_SERVERS", broker.address(),
                        "MILLRACE_CHECKPOINT_DIR", directory.toString(),
                        "MILLRACE_CONNECT_TIMEOUT", "2m",
                        "MILLRACE_NAME", name,
                        "MILLRACE_PARAM_IN", in,
                        "MILLRACE_PARAM_ODS", ods,
                        "MILLRACE_PARAM_DWD", dwd,
                        "MILLRACE_PARAM_DWS", dws));
    }

    private static void allow(List<Grant> grants) {
        broker.allowOnly(grants.stream().flatMap(grant -> grant.acls().stream()).collect(Collectors.toSet()));
    }

    private static List<Grant> without(List<Grant> grants, Predicate<Grant> missing) {
        return grants.stream().filter(missing.negate()).toList();
    }

    private static boolean isGroup(Grant grant) {
        return grant.kind().equals("Group");
    }

    private static List<String> namedIn(String output) {
        return NAMED_ACL
                .matcher(output)
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
    }
}
