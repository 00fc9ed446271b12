package dev.holdfire.agent.ledger.json;

import static com.fasterxml.jackson.databind.DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS;
import static com.fasterxml.jackson.databind.DeserializationFeature.USE_LONG_FOR_INTS;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleDeserializers;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.heap.Held;
import java.io.IOException;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Builds a value of a tool's declared type from what {@link ResultWriter} wrote. */
final class ResultReader {
  private ResultReader() {}

  /** Null if no reading is the original. */
  static Held.@Nullable Box read(
      String json, Type declared, @Nullable Object receiver, Predicate<@Nullable Object> isOriginal)
      throws IOException {
    JsonMapper mapper = newMapper();
    ObjectReader plain = mapper.readerFor(resolve(mapper.getTypeFactory(), declared, receiver));
    // Where the type is only Object, the text does not say which kind of number it was.
    for (ObjectReader reader :
        List.of(
            plain,
            plain.with(USE_LONG_FOR_INTS),
            plain.with(USE_BIG_DECIMAL_FOR_FLOATS),
            plain.with(USE_LONG_FOR_INTS, USE_BIG_DECIMAL_FOR_FLOATS))) {
      Object value = reader.readValue(json);
      if (isOriginal.test(value)) {
        return Held.Box.of(value);
      }
    }
    return null;
  }

  /** One for each replay, so that no cache outlives it and pins the application's classes. */
  private static JsonMapper newMapper() {
    SimpleModule module = new SimpleModule();
    module.setDeserializers(new ApplicationClasses());
    module.addAbstractTypeMapping(Set.class, LinkedHashSet.class);
    module.addKeyDeserializer(Class.class, new FieldsReader.NoClassKeys());
    return Json.builder().addModule(module).build();
  }

  private static JavaType resolve(TypeFactory types, Type declared, @Nullable Object receiver) {
    Class<?> generic = ownerOfVariables(declared);
    JavaType bound =
        generic == null || receiver == null
            ? null
            : types.constructType(receiver.getClass()).findSuperType(generic);
    return bound == null
        ? types.constructType(declared)
        : types.resolveMemberType(declared, bound.getBindings());
  }

  private static @Nullable Class<?> ownerOfVariables(Type type) {
    if (type instanceof TypeVariable<?> variable) {
      return variable.getGenericDeclaration() instanceof Class<?> owner ? owner : null;
    } else if (type instanceof GenericArrayType array) {
      return ownerOfVariables(array.getGenericComponentType());
    } else if (type instanceof WildcardType wildcard) {
      return ownerOfVariables(wildcard.getUpperBounds()[0]);
    } else if (type instanceof ParameterizedType parameterized) {
      for (Type argument : parameterized.getActualTypeArguments()) {
        Class<?> owner = ownerOfVariables(argument);
        if (owner != null) {
          return owner;
        }
      }
    }
    return null;
  }

  /** Also takes {@code Class} from Jackson, which would load whatever the store names. */
  private static final class ApplicationClasses extends SimpleDeserializers {
    private static final long serialVersionUID = 1L;

    @Override
    public @Nullable JsonDeserializer<?> findBeanDeserializer(
        JavaType type, DeserializationConfig config, BeanDescription unused) {
      Class<?> raw = type.getRawClass();
      return raw == Class.class || !Classes.isJdk(raw) ? new FieldsReader(type) : null;
    }
  }
}
