package dev.millrace.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What the standalone jar says about itself. */
class JarIT {
    private static final Pattern LISTED_PACKAGE = Pattern.compile("(?m)^[\\w/]+/(?= )");

    @Test
    void itPrintsItsVersion() {
        try (var job = JobProcess.start("--version")) {
            assertThat(job.awaitExit()).isZero();
            assertThat(job.stdout().lines()).containsExactly("Millrace " + System.getProperty("millrace.version"));
        }
    }

    @Test
    void itNamesTheLicenceOfEveryClass() throws IOException {
        try (JarFile jar = new JarFile(JobProcess.JAR.toFile())) {
            List<String> listed = LISTED_PACKAGE
                    .matcher(text(jar, "META-INF/THIRD-PARTY.txt"))
                    .results()
                    .map(MatchResult::group)
                    .toList();

            assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
                    .map(name -> name.replaceFirst("^META-INF/versions/\\d+/", ""))
                    .filteredOn(name -> listed.stream().noneMatch(name::startsWith))
                    .isEmpty();
            assertThat(text(jar, "META-INF/LICENSE")).contains("Apache License");
            assertThat(text(jar, "META-INF/LICENSE.txt")).contains("QOS.ch", "Gil Tene");
            assertThat(text(jar, "NOTICE")).contains("Apache Kafka");
        }
    }

    private static String text(JarFile jar, String name) throws IOException {
        return new String(jar.getInputStream(jar.getEntry(name)).readAllBytes(), UTF_8);
    }
}
