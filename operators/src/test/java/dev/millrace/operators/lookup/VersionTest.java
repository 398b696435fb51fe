package dev.millrace.operators.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operators.operator.StepCodecs;
import dev.millrace.protocol.bytes.ByteReader;
import dev.millrace.protocol.bytes.ByteWriter;
import dev.millrace.state.codec.Codec;
import java.util.List;
import org.junit.jupiter.api.Test;

class VersionTest {
    record Before(long id, String text) {}

    record After(String body, long id) {}

    @Test
    void aComponentThatIsUnknownStaysSoUnderItsNewName() {
        Codec<Version> before = Version.codec(StepCodecs.value(Before.class));
        ByteWriter out = new ByteWriter();
        before.write(new Version(new Moment(1, null), new Before(7, "?"), List.of("text", "elsewhere")), out);

        Version read = Version.codec(StepCodecs.value(After.class))
                .readerFor(before.schema().replace("text", "body"))
                .apply(new ByteReader(out.toByteArray()));

        assertThat(read.row()).isEqualTo(new After("?", 7));
        assertThat(read.unknown()).containsExactly("body", "elsewhere");
    }
}
