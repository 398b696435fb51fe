package dev.millrace.testbench.formats;

import static dev.millrace.testbench.formats.Messages.decode;
import static dev.millrace.testbench.formats.Messages.encode;
import static dev.millrace.testbench.formats.Messages.frame;
import static dev.millrace.testbench.formats.Messages.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.millrace.api.Chain;
import dev.millrace.api.Format;
import dev.millrace.api.Layer;
import dev.millrace.api.Pipeline;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.api.Unavailable;
import dev.millrace.api.Undecodable;
import dev.millrace.formats.Avro;
import dev.millrace.formats.SchemaRegistry;
import dev.millrace.formats.Text;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.Partition;
import dev.millrace.testbench.EmbeddedRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The client against servers on loopback that these tests start. */
class RegistryClientTest {
    private record Row(long id) {}

    private static final String SCHEMA = record("Row", "id:'long'");
    private static final byte[] SEVEN = frame(1, new byte[] {14});

    @AutoClose
    private final EmbeddedRegistry server = withRow(EmbeddedRegistry.start());

    private final List<HttpServer> stubs = new ArrayList<>();

    @AfterEach
    void stopStubs() {
        stubs.forEach(stub -> stub.stop(0));
    }

    @ParameterizedTest
    @ValueSource(ints = {500, 502, 503, 504, 408, 429})
    void troubleInTheRegistryIsAnOutageAndIsNotRemembered(int status) {
        Format<Row> format = Avro.of(Row.class, server.client());
        server.failWith(status);

        assertThatThrownBy(() -> decode(format, SEVEN))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining(server.url() + " answered HTTP " + status);
        assertThatThrownBy(() -> encode(format, new Row(7))).isInstanceOf(Unavailable.class);
        server.recover();
        assertThat(decode(format, SEVEN)).isEqualTo(new Row(7));
        server.failWith(status);
        assertThat(decode(format, SEVEN)).as("from the cache").isEqualTo(new Row(7));
    }

    @Test
    void aBrokenConnectionAndABodyThatStallsAreOutages() throws IOException {
        String broken = stub(exchange -> {
            throw new IOException("hang up");
        });
        String stalling = stub(exchange -> {
            exchange.sendResponseHeaders(200, 100);
            exchange.getResponseBody().flush();
        });

        assertThatThrownBy(() -> read(SchemaRegistry.at(broken)))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("cannot be reached");
        assertThatThrownBy(() -> read(SchemaRegistry.at(stalling).timeout(Duration.ofMillis(100))))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("100 ms");
    }

    @Test
    void theNextUrlIsTriedAndThenPreferred() {
        try (EmbeddedRegistry down = EmbeddedRegistry.start()) {
            down.failWith(503);
            Format<Row> format = Avro.of(Row.class, SchemaRegistry.at(down.url() + "/, " + server.url()));

            assertThat(encode(format, decode(format, SEVEN))).isEqualTo(SEVEN);
            assertThat(down.requests()).containsExactly("GET /schemas/ids/1");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            404 | <html>Not found</html>                  | does not answer GET /schemas/ids/1 as a schema registry would
            404 | {"error_code":404,"message":"No route"} | with error 404: No route
            200 | <html>Please log in</html>              | as a schema registry would (HTTP 200)
            200 | {"schema":"{nonsense"}                  | a schema that Avro cannot read
            """)
    void aServerThatIsNoRegistryStopsTheChainAndSpoilsNoRecord(int status, String body, String problem)
            throws IOException {
        String url = stub(answer(status, body));

        assertThatIllegalStateException()
                .isThrownBy(() -> read(SchemaRegistry.at(url)))
                .withMessageContaining(problem);
    }

    @Test
    void aHugeAnswerIsRefusedAndARedirectIsNotFollowed() throws IOException {
        String huge = stub(answer(200, " ".repeat(5 << 20)));
        String redirecting = stub(exchange -> {
            exchange.getResponseHeaders().set("Location", server.url() + "/schemas/ids/1");
            answer(307, "{}").handle(exchange);
        });

        assertThatIllegalStateException()
                .isThrownBy(() -> read(SchemaRegistry.at(huge)))
                .withMessageContaining("over 4 MiB");
        assertThatIllegalStateException()
                .isThrownBy(() -> read(SchemaRegistry.at(redirecting).basicAuth("u", "p")))
                .withMessageContaining("HTTP 307");
        assertThat(server.requests()).isEmpty();
    }

    @Test
    void theIdOfAProtobufSchemaIsBadData() throws IOException {
        String url = stub(answer(200, "{\"schemaType\":\"PROTOBUF\",\"schema\":\"message Row {}\"}"));

        assertThatThrownBy(() -> read(SchemaRegistry.at(url)))
                .isInstanceOf(Undecodable.class)
                .hasMessage("the schema with the id 1 is not an Avro schema");
    }

    @Test
    void aFollowerThatLagsIsAskedAgainWhateverTheWritersClockSaysButNotForEachOfAFlood() throws IOException {
        List<String> asked = new CopyOnWriteArrayList<>();
        String url = stub(exchange -> {
            String path = exchange.getRequestURI().getPath();
            boolean known = asked.contains(path) && path.matches(".*/[12]");
            asked.add(path);
            (known ? answer(200, "{\"schema\":\"\\\"long\\\"\"}") : answer(404, "{\"error_code\":40403}"))
                    .handle(exchange);
        });
        Format<Long> format = Avro.of(Long.class, SchemaRegistry.at(url));

        assertThat(decode(format, seven(1, System.currentTimeMillis() + 60_000)))
                .isEqualTo(7);
        for (int id = 10; id < 30; id++) {
            InputRecord old = seven(id, 0);
            assertThatThrownBy(() -> decode(format, old)).isInstanceOf(Undecodable.class);
        }
        assertThat(asked).hasSizeLessThan(30);
        assertThat(decode(format, seven(2, System.currentTimeMillis()))).isEqualTo(7);
    }

    private static InputRecord seven(int id, long writtenMillis) {
        return new InputRecord(
                new Partition("in", 0), 0, 0, writtenMillis, null, frame(id, new byte[] {14}), List.of());
    }

    @Test
    void referencesAreFetchedOnceEachWhateverTheirSubjectsAreCalled() {
        record Money(long cents) {}
        record Line(Money price) {}
        record Order(Line line, Money total) {}
        String odd = "a/b c?d#é+%";
        server.register(odd, record("common.Money", "cents:'long'"));
        server.register("line", record("common.Line", "price:'common.Money'"), odd);
        int id = server.register(
                "orders-value", record("Order", "line:'common.Line'", "total:'common.Money'"), "line", odd);
        Format<Order> format = Avro.of(Order.class, server.client().autoRegister(false));

        Order order = decode(format, frame(id, new byte[] {2, 4}));

        assertThat(order).isEqualTo(new Order(new Line(new Money(1)), new Money(2)));
        assertThat(server.requests())
                .containsExactly(
                        "GET /schemas/ids/" + id,
                        "GET /subjects/line/versions/1",
                        "GET /subjects/a%2Fb%20c%3Fd%23%C3%A9%2B%25/versions/1");
        assertThat(format.encode(order, () -> "orders")).isEqualTo(frame(id, new byte[] {2, 4}));
    }

    @Test
    void withoutAutoRegistrationNothingIsRegistered() {
        Format<Row> format = Avro.of(Row.class, configured(server, "auto-register", "false"));

        assertThatIllegalStateException()
                .isThrownBy(() -> format.prepare(() -> "new"))
                .withMessageContainingAll(
                        "The subject 'new-value' has no version that Row fits", "auto-registration is off");
        assertThat(server.requests()).doesNotContain("POST /subjects/new-value/versions");
    }

    @Test
    void aPasswordIsSentAndAWrongOneIsNeitherAnOutageNorQuoted() {
        server.requireAuthorization("Basic " + Base64.getEncoder().encodeToString("shop:pä:ss".getBytes(UTF_8)));

        assertThat(read(configured(server, "user", "shop", "password", "pä:ss")))
                .isEqualTo(new Row(7));
        assertThatIllegalStateException()
                .isThrownBy(() -> read(server.client().basicAuth("shop", "hunter2")))
                .withMessageContaining("(HTTP 401). Check the credentials")
                .withMessageNotContaining("hunter2");
        assertThatIllegalStateException()
                .isThrownBy(() -> read(server.client()))
                .withMessageContaining("Give it a user and a password, or a token");
    }

    @Test
    void aTokenIsAskedForEachRequest() {
        var token = new AtomicReference<>("first");
        Format<Row> format = Avro.of(Row.class, server.client().bearerAuth(token::get));

        server.requireAuthorization("Bearer first");
        assertThat(decode(format, SEVEN)).isEqualTo(new Row(7));
        server.requireAuthorization("Bearer second");
        token.set("second");
        assertThat(encode(format, new Row(7))).isEqualTo(SEVEN);
    }

    @Test
    void aTokenFileIsReadForEachRequest(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "first\r\n");
        Format<Row> format = Avro.of(Row.class, configured(server, "token-file", file.toString()));

        server.requireAuthorization("Bearer first");
        assertThat(decode(format, SEVEN)).isEqualTo(new Row(7));
        server.requireAuthorization("Bearer second");
        Files.writeString(file, "second");
        assertThat(encode(format, new Row(7))).isEqualTo(SEVEN);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            url           | http://shop:hunter2@127.0.0.1 | 'registry-url' is wrong: a registry's URL is logged
            url           | 127.0.0.1:8081/hunter2        | 'registry-url' is wrong: a registry's URL is http://
            url           | ''                            | Set the parameter 'registry-url'
            token         | hunter2 X-Other: 1            | 'registry-token' is wrong
            user          | shop:hunter2                  | cannot hold a colon
            password      | hunter2                       | the parameter 'registry-user' with its password
            subjects      | Topic                         | it must be topic, record or topic-record
            auto-register | no                            | it must be true or false
            timeout       | 5                             | 'registry-timeout' is wrong
            ca-file       | no-such-file.pem              | the file cannot be read
            """, quoteCharacter = '`')
    void aWrongSettingIsNamedAndNotQuoted(String name, String value, String problem) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> configured(server, name, value.replace("''", "")))
                .withMessageContaining(problem)
                .withMessageNotContaining("hunter2");
    }

    @Test
    void theEnvironmentIsReadAtTheFirstUse() {
        SchemaRegistry registry = SchemaRegistry.fromEnvironment();
        try {
            // Properties win, so that the machine's own variables cannot lead this test anywhere.
            System.setProperty("schema.registry.url", "");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> read(registry))
                    .withMessageContaining("Set the variable SCHEMA_REGISTRY_URL");
            System.setProperty("schema.registry.url", server.url());
            assertThat(read(registry)).isEqualTo(new Row(7));
        } finally {
            System.clearProperty("schema.registry.url");
        }
    }

    @Test
    void tlsChecksTheServerAndCanProveTheClient(@TempDir Path folder) throws Exception {
        Path store = folder.resolve("keys.p12");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", store.toString()));
        command.addAll(List.of(
                "-genkeypair -storepass changeit -alias a -keyalg EC -dname CN=test -ext san=ip:127.0.0.1".split(" ")));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), "changeit".toCharArray());
        String ca = Files.writeString(
                        folder.resolve("ca.pem"),
                        "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                                .formatted(Base64.getMimeEncoder()
                                        .encodeToString(keys.getCertificate("a").getEncoded())))
                .toString();
        KeyManagerFactory own = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        own.init(keys, "changeit".toCharArray());
        TrustManagerFactory trusted = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trusted.init(keys);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);

        try (EmbeddedRegistry open = withRow(EmbeddedRegistry.startWithTls(context, false));
                EmbeddedRegistry mutual = withRow(EmbeddedRegistry.startWithTls(context, true))) {
            assertThat(read(configured(open, "ca-file", ca))).isEqualTo(new Row(7));
            assertThatIllegalStateException()
                    .isThrownBy(() -> read(open.client()))
                    .withMessageStartingWith("TLS with the schema registry");
            assertThatIllegalStateException()
                    .as("a name that the certificate lacks")
                    .isThrownBy(() -> read(SchemaRegistry.at(open.url().replace("127.0.0.1", "localhost"))
                            .tls(context)))
                    .withMessageStartingWith("TLS with the schema registry");
            assertThat(read(configured(
                            mutual, "ca-file", ca, "keystore", store.toString(), "keystore-password", "changeit")))
                    .isEqualTo(new Row(7));
            assertThatThrownBy(() -> read(configured(mutual, "ca-file", ca)))
                    .isInstanceOfAny(IllegalStateException.class, Unavailable.class);
        }
    }

    private static EmbeddedRegistry withRow(EmbeddedRegistry registry) {
        registry.register("out-value", SCHEMA);
        return registry;
    }

    private static Row read(SchemaRegistry registry) {
        return decode(Avro.of(Row.class, registry), SEVEN);
    }

    /** As a pipeline gets it from its parameters. */
    private static SchemaRegistry configured(EmbeddedRegistry server, String... namesAndValues) {
        Map<String, String> given = new HashMap<>(Map.of("registry-url", server.url()));
        for (int i = 0; i < namesAndValues.length; i += 2) {
            given.put("registry-" + namesAndValues[i], namesAndValues[i + 1]);
        }
        AtomicReference<SchemaRegistry> registry = new AtomicReference<>();
        Source<String> source = Source.ofIngestionTime("in", Text.whole(), Duration.ZERO);
        Pipeline.of("test", "", params -> {
                    registry.set(SchemaRegistry.from(params));
                    return Chain.of(
                            "test", Layer.of("copy", in -> in.read(source).writeTo(Topic.of("out", String.class))));
                })
                .chain(given);
        return registry.get();
    }

    private String stub(HttpHandler handler) throws IOException {
        HttpServer stub =
                HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        stubs.add(stub);
        stub.createContext("/", handler);
        stub.start();
        return "http://127.0.0.1:" + stub.getAddress().getPort();
    }

    private static HttpHandler answer(int status, String body) {
        return exchange -> {
            try (exchange) {
                byte[] bytes = body.getBytes(UTF_8);
                exchange.sendResponseHeaders(status, bytes.length);
                exchange.getResponseBody().write(bytes);
            }
        };
    }
}
