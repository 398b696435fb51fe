package dev.millrace.testbench.fuzz;

import static dev.millrace.testbench.fuzz.Bytes.afterChoice;
import static dev.millrace.testbench.fuzz.Bytes.choice;
import static dev.millrace.testbench.fuzz.Bytes.choosing;
import static dev.millrace.testbench.fuzz.Bytes.require;
import static dev.millrace.testbench.fuzz.Bytes.requireSame;
import static dev.millrace.testbench.fuzz.Bytes.texts;
import static dev.millrace.testbench.fuzz.Bytes.written;

import dev.millrace.api.internal.Graph;
import dev.millrace.api.internal.Step;
import dev.millrace.operators.cut.LateStarts;
import dev.millrace.operators.cut.Withholding;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Cut;
import dev.millrace.protocol.From;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.Until;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.MalformedBytes;
import dev.millrace.protocol.log.InputRecord;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.Outcome;
import dev.millrace.runtime.internal.upgrade.Edits;
import dev.millrace.source.ReadSettings;
import dev.millrace.state.checkpoint.CheckpointReader;
import dev.millrace.state.checkpoint.CheckpointTargets;
import dev.millrace.state.checkpoint.Manifest;
import dev.millrace.state.checkpoint.RetainedList;
import dev.millrace.state.checkpoint.Section;
import dev.millrace.state.codec.Codec;
import dev.millrace.state.codec.KeyGroups;
import dev.millrace.state.keyed.TableSpec;
import dev.millrace.testbench.internal.Simulation;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A real checkpoint of {@link EveryStep}, whose pieces are the samples of two targets. */
final class StoredChain {
    private static final ReadSettings READ =
            new ReadSettings(new From.Earliest(), Until.STOPPED, Duration.ofDays(1), false);
    private static final StoredChain INSTANCE = new StoredChain();

    private final Graph graph = Graph.of(EveryStep.chain());
    private final List<Section> sections = new ArrayList<>();
    private final Map<String, List<byte[]>> parts = new TreeMap<>();
    private final CommitRecord commit;

    private StoredChain() {
        try (Simulation simulation = withInput()) {
            simulation.start(graph, 1, READ);
            simulation.settle();
            List<InputRecord> commits =
                    simulation.cluster().read(CommitRecord.log(Simulation.NAME).topic());
            CommitRecord last = CommitRecord.read(commits.get(commits.size() - 1));
            CheckpointReader reader =
                    new CheckpointReader(simulation.environment().store(), last);
            reader.replay(sections::add);
            parts.putAll(reader.manifest().parts());
            commit = new CommitRecord(
                    last.chain(), last.number(), last.checkpoint(), last.timeMillis(), false, List.of());
        }
        // What a chain has only after a replay or an upgrade.
        Cut cut = new Cut(List.of(new Cut.Entry(new Partition("sales", 0), 1, 0, 5)), true);
        parts.put("cut", List.of(written(cut::writeTo)));
        parts.put(
                Withholding.WITHHELD,
                List.of(written(out -> out.writeString("all/sessions")
                        .writeUnsigned(1)
                        .writeUnsigned(1)
                        .writeSigned(0))));
        parts.put(
                LateStarts.PART,
                List.of(written(out -> out.writeString("all/sliding").writeSigned(9))));
        parts.put(Edits.PART, texts("--drop-input old"));
        parts.remove(RetainedList.PART);
    }

    /** An input chooses the codec of a table's keys or values, and is one of them. */
    static Target<Object> tableEntries() {
        Plan plan = new Plan(INSTANCE.graph, Simulation.NAME);
        List<Codec<Object>> codecs = new ArrayList<>();
        List<byte[]> samples = new ArrayList<>();
        for (Step step : plan.statefulSteps()) {
            for (TableSpec<?, ?> table : plan.operator(step).tables()) {
                INSTANCE.lastEntry(step, table).forEach((codec, sample) -> {
                    samples.add(choosing(codecs.size(), sample));
                    codecs.add(codec);
                });
            }
        }
        return new Target<>(
                Mutator.BINARY,
                samples,
                input -> CodecTargets.readAll(choice(input, codecs)::read, afterChoice(input)),
                MalformedBytes.class,
                (input, value) -> {
                    // A sketch or a set has many forms, in which the same items differ in order.
                    Codec<Object> codec = choice(input, codecs);
                    byte[] once = written(out -> codec.write(value, out));
                    byte[] twice = written(out -> codec.write(CodecTargets.readAll(codec::read, once), out));
                    requireSame("the size when written again", once.length, twice.length);
                });
    }

    /**
     * An input chooses one of the manifest's parts or one section, and replaces it. The chain must then recover and commit,
     * or end with a refusal.
     */
    static Target<Long> recovery() {
        List<byte[]> pieces = new ArrayList<>();
        INSTANCE.parts.values().forEach(entries -> entries.stream().limit(1).forEach(pieces::add));
        INSTANCE.sections.forEach(section -> pieces.add(section.changes()));
        return new Target<>(
                Mutator.BINARY,
                IntStream.range(0, pieces.size())
                        .mapToObj(i -> choosing(i, pieces.get(i)))
                        .toList(),
                input -> INSTANCE.recover(choice(input, pieces), afterChoice(input)),
                Refusal.class,
                (input, commits) -> require("the chain has committed", commits > 0),
                32 << 20);
    }

    /** Recovers from a checkpoint in which the first entry of a part is something else. */
    static void recoverWith(String part, byte[] entry) throws IOException {
        INSTANCE.recover(INSTANCE.parts.get(part).get(0), entry);
    }

    /** Returns the number of commits that followed. */
    @SuppressWarnings("ReferenceEquality") // Pieces may have equal bytes.
    private long recover(byte[] piece, byte[] replacement) throws IOException {
        UnaryOperator<byte[]> swap = bytes -> bytes == piece ? replacement : bytes;
        Map<String, List<byte[]>> changed = new TreeMap<>();
        parts.forEach(
                (name, entries) -> changed.put(name, entries.stream().map(swap).toList()));
        byte[] file = CheckpointTargets.encode(
                new Manifest(commit.chain(), commit.checkpoint(), Optional.empty(), Optional.empty(), changed),
                sections.stream()
                        .map(old -> new Section(
                                old.step(), old.table(), old.firstGroup(), old.endGroup(), swap.apply(old.changes())))
                        .toList());
        try (Simulation simulation = withInput()) {
            String log = CommitRecord.log(Simulation.NAME).topic();
            simulation.cluster().create(log, 1, Map.of("cleanup.policy", "compact"));
            simulation.append(log, 0, commit.encode());
            simulation.environment().store().replace(commit.checkpoint(), file);
            simulation.start(graph, 1, READ);
            for (int round = 0;
                    round < 10_000
                            && simulation.commits() == 0
                            && simulation.outcome().isEmpty();
                    round++) {
                simulation.run(1);
            }
            simulation.outcome().ifPresent(StoredChain::refuse);
            return simulation.commits();
        }
    }

    private static void refuse(Outcome outcome) {
        if (outcome.kind() != Outcome.Kind.REFUSED || outcome.trace() != null) {
            throw new AssertionError(outcome.message(), outcome.trace());
        }
        throw new Refusal(outcome.message());
    }

    @SuppressWarnings("unchecked") // Each codec is given only what it has read.
    private Map<Codec<Object>, byte[]> lastEntry(Step step, TableSpec<?, ?> table) {
        Map<Codec<Object>, byte[]> entry = new LinkedHashMap<>();
        for (Section section : sections) {
            if (section.step().equals(step.label()) && section.table().equals(table.name())) {
                section.replay(0, KeyGroups.COUNT, new Section.Changes() {
                    @Override
                    public void put(long slice, int hash, ByteReader key, ByteReader value) {
                        entry.put((Codec<Object>) table.keys(), key.readRaw(key.remaining()));
                        entry.put((Codec<Object>) table.values(), value.readRaw(value.remaining()));
                    }

                    @Override
                    public void remove(long slice, int hash, ByteReader key) {}

                    @Override
                    public void drop(long slice, int firstGroup, int endGroup) {}
                });
            }
        }
        return entry;
    }

    private static Simulation withInput() {
        Simulation simulation = new Simulation(1);
        EveryStep.INPUTS.forEach(topic -> simulation.cluster().create(topic, 1, Map.of()));
        EveryStep.feed(simulation);
        return simulation;
    }
}
