package dev.millrace.testbench.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.protocol.log.Header;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.OutputRecord;
import dev.millrace.protocol.log.Partition;
import dev.millrace.state.store.Store;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * All that a release left in a checkpoint directory and in Kafka, as one zip file: {@code store/}, and {@code
 * topics.json}. A released file is never written again.
 */
final class Golden {
    static final Path DIRECTORY = Path.of("src/test/golden");

    private static final ObjectMapper JSON = new ObjectMapper();

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record StoredHeader(String name, byte[] value) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record StoredRecord(long offset, long timestamp, byte[] key, byte[] value, List<StoredHeader> headers) {}

    private record StoredPartition(long end, List<StoredRecord> records) {}

    private record StoredTopic(String name, String id, boolean compacts, List<StoredPartition> partitions) {}

    private record Contents(long clockMillis, List<StoredTopic> topics) {}

    private Golden() {}

    /** The file of that name, of every release. */
    static List<Path> ofEachRelease(String name) throws IOException {
        try (Stream<Path> releases = Files.list(DIRECTORY)) {
            return releases.map(release -> release.resolve(name + ".zip"))
                    .sorted()
                    .toList();
        }
    }

    static void write(ReplayRig rig, Path file) throws IOException {
        assertThat(file).doesNotExist();
        Files.createDirectories(file.getParent());
        List<StoredTopic> topics = rig.cluster.names().stream()
                .map(name -> topic(rig.cluster, name))
                .toList();
        try (FileSystem zip = FileSystems.newFileSystem(file, Map.of("create", true))) {
            Files.write(
                    zip.getPath("topics.json"),
                    JSON.writeValueAsBytes(new Contents(rig.scheduler.epochMillis(), topics)));
            copyOut(rig.directory, zip.getPath("store"));
        }
    }

    static void read(Path file, ReplayRig rig) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(file)) {
            Contents contents = JSON.readValue(Files.readAllBytes(zip.getPath("topics.json")), Contents.class);
            rig.scheduler.setClock(contents.clockMillis);
            contents.topics.forEach(topic -> load(topic, rig.cluster));
            copyIn(zip.getPath("store"), rig.directory);
        }
    }

    private static StoredTopic topic(MemoryCluster cluster, String name) {
        var info = cluster.describe(List.of(name)).get(name);
        List<StoredPartition> partitions = info.partitions().stream()
                .map(cluster::log)
                .map(log -> new StoredPartition(
                        log.highWatermark,
                        log.records.values().stream().map(Golden::stored).toList()))
                .toList();
        return new StoredTopic(
                name, info.id(), cluster.settings(List.of(name)).get(name).compacts(), partitions);
    }

    private static StoredRecord stored(InputRecord record) {
        List<StoredHeader> headers = record.headers().stream()
                .map(header -> new StoredHeader(header.name(), header.value()))
                .toList();
        return new StoredRecord(record.offset(), record.timestampMillis(), record.key(), record.value(), headers);
    }

    private static void load(StoredTopic topic, MemoryCluster cluster) {
        cluster.create(
                topic.name, topic.partitions.size(), Map.of("cleanup.policy", topic.compacts ? "compact" : "delete"));
        assertThat(cluster.describe(List.of(topic.name)).get(topic.name).id()).isEqualTo(topic.id);
        for (int index = 0; index < topic.partitions.size(); index++) {
            MemoryLog log = cluster.log(new Partition(topic.name, index));
            for (StoredRecord record : topic.partitions.get(index).records) {
                List<Header> headers = record.headers.stream()
                        .map(header -> new Header(header.name, header.value))
                        .toList();
                log.highWatermark = record.offset;
                log.reveal(log.reserve(
                        new OutputRecord(topic.name, index, record.key, record.value, headers), record.timestamp));
            }
            log.highWatermark = topic.partitions.get(index).end;
        }
    }

    private static void copyOut(Store store, Path directory) throws IOException {
        Files.createDirectories(directory);
        for (String name : store.list()) {
            store.copyOut(name, directory.resolve(name));
        }
        for (String name : store.children()) {
            copyOut(store.child(name), directory.resolve(name));
        }
    }

    private static void copyIn(Path directory, Store store) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            for (Path entry : entries.toList()) {
                String name = entry.getFileName().toString();
                if (Files.isDirectory(entry)) {
                    copyIn(entry, store.child(name));
                } else {
                    store.copyIn(name, entry);
                }
            }
        }
    }
}
