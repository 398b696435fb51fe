package dev.millrace.operators.cut;

import dev.millrace.api.internal.Step;
import dev.millrace.operators.plan.Plan;
import dev.millrace.protocol.Cut;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.protocol.bytes.MalformedBytes;
import dev.millrace.state.checkpoint.Manifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** What one attempt withholds because of where its name began, and what was withheld before. Owned by the sink thread. */
public final class Withholding {
    private static final String CUT = "cut";

    /** The part of a manifest that has an entry for each step, which begins with its label. */
    public static final String WITHHELD = "withheld";

    private final List<byte[]> stored;
    private final Map<String, Withheld> steps;
    private final Rules rules;
    private final LateStarts lateStarts;

    private Withholding(Plan plan, Cut cut, List<byte[]> stored, Map<String, Withheld> steps, List<byte[]> late) {
        lateStarts = new LateStarts(late);
        this.stored = stored;
        this.steps = steps;
        rules = new Rules(plan, cut, this::of);
    }

    /** For a name that is about to begin here. */
    public Withholding(Plan plan, Cut cut) {
        this(plan, cut, List.of());
    }

    /** @param lateStarts each a {@link LateStarts#entry} */
    public Withholding(Plan plan, Cut cut, List<byte[]> lateStarts) {
        this(plan, cut, List.of(encode(cut)), new TreeMap<>(), lateStarts);
    }

    public static Withholding restore(Plan plan, Manifest manifest) {
        Cut cut = cut(manifest).orElse(Cut.NONE);
        Map<String, Withheld> steps = new TreeMap<>();
        decode(manifest, WITHHELD, in -> Map.entry(in.readString(), Withheld.readFrom(in)))
                .forEach(step -> steps.put(step.getKey(), step.getValue()));
        return new Withholding(plan, cut, manifest.part(CUT), steps, manifest.part(LateStarts.PART));
    }

    /** Where the state in a checkpoint began. */
    public static Optional<Cut> cut(Manifest manifest) {
        return decode(manifest, CUT, Cut::readFrom).stream().findFirst();
    }

    /** For one task of the step. Call it before the tasks start. */
    public Gate gate(Step step) {
        List<Rule> its = rules.byStep.getOrDefault(step.label(), List.of());
        return new Gate(step, its, its.isEmpty() ? new Withheld() : of(step.label()), lateStarts);
    }

    /** Call it once every task has answered the barrier, and before the next is requested. */
    public void addTo(Map<String, List<byte[]>> parts) {
        if (!stored.isEmpty()) {
            parts.put(CUT, stored);
        }
        if (!lateStarts.stored.isEmpty()) {
            parts.put(LateStarts.PART, lateStarts.stored);
        }
        List<byte[]> entries = new ArrayList<>();
        steps.forEach((step, withheld) -> {
            ByteWriter out = new ByteWriter().writeString(step);
            withheld.writeTo(out);
            entries.add(out.toByteArray());
        });
        if (!entries.isEmpty()) {
            parts.put(WITHHELD, entries);
        }
    }

    /** By step, the final rows withheld since the name began, up to the last barrier. */
    public Map<String, Long> counts() {
        Map<String, Long> counts = new TreeMap<>();
        steps.forEach((step, withheld) -> counts.put(step, withheld.rows.get()));
        return counts;
    }

    /** In words, each kind of result that is withheld. */
    public List<String> describe() {
        List<String> lines = new ArrayList<>();
        rules.byStep.forEach((step, its) -> its.forEach(rule -> lines.add(step + ": " + rule.describe())));
        return lines;
    }

    /** Whether the step withholds anything. */
    public boolean affects(Step step) {
        return rules.byStep.containsKey(step.label());
    }

    /** Whether later steps learn only from this one, and through memory, which of its rows are missing. */
    public boolean tellsLaterSteps(Step step) {
        return rules.byStep.getOrDefault(step.label(), List.of()).stream().anyMatch(Rule::unforeseen);
    }

    /** The steps that would have remembered something from before the cut, and withhold nothing. */
    public List<String> unjudged() {
        return List.copyOf(rules.unjudged);
    }

    /** Whether the cut may have cost an output topic a row of this event time. */
    public boolean mayLack(String topic, long timeMillis) {
        Doubt doubt = rules.written.get(topic);
        return doubt != null && doubt.touches(timeMillis, timeMillis);
    }

    private Withheld of(String step) {
        return steps.computeIfAbsent(step, none -> new Withheld());
    }

    private static byte[] encode(Cut cut) {
        ByteWriter out = new ByteWriter();
        cut.writeTo(out);
        return out.toByteArray();
    }

    private static <T> List<T> decode(Manifest manifest, String part, Function<ByteReader, T> decoder) {
        try {
            return manifest.part(part).stream()
                    .map(bytes -> {
                        ByteReader in = new ByteReader(bytes);
                        T value = decoder.apply(in);
                        in.requireEnd();
                        return value;
                    })
                    .toList();
        } catch (MalformedBytes e) {
            throw new Refusal(
                    "The part '%s' of checkpoint '%s' cannot be read: %s."
                            .formatted(part, manifest.name(), e.getMessage()),
                    e);
        }
    }
}
