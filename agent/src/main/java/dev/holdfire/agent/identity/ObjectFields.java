package dev.holdfire.agent.identity;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.heap.FieldAnnotations;
import dev.holdfire.agent.identity.Shape.Branch;
import dev.holdfire.agent.identity.Shape.Layout;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Any other object: its class and its fields, less those that say nothing about the call. */
final class ObjectFields {
  private static final Pattern HASH_CODE_CACHE = Pattern.compile("(?i).*hashcode.*|cachedhash");

  private ObjectFields() {}

  static Shape shapeOf(Class<?> type) throws NoSuchMethodException {
    return Classes.isJdk(type) && !isJdkData(type) ? Shape.HANDLE : branch(type, counted(type));
  }

  static List<Field> counted(Class<?> type) {
    List<Field> fields = new ArrayList<>(Classes.fields(type));
    fields.removeIf(
        field ->
            FieldAnnotations.isLeftOut(field) || isJdkBookkeeping(field) || isHashCache(field));
    return fields;
  }

  static Branch branch(Class<?> type, List<Field> fields) {
    List<String> names = fields.stream().map(Field::getName).toList();
    return new Branch(
        Encoder.tag(type.getName() + names),
        Layout.FIELDS,
        names,
        owner -> Containers.transform(fields.iterator(), field -> read(field, owner)));
  }

  /** An enclosing instance is usually the busy service that made the argument. */
  private static @Nullable Object read(Field field, Object owner) {
    Object value = Classes.read(field, owner);
    boolean isEnclosing = field.isSynthetic() && field.getName().startsWith("this$");
    return isEnclosing && value != null ? Serial.of(value) : value;
  }

  /** The JDK's other classes are machinery: locks, clients, formats, loggers. */
  private static boolean isJdkData(Class<?> type) throws NoSuchMethodException {
    return type == Object.class
        || Throwable.class.isAssignableFrom(type)
        || type.getName().startsWith("java.util.concurrent.atomic.Atomic")
        || type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
  }

  private static boolean isJdkBookkeeping(Field field) {
    Class<?> owner = field.getDeclaringClass();
    return owner == Throwable.class
        ? !Set.of("detailMessage", "cause").contains(field.getName())
        : owner.getName().startsWith("java.util.Abstract");
  }

  /** Filled in when the tool first hashes its argument, which would hide the repeat. */
  private static boolean isHashCache(Field field) {
    int modifiers = field.getModifiers();
    return field.getType() == int.class
        && !Modifier.isFinal(modifiers)
        && (HASH_CODE_CACHE.matcher(field.getName()).matches()
            || (Modifier.isTransient(modifiers) && field.getName().equals("hash")));
  }
}
