package dev.millrace.runtime.internal.inspect.stored;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.internal.print.Printer;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class StateTextTest {
    @Test
    void theLinesOfAStepAddUpToItsBytes() {
        var step = new StateSizes.StepSize("a/b", "kind", 1, 30, 12, List.of(new StateSizes.TableSize("t", 1, 18)));
        var bytes = new ByteArrayOutputStream();

        StateText.print(new StateSizes("c", 1, 1, 30, List.of(step)), new Printer(new PrintStream(bytes, true, UTF_8)));

        assertThat(bytes.toString(UTF_8)).containsPattern("outside tables.* 12");
    }
}
