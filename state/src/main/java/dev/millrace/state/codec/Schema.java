package dev.millrace.state.codec;

import dev.millrace.api.internal.shape.Shape;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node of a parsed schema, such as {@code record{id:long,tags:List<String>,state:enum{NEW,PAID},next:^1}}, where
 * {@code ^n} stands for the n-th enclosing record or sealed type. Immutable once parsed.
 */
final class Schema {
    static final String KEY_PREFIX = "key:";

    /** By label: {@code long} is the primitive and {@code Long} its box, which may be null. */
    private static final Map<String, Shape.Scalar> SCALARS = scalars();

    private static final List<List<String>> WIDENINGS =
            List.of(List.of("short", "int", "long"), List.of("Short", "Integer", "Long"));

    final String label;
    /** Of fields, variants or enum constants. */
    final List<String> names = new ArrayList<>();

    final List<Schema> parts = new ArrayList<>();
    /** What a recursion stands for; for any other node, the node itself. */
    final Schema target;

    private Schema(String label, @Nullable Schema target) {
        this.label = label;
        this.target = target == null ? this : target;
    }

    static String print(Shape shape, Layout layout) {
        return (layout == Layout.KEY ? KEY_PREFIX : "") + text(shape, layout);
    }

    static Schema parse(String text) {
        var parser = new Parser(text);
        Schema schema = parser.type(0);
        parser.require(parser.position == text.length());
        return schema;
    }

    /** Two types can be compatible only if their labels are equal, or one {@linkplain #widensTo widens}. */
    static String label(Shape shape) {
        if (shape instanceof Shape.Recursion recursion) {
            return "^" + recursion.levelsUp();
        } else if (shape instanceof Shape.Struct) {
            return "record";
        } else if (shape instanceof Shape.Sealed) {
            return "sealed";
        } else if (shape instanceof Shape.EnumOf) {
            return "enum";
        } else if (shape instanceof Shape.ArrayOf) {
            return "array";
        }
        return shape.type().getSimpleName();
    }

    /** Whether a value that was stored as this can be read as a wider integer, whose encoding is the same. */
    boolean widensTo(String other) {
        return WIDENINGS.stream()
                .anyMatch(ladder -> ladder.contains(label) && ladder.indexOf(label) < ladder.indexOf(other));
    }

    Shape.@Nullable Scalar scalar() {
        return SCALARS.get(label);
    }

    boolean isRecursion() {
        return target != this;
    }

    boolean isPrimitive() {
        Shape.Scalar scalar = scalar();
        return scalar != null && scalar.type().isPrimitive();
    }

    private static String text(Shape shape, Layout layout) {
        String label = label(shape);
        if (shape instanceof Shape.Struct struct) {
            return label + braced(struct.members().stream().map(m -> m.name() + ":" + text(m.shape(), layout)));
        } else if (shape instanceof Shape.Sealed sealed) {
            return label
                    + braced(sealed.variants().stream().map(v -> v.type().getSimpleName() + ":" + text(v, layout)));
        } else if (shape instanceof Shape.EnumOf enumeration && layout == Layout.VALUE) {
            return label + braced(enumeration.constants().stream());
        } else if (shape instanceof Shape.ArrayOf array) {
            return label + "<" + text(array.element(), layout) + ">";
        } else if (shape instanceof Shape.Container container) {
            return label + "<" + text(container.element(), layout) + ">";
        } else if (shape instanceof Shape.MapOf map) {
            return label + "<" + text(map.key(), layout) + "," + text(map.value(), layout) + ">";
        }
        return label;
    }

    private static String braced(Stream<String> items) {
        return items.collect(Collectors.joining(",", "{", "}"));
    }

    private static Map<String, Shape.Scalar> scalars() {
        Map<String, Shape.Scalar> scalars = new HashMap<>();
        for (Shape.Kind kind : Shape.Kind.values()) {
            Class<?> primitive =
                    MethodType.methodType(kind.referenceType()).unwrap().returnType();
            for (Class<?> type : List.of(kind.referenceType(), primitive)) {
                scalars.put(type.getSimpleName(), new Shape.Scalar(type, kind));
            }
        }
        return Map.copyOf(scalars);
    }

    private static final class Parser {
        private static final int MAX_DEPTH = 128;

        private final String text;
        private final List<Schema> enclosing = new ArrayList<>();
        private int position;

        Parser(String text) {
            this.text = text;
            this.position = text.startsWith(KEY_PREFIX) ? KEY_PREFIX.length() : 0;
        }

        Schema type(int depth) {
            require(depth < MAX_DEPTH);
            String label = word();
            if (label.matches("\\^[1-9][0-9]?")) {
                int index = enclosing.size() - Integer.parseInt(label.substring(1));
                require(index >= 0);
                return new Schema(label, enclosing.get(index));
            }
            var node = new Schema(label, null);
            switch (label) {
                case "record", "sealed" -> {
                    enclosing.add(node);
                    names(node, () -> node.parts.add(typeAfter(':', depth)));
                    enclosing.remove(enclosing.size() - 1);
                }
                case "enum" -> {
                    if (!text.startsWith(KEY_PREFIX)) {
                        names(node, () -> {});
                    }
                }
                case "array", "List", "Set", "Optional", "Map" -> {
                    node.parts.add(typeAfter('<', depth));
                    if (label.equals("Map")) {
                        node.parts.add(typeAfter(',', depth));
                    }
                    require(accept('>'));
                }
                default -> require(node.scalar() != null);
            }
            return node;
        }

        private Schema typeAfter(char separator, int depth) {
            require(accept(separator));
            return type(depth + 1);
        }

        private void names(Schema node, Runnable afterEach) {
            require(accept('{'));
            while (!accept('}')) {
                require(node.names.isEmpty() || accept(','));
                String name = word();
                require(!node.names.contains(name));
                node.names.add(name);
                afterEach.run();
            }
        }

        private String word() {
            int start = position;
            while (position < text.length() && "{}<>,:".indexOf(text.charAt(position)) < 0) {
                position++;
            }
            require(position > start);
            return text.substring(start, position);
        }

        private boolean accept(char expected) {
            boolean found = position < text.length() && text.charAt(position) == expected;
            if (found) {
                position++;
            }
            return found;
        }

        void require(boolean condition) {
            if (!condition) {
                throw new IncompatibleSchema(
                        "the stored type %s is not one that this release derives (see character %d)"
                                .formatted(text, position));
            }
        }
    }
}
