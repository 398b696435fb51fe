package dev.millrace.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.apache.kafka.common.utils.Utils;

/** A new directory for one command's logs and report, which stay, and its scratch files, which do not. */
record Workspace(Path logs, Path scratch) implements AutoCloseable {
    static Workspace create(Path root) throws IOException {
        Path parent = Files.createDirectories(root.resolve("benchmarks/target/runs"));
        String time = DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-").format(LocalDateTime.now(ZoneOffset.UTC));
        Path logs = Files.createTempDirectory(parent, time);
        System.err.println("Logs: " + logs);
        return new Workspace(logs, Files.createDirectory(logs.resolve("scratch")));
    }

    /** For the command line at this index. Those after the first keep their logs apart, since runs share names. */
    Workspace of(int index) throws IOException {
        return index == 0 ? this : new Workspace(Files.createDirectory(logs.resolve("then-" + index)), scratch);
    }

    /** Prints a paragraph or a table, and adds it to the report. */
    void report(String block) throws IOException {
        String text = block.strip() + "\n\n";
        System.out.print(text);
        Files.writeString(logs.resolve("report.md"), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    @Override
    public void close() throws IOException {
        Utils.delete(scratch.toFile());
    }
}
