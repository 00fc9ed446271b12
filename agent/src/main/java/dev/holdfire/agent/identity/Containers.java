package dev.holdfire.agent.identity;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.identity.Shape.Alias;
import dev.holdfire.agent.identity.Shape.Branch;
import dev.holdfire.agent.identity.Shape.Choice;
import dev.holdfire.agent.identity.Shape.Layout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collections, maps and arrays whose elements can be listed without running application code. */
final class Containers {
  private static final Pattern WRAPPER =
      Pattern.compile("java\\.util\\.Collections\\$(Unmodifiable|Synchronized|Checked).*");
  private static final Pattern VIEW =
      Pattern.compile("java\\.util\\.(AbstractList\\$|AbstractMap\\$|ReverseOrder).*");

  /** Library collections that hold their elements and compute nothing when they are listed. */
  private static final Pattern EAGER =
      Pattern.compile(
          "com\\.google\\.common\\.collect\\.Immutable(Map|Collection)"
              + "|com\\.google\\.gson\\.internal\\.LinkedTreeMap"
              + "|kotlin\\.collections\\.(Empty\\w+|ArrayDeque|builders\\..*)"
              + "|org\\.springframework\\.util\\.(LinkedCaseInsensitive|LinkedMultiValue)Map");

  private static final Branch ARRAY =
      new Branch("array", Layout.SEQUENCE, array -> Arrays.asList((Object[]) array).iterator());
  private static final Branch OPTIONAL =
      new Branch("optional", Layout.SEQUENCE, value -> ((Optional<?>) value).stream().iterator());
  private static final Branch ENTRY =
      new Branch("entry", Layout.SEQUENCE, entry -> keyAndValue((Map.Entry<?, ?>) entry));

  private Containers() {}

  static @Nullable Shape shapeOf(Class<?> type) throws ReflectiveOperationException {
    if (type.isArray()) {
      return ARRAY;
    }
    if (type == Part.class) {
      return Part.SHAPE;
    }
    if (type == Optional.class) {
      return OPTIONAL;
    }
    if (Map.Entry.class.isAssignableFrom(type) && Classes.isJdk(type)) {
      return ENTRY;
    }
    if (!isContainer(type)) {
      return null;
    }
    if (Classes.isJdk(type)) {
      return ofJdk(type);
    }
    return Classes.descendsFrom(type, EAGER.asMatchPredicate()) ? listed(type) : ofSubclass(type);
  }

  static Branch branch(Class<?> type, Function<Object, Iterator<?>> elements) {
    if (Map.class.isAssignableFrom(type)) {
      return new Branch("map", Layout.MAP, elements.andThen(Containers::asPairs));
    }
    return Set.class.isAssignableFrom(type)
        ? new Branch("set", Layout.SET, elements)
        : new Branch("list", Layout.SEQUENCE, elements);
  }

  static <T> Iterator<?> transform(Iterator<T> source, Function<T, @Nullable Object> change) {
    return new Iterator<@Nullable Object>() {
      @Override
      public boolean hasNext() {
        return source.hasNext();
      }

      @Override
      public @Nullable Object next() {
        return change.apply(source.next());
      }
    };
  }

  private static boolean isContainer(Class<?> type) {
    return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
  }

  /** The JDK's wrappers and views may stand in front of an application's lazy collection. */
  private static Shape ofJdk(Class<?> type) {
    Field wrapped =
        WRAPPER.matcher(type.getName()).matches() ? Classes.field(type, "c", "m") : null;
    if (wrapped != null) {
      return new Alias(wrapper -> Classes.read(wrapped, wrapper));
    }
    Branch listed = listed(type);
    Field backing =
        VIEW.matcher(type.getName()).matches()
            ? Classes.field(type, "root", "this$0", "base")
            : null;
    if (backing == null) {
      return listed;
    }
    return new Choice(view -> isListable(Classes.read(backing, view)) ? listed : Shape.HANDLE);
  }

  private static boolean isListable(@Nullable Object container) {
    return container != null
        && Classes.isJdk(container.getClass())
        && Shapes.of(container.getClass()) instanceof Branch;
  }

  private static Branch listed(Class<?> type) {
    return branch(
        type,
        value ->
            value instanceof Map<?, ?> map
                ? map.entrySet().iterator()
                : ((Collection<?>) value).iterator());
  }

  /** A subclass of a JDK collection is listed by the JDK's own method, past any override. */
  private static @Nullable Shape ofSubclass(Class<?> type) throws ReflectiveOperationException {
    Class<?> topmost = type;
    while (!Classes.isJdk(topmost.getSuperclass())) {
      topmost = topmost.getSuperclass();
    }
    Class<?> base = topmost.getSuperclass();
    if (!isContainer(base) || Modifier.isAbstract(base.getModifiers())) {
      return null;
    }
    Classes.open(topmost.getDeclaredConstructors()[0], topmost);
    boolean isMap = Map.class.isAssignableFrom(base);
    MethodType listing = MethodType.methodType(isMap ? Set.class : Iterator.class);
    MethodHandle list =
        MethodHandles.privateLookupIn(topmost, MethodHandles.lookup())
            .findSpecial(base, isMap ? "entrySet" : "iterator", listing, topmost);
    Branch elements = branch(base, value -> iterate(list, value));
    List<Field> own = ObjectFields.counted(type);
    own.removeIf(field -> field.isSynthetic() || Classes.isJdk(field.getDeclaringClass()));
    if (own.isEmpty()) {
      return elements;
    }
    Branch fields = ObjectFields.branch(type, own);
    return new Branch(
        type.getName(),
        Layout.SEQUENCE,
        value -> List.of(new Part(value, elements), new Part(value, fields)).iterator());
  }

  private static Iterator<?> iterate(MethodHandle list, Object container) {
    try {
      Object listed = list.invoke(container);
      return listed instanceof Set<?> entries ? entries.iterator() : (Iterator<?>) listed;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  /** Copies each entry: some maps reuse one entry object, and libraries have their own classes. */
  private static Iterator<?> asPairs(Iterator<?> entries) {
    return transform(entries, entry -> new SimpleImmutableEntry<>((Map.Entry<?, ?>) entry));
  }

  private static Iterator<?> keyAndValue(Map.Entry<?, ?> entry) {
    return Arrays.asList(entry.getKey(), entry.getValue()).iterator();
  }

  /** One aspect of an object that is both a collection and has fields of its own. */
  private record Part(Object whole, Branch aspect) {
    static final Shape SHAPE =
        new Choice(
            part -> {
              Branch aspect = ((Part) part).aspect;
              Object whole = ((Part) part).whole;
              return new Branch(
                  aspect.tag(), aspect.layout(), aspect.names(), p -> aspect.parts().apply(whole));
            });
  }
}
