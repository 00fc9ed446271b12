package dev.holdfire.agent.ledger.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.holdfire.agent.heap.Classes;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds a record or a bean from its fields. Jackson's own way needs setters or its annotations,
 * which are other classes in the application than here.
 */
final class FieldsReader extends JsonDeserializer<Object> {
  private final JavaType declared;

  FieldsReader(JavaType declared) {
    this.declared = declared;
  }

  /** A transient field may be a secret. The digest notices if it was worth anything. */
  static List<Field> stored(Class<?> type) {
    return Classes.fields(type).stream()
        .filter(field -> !Modifier.isTransient(field.getModifiers()))
        .toList();
  }

  @Override
  public Object deserialize(JsonParser json, DeserializationContext context) throws IOException {
    if (Classes.isJdk(declared.getRawClass()) || !json.isExpectedStartObjectToken()) {
      throw misfit();
    }
    Map<String, TokenBuffer> members = new LinkedHashMap<>();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      members.put(name, context.bufferAsCopyOfValue(json));
    }
    Class<?> chosen = withFields(declared.getRawClass(), List.copyOf(members.keySet()));
    if (chosen == null) {
      throw misfit();
    }
    JavaType type = context.constructSpecializedType(declared, chosen);
    Map<String, @Nullable Object> values = new HashMap<>();
    for (Field field : stored(chosen)) {
      try (JsonParser member =
          Objects.requireNonNull(members.get(field.getName())).asParserOnFirstToken()) {
        values.put(field.getName(), read(member, typeOf(field, type, context), context));
      }
    }
    try {
      return chosen.isRecord() ? record(chosen, values) : bean(chosen, values);
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }

  /** The class itself, or the first that a sealed type permits, if it has just these fields. */
  private static @Nullable Class<?> withFields(Class<?> type, List<String> names) {
    if (!Modifier.isAbstract(type.getModifiers())
        && stored(type).stream().map(Field::getName).toList().equals(names)) {
      return type;
    }
    for (Class<?> permitted : type.isSealed() ? type.getPermittedSubclasses() : new Class<?>[0]) {
      Class<?> found = withFields(permitted, names);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private static JavaType typeOf(Field field, JavaType owner, DeserializationContext context) {
    JavaType declaring = owner.findSuperType(field.getDeclaringClass());
    return context
        .getTypeFactory()
        .resolveMemberType(field.getGenericType(), declaring.getBindings());
  }

  private static @Nullable Object read(
      JsonParser member, JavaType type, DeserializationContext context) throws IOException {
    JsonDeserializer<Object> reader = context.findRootValueDeserializer(type);
    return member.currentToken() == JsonToken.VALUE_NULL
        ? reader.getNullValue(context)
        : reader.deserialize(member, context);
  }

  private static Object record(Class<?> type, Map<String, @Nullable Object> values)
      throws ReflectiveOperationException {
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] types =
        Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
    List<@Nullable Object> arguments = new ArrayList<>();
    for (RecordComponent component : components) {
      arguments.add(values.get(component.getName()));
    }
    return Classes.open(type.getDeclaredConstructor(types), type).newInstance(arguments.toArray());
  }

  private static Object bean(Class<?> type, Map<String, @Nullable Object> values)
      throws ReflectiveOperationException {
    Object bean = blankConstructor(type).newInstance();
    for (Field field : stored(type)) {
      field.set(bean, values.get(field.getName()));
    }
    return bean;
  }

  /**
   * An immutable class has no empty constructor, and is allocated without running any of its own.
   */
  private static Constructor<?> blankConstructor(Class<?> type)
      throws ReflectiveOperationException {
    try {
      return Classes.open(type.getDeclaredConstructor(), type);
    } catch (NoSuchMethodException immutable) {
      Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
      return (Constructor<?>)
          factory
              .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
              .invoke(
                  factory.getMethod("getReflectionFactory").invoke(null),
                  type,
                  Object.class.getConstructor());
    }
  }

  private static IOException misfit() {
    return new IOException("The text does not fit the declared type");
  }

  /** Jackson would load whatever class the store names. */
  static final class NoClassKeys extends KeyDeserializer {
    @Override
    public Object deserializeKey(String key, DeserializationContext context) throws IOException {
      throw misfit();
    }
  }
}
