package dev.millrace.testbench.fuzz;

import dev.millrace.formats.internal.avro.WriterSchemaTarget;
import dev.millrace.operators.measure.SketchTarget;
import dev.millrace.options.OptionTargets;
import dev.millrace.runtime.internal.inspect.stored.KeyTextTarget;
import dev.millrace.runtime.internal.kept.NoteTarget;
import dev.millrace.runtime.internal.promote.JournalTarget;
import dev.millrace.runtime.internal.replay.ReplayTargets;
import dev.millrace.state.checkpoint.CheckpointTargets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;

/** Every target, as {@code docs/fuzzing.md} lists them. */
@SuppressWarnings("ImmutableEnumChecker") // The factories hold nothing.
enum Targets {
    COMMIT_RECORD(ProtocolTargets::commitRecord, 3000),
    RECORD_HEADER(ProtocolTargets::recordHeader, 3000),
    CHECKPOINT_FILE(CheckpointTargets::file, 2000),
    MANIFEST(CheckpointTargets::manifest, 2000),
    BASE(CheckpointTargets::base, 1000),
    RETAINED(CheckpointTargets::retained, 1000),
    CHANGES(CheckpointTargets::changes, 2000),
    COMMITTED_MARK(SmallFileTargets::committedMark, 1000),
    NOTE(NoteTarget::create, 1000),
    REPLAY(ReplayTargets::description, 1000),
    BASELINE(ReplayTargets::baseline, 1000),
    PROMOTION(JournalTarget::create, 1000),
    STATE_VALUE(CodecTargets::values, 3000),
    STATE_SCHEMA(CodecTargets::schemas, 200),
    OPERATOR_STATE(StoredChain::tableEntries, 4000),
    SKETCH(SketchTarget::create, 2000),
    RECOVERY(StoredChain::recovery, 40),
    JSON(JsonTargets::flat, 1500),
    JSON_NESTED(JsonTargets::nested, 1000),
    DELIMITED(TextTargets::delimited, 1000),
    DEBEZIUM(CdcTargets::debezium, 1000),
    CANAL(CdcTargets::canal, 1000),
    MAXWELL(CdcTargets::maxwell, 1000),
    DEBEZIUM_AVRO(AvroTargets::debezium, 500),
    AVRO(AvroTargets::framed, 1500),
    AVRO_SCHEMA(WriterSchemaTarget::create, 500),
    OFFSET_LIST(TextTargets::offsetList, 1000),
    UPGRADE_FLAG(TextTargets::upgradeFlag, 1000),
    OPTION_VALUE(OptionTargets::values, 1000),
    CONFIG_FILE(OptionTargets::configFile, 300),
    STATE_KEY(KeyTextTarget::create, 300);

    private interface Factory {
        Target<?> create() throws IOException;
    }

    /** How many mutants the default build tries. */
    final int mutants;

    private final Factory factory;

    Targets(Factory factory, int mutants) {
        this.factory = factory;
        this.mutants = mutants;
    }

    static Targets named(String word) {
        for (Targets target : values()) {
            if (target.word().equals(word)) {
                return target;
            }
        }
        throw new IllegalArgumentException("There is no target '%s'. See scripts/fuzz --list.".formatted(word));
    }

    String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Also proves that each sample is accepted, which loads what the parser needs. */
    Target<?> open() {
        try {
            Target<?> target = factory.create();
            for (byte[] sample : target.samples()) {
                if (!target.accepts(sample)) {
                    throw new AssertionError(
                            "A sample is refused, yet gives " + target.parser().parse(sample));
                }
            }
            return target;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
