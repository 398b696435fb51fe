package dev.millrace.runtime.internal.cli;

import dev.millrace.api.internal.Graph;
import dev.millrace.options.Option;
import dev.millrace.options.Value;
import dev.millrace.options.Values;
import dev.millrace.protocol.Refusal;
import dev.millrace.runtime.internal.Environment;
import dev.millrace.runtime.internal.Settings;
import dev.millrace.runtime.internal.monitor.ChainMonitor;
import dev.millrace.runtime.internal.monitor.Monitor;
import dev.millrace.runtime.internal.web.Monitoring;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@code --http-port} turns on for a run. Without it, no class of the server or of Micrometer is loaded. */
record Watch(Monitor monitor, @Nullable Monitoring serving) implements AutoCloseable {
    /** @throws Refusal if the port cannot be had. Call it before anything is fenced. */
    static Watch open(Values values, Graph graph, Settings settings, Environment environment, PrintStream err) {
        Optional<Value> portOption = values.find(Option.HTTP_PORT);
        if (portOption.isEmpty()) {
            return new Watch(Monitor.OFF, null);
        }
        int port = portOption.get().number(0, 65_535);
        String host = values.get(Option.HTTP_ADDRESS).text();
        ChainMonitor monitor = new ChainMonitor(graph, settings, environment.clock());
        try {
            InetAddress address = InetAddress.getByName(host);
            Monitoring serving = new Monitoring(new InetSocketAddress(address, port), monitor, environment.threads());
            String literal = address.getHostAddress();
            err.printf(
                    "%s: status at http://%s:%s/%n",
                    settings.name(), literal.contains(":") ? "[" + literal + "]" : literal, serving.port());
            return new Watch(monitor, serving);
        } catch (IOException e) {
            throw new Refusal(
                    "Cannot serve on port %s of '%s': %s. Change --http-port or --http-address."
                            .formatted(port, host, e.getMessage()),
                    e);
        }
    }

    @Override
    public void close() {
        if (serving != null) {
            serving.close();
        }
    }
}
