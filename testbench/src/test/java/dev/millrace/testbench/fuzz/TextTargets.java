package dev.millrace.testbench.fuzz;

import static dev.millrace.testbench.fuzz.Bytes.afterChoice;
import static dev.millrace.testbench.fuzz.Bytes.choice;
import static dev.millrace.testbench.fuzz.Bytes.choosing;
import static dev.millrace.testbench.fuzz.Bytes.require;
import static dev.millrace.testbench.fuzz.Bytes.requireSame;
import static dev.millrace.testbench.fuzz.Bytes.text;
import static dev.millrace.testbench.fuzz.Bytes.texts;

import dev.millrace.api.Format;
import dev.millrace.api.Undecodable;
import dev.millrace.formats.Delimited;
import dev.millrace.formats.Time;
import dev.millrace.options.OffsetList;
import dev.millrace.protocol.Refusal;
import dev.millrace.protocol.log.Partition;
import dev.millrace.runtime.internal.upgrade.Edit;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Delimited lines, and what operators type. */
final class TextTargets {
    record Sale(
            long id,
            String item,
            BigDecimal price,
            Double ratio,
            Boolean paid,
            @Time(zone = "Europe/Berlin") Instant soldAt,
            Status state) {}

    private TextTargets() {}

    static Target<List<Sale>> delimited() {
        Format<Sale> format = Delimited.of(Sale.class).nullText("\\N").header();
        return new Target<>(
                Mutator.TEXT,
                texts(
                        "7,\"%s, \"\"a\"\"\",12.50,1e3,true,2025-03-01 20:00:00,NEW".formatted(Formats.PRIVATE),
                        "\ufeffitem,id,price,ratio,paid,sold_at,state\r\n\u8336 ,-8,,\\N,0,,\r\n\r\n\"a\nb\",9,1,2,f,2025-03-01T20:00:00Z,NEW"),
                input -> {
                    try {
                        return Formats.decode(format, null, input);
                    } catch (IllegalStateException e) {
                        // The one input that is meant to halt a chain, since later records would be misread.
                        if (e.getMessage().contains("stands in a record of its own")) {
                            throw new Undecodable(e.getMessage());
                        }
                        throw e;
                    }
                },
                Undecodable.class,
                (input, sales) -> Formats.requireRoundTrip(format, sales));
    }

    static Target<Map<Partition, Long>> offsetList() {
        List<String> inputs = List.of("events");
        return new Target<>(
                Mutator.TEXT,
                texts("events:0=120,events:1=95", "0:7 1:8", "a.b-c-0@5; a.b-c/12 = 900000000000\n3=0"),
                input -> OffsetList.parse("--from", text(input), inputs),
                Refusal.class,
                (input, offsets) -> {
                    requireSame("read back", offsets, OffsetList.parse("--from", OffsetList.format(offsets), inputs));
                    Set<String> numbers =
                            Set.copyOf(List.of(text(input).split("[^0-9]+0*(?=[0-9])|^0*(?=[0-9])|[^0-9]+", -1)));
                    offsets.forEach((partition, offset) -> require(
                            "each number is a whole one of the text",
                            numbers.contains(offset.toString())
                                    && numbers.contains(Integer.toString(partition.index()))));
                });
    }

    /** An input chooses the flag, and is its value. */
    static Target<Edit> upgradeFlag() {
        List<Edit.Verb> verbs = List.of(Edit.Verb.values());
        List<byte[]> values = texts("dws/a%20b:list/seen@2", "dws/a:old=new", "events");
        return new Target<>(
                Mutator.TEXT,
                IntStream.range(0, verbs.size())
                        .mapToObj(i -> choosing(i, values.get(i)))
                        .toList(),
                input -> Edit.parse(choice(input, verbs), text(afterChoice(input))),
                IllegalArgumentException.class,
                (input, edit) -> requireSame(
                        "read back", edit, Edit.parse(edit.verb(), edit.flag().split(" ", 2)[1])));
    }
}
