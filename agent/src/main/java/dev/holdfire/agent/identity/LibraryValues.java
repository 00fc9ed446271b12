package dev.holdfire.agent.identity;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.identity.Shape.Alias;
import dev.holdfire.agent.identity.Shape.Leaf;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Library types whose fields mislead: JSON trees, protobuf messages, Hibernate's collections. */
final class LibraryValues {
  private static final Set<String> JSON_TREES =
      Set.of(
          "com.fasterxml.jackson.databind.JsonNode",
          "tools.jackson.databind.JsonNode",
          "com.google.gson.JsonElement",
          "org.json.JSONObject",
          "org.json.JSONArray");
  private static final String[] JSON_CONTENT = {
    "_children", "_value", "_data", "members", "elements", "value", "map", "myArrayList"
  };
  private static final Set<String> PROTOBUF =
      Set.of("com.google.protobuf.AbstractMessageLite", "com.google.protobuf.ByteString");

  /** Parsing a number is quadratic in its length. */
  private static final int MAX_NUMBER_LENGTH = 1_000;

  private LibraryValues() {}

  static @Nullable Shape shapeOf(Class<?> type) throws NoSuchMethodException {
    if (Classes.descendsFrom(type, JSON_TREES::contains)) {
      return json(type);
    }
    if (Classes.descendsFrom(type, PROTOBUF::contains)) {
      return protobuf(type);
    }
    boolean isLazy =
        Classes.descendsFrom(type, name -> name.endsWith(".AbstractPersistentCollection"));
    return isLazy ? lazyCollection(type) : null;
  }

  private static @Nullable Shape json(Class<?> type) {
    Field content = Classes.field(type, JSON_CONTENT);
    if (content == null) {
      return null;
    }
    Class<?> held = content.getType();
    return Map.class.isAssignableFrom(held) || Collection.class.isAssignableFrom(held)
        ? Containers.branch(held, node -> members(Classes.read(content, node)))
        : new Alias(node -> scalar(Classes.read(content, node)));
  }

  private static Iterator<?> members(@Nullable Object content) {
    if (content instanceof Map<?, ?> object) {
      return Containers.transform(
          object.entrySet().iterator(),
          member -> new SimpleImmutableEntry<>(member.getKey(), scalar(member.getValue())));
    }
    Collection<?> array = content instanceof Collection<?> elements ? elements : Set.of();
    return Containers.transform(array.iterator(), LibraryValues::scalar);
  }

  /** JSON has one kind of number, however the parser stored it. */
  static @Nullable Object scalar(@Nullable Object value) {
    if (!(value instanceof Number)
        || value instanceof BigDecimal
        || !(Classes.isJdk(value.getClass())
            || value.getClass().getName().startsWith("com.google.gson."))) {
      return value;
    }
    try {
      String text = value.toString();
      return text.length() > MAX_NUMBER_LENGTH ? value : new BigDecimal(text);
    } catch (NumberFormatException notFinite) {
      return value;
    }
  }

  /** Sending a message rewrites its fields, but not its bytes. */
  private static Shape protobuf(Class<?> type) throws NoSuchMethodException {
    Method toBytes = type.getMethod("toByteArray");
    Classes.open(toBytes, toBytes.getDeclaringClass());
    String name = toBytes.getDeclaringClass().getName();
    return new Leaf(
        name.endsWith("ByteString") ? name : type.getName(),
        message -> {
          try {
            return toBytes.invoke(message);
          } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
          }
        });
  }

  /** One that was unloaded at a first call keeps its identity, as the tool may have loaded it. */
  private static Shape lazyCollection(Class<?> type) {
    Field loaded = Classes.field(type, "initialized");
    Field content = Classes.field(type, "set", "list", "bag", "map", "collection", "values");
    if (loaded == null || content == null) {
      return Shape.HANDLE;
    }
    return new Alias(
        collection ->
            Boolean.TRUE.equals(Classes.read(loaded, collection)) && !Serial.wasGivenTo(collection)
                ? Classes.read(content, collection)
                : Serial.of(collection));
  }
}
