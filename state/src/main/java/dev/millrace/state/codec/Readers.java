package dev.millrace.state.codec;

import static java.lang.invoke.MethodHandles.collectArguments;
import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodType.methodType;

import dev.millrace.api.internal.shape.Shape;
import dev.millrace.protocol.bytes.ByteReader;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Combines the handle that reads bytes written under a stored schema as values of today's shape, matching fields,
 * constants and variants by name. Every handle has the type (ByteReader, int depth)value, as in {@link Writers}.
 */
final class Readers {
    private static final List<Class<?>> INPUT = List.of(ByteReader.class, int.class);

    private record Pairing(Schema stored, Shape shape) {}

    private final Layout layout;
    private final Map<Pairing, Handles.Link> links = new HashMap<>();

    private Readers(Layout layout) {
        this.layout = layout;
    }

    /** Throws {@link IncompatibleSchema} if some stored value could not become a value of the shape. */
    static MethodHandle of(Schema stored, Shape shape, Layout layout) {
        try {
            return new Readers(layout).present(stored, shape, shape.type().getSimpleName());
        } catch (IllegalAccessException e) {
            throw Handles.unchecked(e);
        }
    }

    private MethodHandle nullable(Schema stored, Shape shape, String path) throws IllegalAccessException {
        MethodHandle present = present(stored, shape, path);
        return shape.type().isPrimitive() ? present : ReadSteps.bind("readNullable", present);
    }

    private MethodHandle present(Schema stored, Shape shape, String path) throws IllegalAccessException {
        if (shape instanceof Shape.Recursion recursion) {
            return present(stored, recursion.target(), path);
        }
        if (stored.isRecursion()) {
            return ReadSteps.bind("readRecursion", composite(stored.target, shape, path));
        }
        requireSameLabel(stored, shape, path);
        if (shape instanceof Shape.Scalar scalar) {
            return withDepth(Scalars.reader(scalar.kind(), layout)
                    .asType(methodType(Handles.erased(shape.type()), ByteReader.class)));
        } else if (shape instanceof Shape.EnumOf enumeration) {
            return withDepth(enumeration(stored, enumeration, path));
        } else if (shape instanceof Shape.ArrayOf array) {
            return array(stored, array, path);
        } else if (shape instanceof Shape.Container container) {
            MethodHandle element = nullable(stored.parts.get(0), container.element(), path + "[]");
            return ReadSteps.bind("read" + stored.label, element);
        } else if (shape instanceof Shape.MapOf map) {
            return ReadSteps.bind(
                    "readMap",
                    nullable(stored.parts.get(0), map.key(), path + "[key]"),
                    nullable(stored.parts.get(1), map.value(), path + "[value]"));
        }
        return ReadSteps.through(composite(stored, shape, path));
    }

    /** The link is still empty if this pairing is being built further up. */
    private Handles.Link composite(Schema stored, Shape shape, String path) throws IllegalAccessException {
        requireSameLabel(stored, shape, path);
        var link = new Handles.Link();
        Handles.Link known = links.putIfAbsent(new Pairing(stored, shape), link);
        if (known != null) {
            return known;
        }
        if (shape instanceof Shape.Struct struct) {
            link.set(struct.type().isRecord() ? record(stored, struct, path) : plainClass(stored, struct, path));
        } else {
            link.set(sealed(stored, (Shape.Sealed) shape, path));
        }
        return link;
    }

    private MethodHandle enumeration(Schema stored, Shape.EnumOf shape, String path) {
        Map<String, Object> byName = new HashMap<>();
        for (Object constant : shape.type().getEnumConstants()) {
            byName.put(((Enum<?>) constant).name(), constant);
        }
        if (layout == Layout.KEY) {
            return ReadSteps.bind("readName", shape.type(), byName);
        }
        requireAllKept("constant", stored, shape.constants(), path);
        return ReadSteps.bind(
                "readOrdinal", (Object) stored.names.stream().map(byName::get).toArray());
    }

    private MethodHandle array(Schema stored, Shape.ArrayOf array, String path) throws IllegalAccessException {
        MethodHandle element = nullable(stored.parts.get(0), array.element(), path + "[]");
        if (array.type() == byte[].class) {
            return withDepth(ReadSteps.bind("readBytes"));
        }
        Class<?> erased = element.type().returnType();
        MethodHandle set = MethodHandles.arrayElementSetter(erased.arrayType())
                .asType(methodType(void.class, Object.class, int.class, erased));
        return ReadSteps.bind("readArray", array.type().getComponentType(), collectArguments(set, 2, element));
    }

    private MethodHandle sealed(Schema stored, Shape.Sealed sealed, String path) throws IllegalAccessException {
        List<String> names = sealed.variants().stream()
                .map(variant -> variant.type().getSimpleName())
                .toList();
        requireAllKept("variant", stored, names, path);
        MethodHandle[] variants = new MethodHandle[stored.names.size()];
        for (int i = 0; i < variants.length; i++) {
            String name = stored.names.get(i);
            variants[i] =
                    present(stored.parts.get(i), sealed.variants().get(names.indexOf(name)), path + "(" + name + ")");
        }
        return ReadSteps.bind("readVariant", (Object) variants);
    }

    private MethodHandle record(Schema stored, Shape.Struct struct, String path) throws IllegalAccessException {
        // Bind the added components, then put the others in stored order.
        MethodHandle handle = constructor(struct);
        List<String> kept = new ArrayList<>();
        for (Shape.Member member : struct.members()) {
            if (stored.names.contains(member.name())) {
                kept.add(member.name());
            } else {
                handle = collectArguments(handle, kept.size(), blank(member.shape()));
            }
        }
        List<String> storedOrder = stored.names.stream().filter(kept::contains).toList();
        int[] reorder = kept.stream().mapToInt(storedOrder::indexOf).toArray();
        MethodType declared = handle.type();
        List<Class<?>> parameters = storedOrder.stream()
                .<Class<?>>map(name -> declared.parameterType(kept.indexOf(name)))
                .toList();
        handle = MethodHandles.permuteArguments(
                handle, methodType(Object.class, parameters).appendParameterTypes(INPUT), reorder);

        // The outermost fold runs first, so work back from the last stored field.
        int unread = kept.size();
        for (int i = stored.names.size() - 1; i >= 0; i--) {
            Shape.Member member = member(struct, stored.names.get(i));
            handle = member == null
                    ? foldArguments(handle, unread, Skipper.of(stored.parts.get(i)))
                    : foldArguments(handle, --unread, field(stored.parts.get(i), member, path));
        }
        return handle;
    }

    private MethodHandle plainClass(Schema stored, Shape.Struct struct, String path) throws IllegalAccessException {
        List<MethodHandle> steps = new ArrayList<>();
        steps.add(MethodHandles.empty(methodType(void.class, Object.class).appendParameterTypes(INPUT)));
        for (int i = 0; i < stored.names.size(); i++) {
            Shape.Member member = member(struct, stored.names.get(i));
            steps.add(
                    member == null
                            ? dropArguments(Skipper.of(stored.parts.get(i)), 0, Object.class)
                            : collectArguments(setter(member), 1, field(stored.parts.get(i), member, path)));
        }
        for (Shape.Member member : struct.members()) {
            // An added field keeps what the constructor gave it: 0 would be wrong for "long min = Long.MAX_VALUE".
            if (!stored.names.contains(member.name()) && !member.shape().type().isPrimitive()) {
                MethodHandle get =
                        MethodHandles.lookup().unreflectGetter(member.field()).asType(MethodType.genericMethodType(1));
                MethodHandle fill = collectArguments(setter(member), 1, blank(member.shape()));
                steps.add(dropArguments(ReadSteps.bind("fillIfNull", get, fill), 1, INPUT));
            }
        }
        MethodHandle fillAndReturn =
                foldArguments(dropArguments(MethodHandles.identity(Object.class), 1, INPUT), Handles.sequence(steps));
        return foldArguments(fillAndReturn, constructor(struct));
    }

    private MethodHandle field(Schema stored, Shape.Member member, String path) throws IllegalAccessException {
        return nullable(stored, member.shape(), path + "." + member.name());
    }

    private static Shape.@Nullable Member member(Shape.Struct struct, String name) {
        return struct.members().stream()
                .filter(member -> member.name().equals(name))
                .findAny()
                .orElse(null);
    }

    private static MethodHandle constructor(Shape.Struct struct) throws IllegalAccessException {
        MethodHandle create = MethodHandles.lookup()
                .unreflectConstructor(struct.constructor())
                .asFixedArity();
        return MethodHandles.catchException(
                create.asType(create.type().erase()), Exception.class, ReadSteps.bind("refused", struct.type()));
    }

    private static MethodHandle setter(Shape.Member member) throws IllegalAccessException {
        MethodHandle set = MethodHandles.lookup().unreflectSetter(member.field());
        return set.asType(set.type().erase());
    }

    /** Supplies an added field. */
    private static MethodHandle blank(Shape shape) {
        return shape.type().isPrimitive()
                ? MethodHandles.zero(shape.type())
                : ReadSteps.bind("emptyOrNull", shape.type());
    }

    private static MethodHandle withDepth(MethodHandle reader) {
        return dropArguments(reader, 1, int.class);
    }

    private void requireSameLabel(Schema stored, Shape shape, String path) {
        boolean widens = layout == Layout.VALUE && stored.widensTo(Schema.label(shape));
        if (!widens && !stored.label.equals(Schema.label(shape))) {
            throw new IncompatibleSchema(
                    "%s was stored as %s and is now %s. Change it back, or give the field a new name to start it empty"
                            .formatted(path, stored.label, Schema.label(shape)));
        }
    }

    private static void requireAllKept(String what, Schema stored, List<String> names, String path) {
        for (String name : stored.names) {
            if (!names.contains(name)) {
                throw new IncompatibleSchema("%s no longer has the %s %s, which stored values may use. Put it back"
                        .formatted(path, what, name));
            }
        }
    }
}
