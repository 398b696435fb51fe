package dev.millrace.examples;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** It lives here because this module sees all the others. */
class ModuleRulesTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.millrace");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    api       |
                    formats   | api
                    templates | api
                    protocol  | api
                    source    | api protocol
                    sink      | api protocol
                    state     | api protocol
                    s3        | protocol state
                    options   | api protocol
                    operators | api protocol formats source sink state
                    runtime   | api protocol formats source sink state operators options
                    flink     | api protocol source sink state operators options
                    """)
    void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
        String[] packages = Pattern.compile(" ")
                .splitAsStream(allowed == null ? module : module + " " + allowed)
                .map(name -> "dev.millrace." + name + "..")
                .toArray(String[]::new);

        noClasses()
                .that()
                .resideInAPackage(packages[0])
                .should()
                .dependOnClassesThat(resideInAPackage("dev.millrace..").and(not(resideInAnyPackage(packages))))
                .check(MAIN);
    }

    @Test
    void theApiNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage("dev.millrace.api..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.millrace.api..", "java..", "org.jspecify..")
                .check(MAIN);
    }

    @Test
    void templatesAndExamplesUseOnlyThePublicApi() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.millrace.templates..", "dev.millrace.examples..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.millrace..internal..",
                        "dev.millrace.protocol..",
                        "dev.millrace.source..",
                        "dev.millrace.sink..",
                        "dev.millrace.operators..",
                        "dev.millrace.options..",
                        "dev.millrace.state..")
                .check(MAIN);
    }

    @Test
    void theRuntimeSeesKafkaOnlyThroughItsOwnInterfaces() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.millrace.runtime..", "dev.millrace.operators..", "dev.millrace.state..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka..")
                .check(MAIN);
    }

    @Test
    void onlyTheS3ModuleNeedsTheAwsSdk() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.millrace.s3..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("software.amazon..", "dev.millrace.s3..")
                .check(MAIN);
    }

    @Test
    void nothingReflectsIntoKafka() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.millrace.protocol..", "dev.millrace.source..", "dev.millrace.sink..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.lang.reflect..", "org.apache.kafka..internals..")
                .check(MAIN);
    }

    @Test
    void theEngineReadsTheTimeOnlyFromItsClock() {
        noClasses()
                .that(resideInAnyPackage(
                                "dev.millrace.source..",
                                "dev.millrace.sink..",
                                "dev.millrace.state..",
                                "dev.millrace.operators..",
                                "dev.millrace.runtime.internal.*..")
                        .and(not(resideInAPackage("..cli"))))
                .should()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Instant.class, "now")
                .check(MAIN);
    }
}
