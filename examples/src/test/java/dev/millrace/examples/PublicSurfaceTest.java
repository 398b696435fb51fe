package dev.millrace.examples;

import static com.tngtech.archunit.core.domain.JavaModifier.ABSTRACT;
import static com.tngtech.archunit.core.domain.JavaModifier.FINAL;
import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.domain.JavaModifier.SYNTHETIC;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the public types able to grow without a break, as {@code docs/compatibility.md} promises. */
class PublicSurfaceTest {
    /** Each public package, and the directory of its module. */
    private static final Map<String, String> MODULES = Map.of(
            "dev.millrace.api", "api",
            "dev.millrace.formats", "formats",
            "dev.millrace.templates", "templates",
            "dev.millrace.runtime", "runtime",
            "dev.millrace.flink", "flink-runner",
            "dev.millrace.testbench", "testbench");

    /** The classes that exist to meet a library, and the package of its types that each may show. */
    private static final Map<String, String> LIBRARIES = Map.of(
            "Avro", "org.apache.avro",
            "SerdeFormat", "org.apache.kafka.common.serialization",
            "KafkaExtension", "org.junit.jupiter.api.extension",
            "Records", "org.apache.kafka.clients.consumer");

    private static final List<JavaClass> EXPORTED = new ClassFileImporter()
                    .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                    .withImportOption(location -> !location.contains("/internal/"))
                    .importPackages(MODULES.keySet())
                    .stream()
                    .filter(PublicSurfaceTest::isVisible)
                    .toList();

    @Test
    void noFurtherPackageIsPublicByAccident() {
        assertThat(EXPORTED)
                .extracting(JavaClass::getPackageName)
                .contains("dev.millrace.api", "dev.millrace.testbench")
                .isSubsetOf(MODULES.keySet());
    }

    @Test
    void onlyTemplatesCanBeExtended() {
        assertThat(EXPORTED)
                .filteredOn(type -> !type.isInterface() && !type.isEnum())
                .filteredOn(type -> !type.getModifiers().contains(FINAL))
                .allMatch(type -> type.getModifiers().contains(ABSTRACT))
                .allMatch(type -> type.getPackageName().equals("dev.millrace.templates"));
    }

    @Test
    void noRecordIsPublicSinceItCouldNeverGainAComponent() {
        assertThat(EXPORTED).filteredOn(JavaClass::isRecord).isEmpty();
    }

    @Test
    void noFieldIsVisibleButAnEnumsConstants() {
        assertThat(EXPORTED.stream().filter(type -> !type.isEnum()).flatMap(type -> type.getFields().stream()))
                .filteredOn(PublicSurfaceTest::isVisibleMember)
                .isEmpty();
    }

    @Test
    void everyPublicConstructorIsDeliberate() {
        assertThat(EXPORTED)
                .filteredOn(type -> type.getConstructors().stream()
                        .anyMatch(constructor -> constructor.getModifiers().contains(PUBLIC)))
                .extracting(JavaClass::getSimpleName)
                .containsExactlyInAnyOrder("Reject", "Unavailable", "Undecodable", "Records");
    }

    @Test
    void signaturesNameOnlyPublicTypesTheJdkAndChosenLibraries() {
        assertThat(EXPORTED.stream()
                        .flatMap(type -> namedBy(type)
                                .filter(named -> !mayName(type, named))
                                .map(named -> type.getName() + " shows " + named.getName())))
                .isEmpty();
    }

    @Test
    void everyTypeHasJavadoc() {
        assertThat(EXPORTED).filteredOn(type -> javadoc(type).isEmpty()).isEmpty();
    }

    @Test
    void everyInterfaceSaysWhoImplementsItAndHowItMayGrow() {
        Pattern promise = Pattern.compile("Millrace implements this, and may add methods"
                + "|(You implement|Millrace implements) this.*[Aa]ny method added later will have a default");

        assertThat(EXPORTED)
                .filteredOn(type -> type.isInterface() && !type.isAnnotation())
                .filteredOn(type -> !promise.matcher(javadoc(type)).find())
                .isEmpty();
    }

    @Test
    void everyEnumSaysThatItMayGrow() {
        assertThat(EXPORTED)
                .filteredOn(JavaClass::isEnum)
                .allMatch(type -> javadoc(type).contains("may add constants"));
    }

    private static boolean isVisible(JavaClass type) {
        return (type.getModifiers().contains(PUBLIC) || type.getModifiers().contains(PROTECTED))
                && type.getEnclosingClass().map(PublicSurfaceTest::isVisible).orElse(true);
    }

    private static boolean isVisibleMember(JavaMember member) {
        return (member.getModifiers().contains(PUBLIC) || member.getModifiers().contains(PROTECTED))
                && !member.getModifiers().contains(SYNTHETIC);
    }

    /** Every class in the type's declaration and in its visible members', type arguments and bounds included. */
    private static Stream<JavaClass> namedBy(JavaClass type) {
        Stream<JavaClass> declared = Stream.<Stream<? extends JavaType>>of(
                        type.getSuperclass().stream(), type.getInterfaces().stream(), type.getTypeParameters().stream())
                .flatMap(types -> types.flatMap(one -> one.getAllInvolvedRawTypes().stream()));
        Stream<JavaClass> inMembers = type.getCodeUnits().stream()
                .filter(PublicSurfaceTest::isVisibleMember)
                .flatMap(unit ->
                        Stream.concat(unit.getAllInvolvedRawTypes().stream(), unit.getExceptionTypes().stream()));
        return Stream.concat(declared, inMembers).map(JavaClass::getBaseComponentType);
    }

    private static boolean mayName(JavaClass type, JavaClass named) {
        String library = LIBRARIES.get(type.getSimpleName());
        return named.isPrimitive()
                || named.getName().matches("javax?\\..*")
                || EXPORTED.contains(named)
                || (library != null && named.getName().startsWith(library + "."));
    }

    /** The comment before the type's declaration, on one line. Empty if there is none. */
    private static String javadoc(JavaClass type) {
        String file = type.getName().replaceFirst("\\$.*", "").replace('.', '/') + ".java";
        Pattern documented = Pattern.compile(
                "/\\*\\*((?:[^*]++|\\*(?!/))*+)\\*/\\s*(?:@.*\\s*)*[a-z ]*@?(?:class|interface|enum|record) %s\\b"
                        .formatted(type.getSimpleName()));
        try {
            Matcher comment = documented.matcher(
                    Files.readString(Path.of("..", MODULES.get(type.getPackageName()), "src/main/java", file)));
            return comment.find() ? comment.group(1).replaceAll("[\\s*]+", " ").strip() : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
