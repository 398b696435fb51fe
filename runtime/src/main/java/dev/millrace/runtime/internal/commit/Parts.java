package dev.millrace.runtime.internal.commit;

import dev.millrace.operators.plan.Layout;
import dev.millrace.protocol.CommitRecord;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.bytes.MalformedBytes;
import dev.millrace.source.InputState;
import dev.millrace.state.checkpoint.Manifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Names the parts of a checkpoint's manifest. A step's part is named by its label, which always holds a slash. */
public final class Parts {
    /** Has an entry for each sample of {@code UpsertKeys}, and may be absent. */
    public static final String UPSERT_KEYS = "upsert-keys";

    public static final String INPUTS = "inputs";
    public static final String LAYOUT = "layout";

    /** Has an entry for each topic, as the commit record does. It outlasts that record, which compaction removes. */
    public static final String OUTPUTS = "outputs";

    private Parts() {}

    /** A map to which the steps' parts can be added. */
    public static Map<String, List<byte[]>> of(InputState inputs, Layout layout) {
        Map<String, List<byte[]>> parts = new HashMap<>();
        parts.put(INPUTS, List.of(inputs.encode()));
        parts.put(LAYOUT, List.of(layout.encode()));
        return parts;
    }

    public static InputState inputs(Manifest manifest) {
        return decode(manifest, INPUTS, InputState::decode);
    }

    public static Layout layout(Manifest manifest) {
        return decode(manifest, LAYOUT, Layout::decode);
    }

    /** Where the topics stood once the checkpoint was committed. None for the first of a chain that began cold. */
    public static List<CommitRecord.Output> outputs(Manifest manifest) {
        return outputs(manifest, OUTPUTS);
    }

    static List<CommitRecord.Output> outputs(Manifest manifest, String part) {
        return manifest.part(part).stream()
                .map(entry ->
                        decode(manifest, part, entry, bytes -> CommitRecord.Output.readFrom(new ByteReader(bytes))))
                .toList();
    }

    public static List<byte[]> encode(List<CommitRecord.Output> outputs) {
        List<byte[]> entries = new ArrayList<>();
        for (CommitRecord.Output output : outputs) {
            ByteWriter out = new ByteWriter();
            output.writeTo(out);
            entries.add(out.toByteArray());
        }
        return entries;
    }

    private static <T> T decode(Manifest manifest, String part, Function<byte[], T> decoder) {
        return decode(manifest, part, manifest.part(part).stream().findFirst().orElse(new byte[0]), decoder);
    }

    private static <T> T decode(Manifest manifest, String part, byte[] entry, Function<byte[], T> decoder) {
        try {
            return decoder.apply(entry);
        } catch (MalformedBytes e) {
            throw new Refusal(
                    "The %s of checkpoint '%s' cannot be read: %s.".formatted(part, manifest.name(), e.getMessage()),
                    e);
        }
    }
}
