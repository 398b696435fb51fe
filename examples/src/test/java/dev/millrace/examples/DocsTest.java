package dev.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual's code true: the build compiles every line of it. */
class DocsTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern JAVA_BLOCK = Pattern.compile("```java\\n(.*?)```", Pattern.DOTALL);
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\(([^):#]+)(#[^)]*)?\\)");

    static Stream<Path> pages() throws IOException {
        return Stream.concat(
                Stream.of("README.md", "README.zh-CN.md", "CONTRIBUTING.md").map(ROOT::resolve),
                files(ROOT.resolve("docs"), ".md").stream());
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyJavaBlockIsQuotedFromASourceFileAndEveryLinkLeadsSomewhere(Path page) throws IOException {
        StringBuilder sources = new StringBuilder();
        for (Path file : files(Path.of("src"), ".java")) {
            sources.append(squeeze(Files.readString(file)));
        }
        String text = Files.readString(page);

        assertThat(JAVA_BLOCK.matcher(text).results().map(block -> block.group(1)))
                .filteredOn(block -> sources.indexOf(squeeze(block)) < 0)
                .isEmpty();
        assertThat(LOCAL_LINK.matcher(text).results().map(link -> page.resolveSibling(link.group(1))))
                .allMatch(Files::exists);
    }

    private static String squeeze(String code) {
        return code.replaceAll("\\s+", "");
    }

    private static List<Path> files(Path directory, String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }
}
