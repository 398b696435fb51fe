package dev.millrace.testbench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.millrace.formats.SchemaRegistry;
import dev.millrace.testbench.RegistryContents.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * A schema registry on loopback, for tests. It serves the part of Confluent's REST API that serializers use, for Avro, at the
 * default compatibility level, {@code BACKWARD}. It can also fail in the ways that a real one does. Thread-safe.
 */
public final class EmbeddedRegistry implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpServer server;
    private final RegistryContents contents = new RegistryContents();
    private final List<String> requests = new ArrayList<>();
    private @Nullable String authorization;
    private int outageStatus;

    private EmbeddedRegistry(HttpServer server) {
        this.server = server;
        server.createContext("/", this::serve);
        server.start();
    }

    /** Starts an empty registry on a free port. The caller closes it. */
    public static EmbeddedRegistry start() {
        try {
            return new EmbeddedRegistry(HttpServer.create(loopback(), 0));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * As {@link #start}, over HTTPS.
     *
     * @param context holds a certificate for 127.0.0.1, and trusts those of the clients if they need one
     * @param clientCertificates whether a client needs one
     */
    public static EmbeddedRegistry startWithTls(SSLContext context, boolean clientCertificates) {
        try {
            HttpsServer server = HttpsServer.create(loopback(), 0);
            server.setHttpsConfigurator(new HttpsConfigurator(context) {
                @Override
                public void configure(HttpsParameters connection) {
                    SSLParameters parameters = context.getDefaultSSLParameters();
                    parameters.setNeedClientAuth(clientCertificates);
                    connection.setSSLParameters(parameters);
                }
            });
            return new EmbeddedRegistry(server);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    /** A new client with nothing in its cache. */
    public SchemaRegistry client() {
        return SchemaRegistry.at(url());
    }

    /**
     * Adds a version to a subject, whether or not it is compatible, and returns its id.
     *
     * @param references subjects whose latest versions define the names that the schema uses
     */
    public synchronized int register(String subject, String schema, String... references) {
        return contents.add(subject, schema, contents.referencesTo(List.of(references)));
    }

    /** Gives a schema a chosen id, as for messages that were captured elsewhere. */
    public synchronized void put(int id, String schema) {
        contents.put(id, schema);
    }

    /** The subject's schemas, oldest first. */
    public synchronized List<String> versions(String subject) {
        return contents.schemas(subject);
    }

    /** Answers every request with this HTTP status until {@link #recover}. */
    public synchronized void failWith(int status) {
        outageStatus = status;
    }

    /** Ends {@link #failWith}. */
    public synchronized void recover() {
        outageStatus = 0;
    }

    /** Whether clients are refused when they register a new schema. */
    public synchronized void readOnly(boolean readOnly) {
        contents.readOnly(readOnly);
    }

    /** Answers 401 unless a request's {@code Authorization} header is exactly this. */
    public synchronized void requireAuthorization(String header) {
        authorization = header;
    }

    /** Each request so far as its method and its raw path, such as {@code GET /schemas/ids/1}. */
    public synchronized List<String> requests() {
        return List.copyOf(requests);
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private synchronized void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] request = exchange.getRequestBody().readAllBytes();
            int status = 200;
            Object answer;
            try {
                answer = answer(exchange, request);
            } catch (Failure e) {
                status = e.status();
                answer = Map.of("error_code", e.code(), "message", String.valueOf(e.getMessage()));
            }
            byte[] body = JSON.writeValueAsBytes(answer);
            exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
            // On a connection that is kept, the JDK's server waits 40 ms between the headers and the body.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Object answer(HttpExchange exchange, byte[] request) throws IOException {
        String method = exchange.getRequestMethod();
        String rawPath = exchange.getRequestURI().getRawPath();
        requests.add(method + " " + rawPath);
        if (outageStatus != 0) {
            throw new Failure(outageStatus, "The registry was told to fail");
        }
        if (authorization != null
                && !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            throw new Failure(401, "Unauthorized");
        }
        List<String> path = Stream.of(rawPath.substring(1).split("/", -1))
                .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
                .toList();
        JsonNode body = JSON.readTree(request);
        if ((method + " " + rawPath).matches("GET /schemas/ids/\\d{1,10}")) {
            return contents.byId(Long.parseLong(path.get(2)));
        }
        String route =
                rawPath.replaceFirst("^/subjects/[^/]+", "/subjects/S").replaceFirst("/(\\d{1,9}|latest)$", "/V");
        return switch (method + " " + route) {
            case "POST /subjects/S" -> contents.find(path.get(1), body);
            case "POST /subjects/S/versions" -> contents.register(path.get(1), body);
            case "GET /subjects/S/versions" -> contents.versionNumbers(path.get(1));
            case "GET /subjects/S/versions/V" -> contents.version(path.get(1), path.get(3));
            default -> throw new Failure(404, "HTTP 404 Not Found");
        };
    }

    private static InetSocketAddress loopback() throws IOException {
        return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0);
    }
}
