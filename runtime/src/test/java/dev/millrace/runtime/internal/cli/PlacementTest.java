package dev.millrace.runtime.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.Chain;
import dev.millrace.api.Layer;
import dev.millrace.api.Pipeline;
import dev.millrace.api.Source;
import dev.millrace.api.Topic;
import dev.millrace.formats.Json;
import dev.millrace.operators.plan.Plan;
import dev.millrace.options.Invocation;
import dev.millrace.protocol.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
    record Tick(long at) {}

    private static final Source<Tick> IN = Source.ofMillis("in", Json.of(Tick.class), Tick::at, Duration.ZERO);
    private static final Topic<Tick> A = Topic.of("a", Tick.class);
    private static final Topic<Tick> B = Topic.of("b", Tick.class);
    private static final Topic<Tick> C = Topic.of("c", Tick.class);
    private static final Topic<Tick> FAR = Topic.of("far", Tick.class).writtenBy("billing");

    private static final Pipeline PIPELINE = Pipeline.of(
            "p",
            "Four layers.",
            params -> Chain.of(
                    "whole",
                    Layer.of("ods", in -> in.read(IN).writeTo(A)),
                    Layer.of("dwd", in -> in.read(A).writeTo(B)),
                    Layer.of(
                            "dws",
                            in -> in.read(A).union(in.read(B)).union(in.read(B)).writeTo(C)),
                    Layer.of("side", in -> in.read(IN).union(in.read(FAR)).writeTo(Topic.of("d", Tick.class)))));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --name n                                                  | far<billing in
            --upstream billing=billing-eu                             | far<billing-eu in
            --upstream billing-eu                                     | far<billing-eu in
            --name n --layers ods,dwd                                 | in
            --name n --layers dwd,dws --upstream one                  | a<one
            --name n --layers dws --upstream ods=one,dwd=two          | a<one b<two
            --name n --layers dws --upstream one,b=two                | a<one b<two
            --name n --layers dws --upstream dwd=one,b=two,a=one      | a<one b<two
            --name n --layers ods --upstream ods=n,dwd=two            | in
            --name n --layers dwd,side --upstream a=one               | a<one far<billing in
            """)
    void eachOpenTopicIsReadOnceFromItsChain(String options, String sources) {
        assertThat(sources(options, Map.of())).isEqualTo(sources);
    }

    @Test
    void inputsThatReachAnotherChainAreReadInStep() {
        assertThat(plan("--name n", Map.of()).alignedWith("in")).isEmpty();
        assertThat(plan("--name n --layers ods,dwd,dws", Map.of()).alignedWith("in"))
                .isEmpty();
        assertThat(plan("--name n --layers ods", Map.of()).alignedWith("in")).containsExactly("in");
        assertThat(plan("--name n --layers dwd --upstream one", Map.of()).alignedWith("a"))
                .containsExactly("a");
    }

    @Test
    void variablesSayTheSameAndMayHaveSpaces() {
        var variables = Map.of("MILLRACE_LAYERS", "dws, side", "MILLRACE_UPSTREAM", "ods = one, dwd = two");

        assertThat(sources("--name n", variables)).isEqualTo("a<one b<two far<billing in");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --layers ods                                   | --layers needs a --name of its own
            --name n --layers odz                          | has no layer 'odz'. Its layers are: dwd, dws, ods, side.
            --name n --layers ods,                         | has no layer ''
            --name n --layers ods,dws --upstream two       | leaves out layer 'dwd', which both reads from those layers and feeds 'dws'
            --name n --layers dwd                          | No layer that runs here writes topic 'a'
            --name n --layers dwd --upstream n             | from chain 'n', which is this one
            --name n --layers dwd --upstream x=one         | names 'x', which is no topic
            --name n --layers dwd --upstream a=../x        | '../x' cannot name a chain
            --name n --layers dws --upstream one,two       | gives two chains for every topic
            --name n --layers ods --upstream one           | no layer that runs here reads another chain's topic
            """)
    void aMistakeIsRefusedByName(String options, String message) {
        assertThatThrownBy(() -> sources(options, Map.of()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    @Test
    void anotherChainsTopicHasOneDeclarationAndNoTimeOfItsOwn() {
        Source<Tick> plain = Source.ofMillis("far", Json.of(Tick.class), Tick::at, Duration.ZERO);

        assertThatThrownBy(() -> Chain.of(
                        "x",
                        Layer.of("l", in -> in.read(FAR).union(in.read(plain)).writeTo(A))))
                .hasMessageContaining("declarations that differ");
        assertThatThrownBy(() -> Chain.of(
                        "x",
                        Layer.of(
                                "l",
                                in -> in.read(FAR)
                                        .union(in.read(FAR.writtenBy("other")))
                                        .writeTo(A))))
                .hasMessageContaining("declarations that differ");
        assertThatThrownBy(() -> Source.writtenBy("billing", A).maxJump(Duration.ofMinutes(1)))
                .hasMessageContaining("takes its time from chain 'billing'");
    }

    private static Plan plan(String options, Map<String, String> variables) {
        String[] args = ("run --bootstrap-servers b:1 --checkpoint-dir d " + options).split(" ", -1);
        Job job = Job.of(new Invocation(Commands.parse(List.of(PIPELINE), false, args), variables, warning -> {}));
        return new Plan(job.graph(), job.settings().name());
    }

    private static String sources(String options, Map<String, String> variables) {
        return plan(options, variables).sources().stream()
                .map(source -> source.topic() + (source.writer() == null ? "" : "<" + source.writer()))
                .sorted()
                .collect(Collectors.joining(" "));
    }
}
