package dev.holdfire.agent.identity;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.identity.Shape.Leaf;
import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.security.Principal;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The JDK's value types, read through their API: their fields hold caches and vary by release. */
final class JdkValues {
  /** Stripping zeros is quadratic, and no amount is this long. */
  private static final int MAX_NORMALISED_BITS = 4_096;

  private static final Set<Class<?>> AS_THEY_ARE =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigInteger.class);

  /** Their text says all, and each class is a type of its own. */
  private static final List<Class<?>> AS_TEXT =
      List.of(
          TemporalAccessor.class,
          TemporalAmount.class,
          StringBuilder.class,
          StringBuffer.class,
          UUID.class,
          URI.class,
          URL.class,
          Currency.class,
          OptionalInt.class,
          OptionalLong.class,
          OptionalDouble.class,
          Principal.class);

  private static final List<Family<?>> FAMILIES =
      List.of(
          new Family<>(BigDecimal.class, JdkValues::normalise),
          new Family<>(ByteBuffer.class, ByteBuffer::duplicate),
          new Family<>(CharBuffer.class, CharBuffer::toString),
          new Family<>(BitSet.class, BitSet::toLongArray),
          new Family<>(File.class, File::getPath),
          new Family<>(Path.class, Path::toString),
          new Family<>(Charset.class, Charset::name),
          new Family<>(Locale.class, Locale::toString),
          new Family<>(ZoneId.class, ZoneId::getId),
          new Family<>(TimeZone.class, TimeZone::getID),
          new Family<>(Calendar.class, JdkValues::instantAndZone),
          new Family<>(Pattern.class, pattern -> pattern.flags() + "/" + pattern.pattern()),
          new Family<>(InetAddress.class, InetAddress::getHostAddress),
          new Family<>(InetSocketAddress.class, at -> at.getHostString() + ":" + at.getPort()));

  private JdkValues() {}

  static @Nullable Shape shapeOf(Class<?> type) {
    String name = type.getName();
    if (AS_THEY_ARE.contains(type) || (type.isArray() && type.getComponentType().isPrimitive())) {
      return new Leaf(name, value -> value);
    }
    if (Enum.class.isAssignableFrom(type)) {
      Class<?> declared = type.isEnum() ? type : type.getSuperclass();
      return new Leaf(declared.getName(), value -> ((Enum<?>) value).name());
    }
    if (type == Class.class) {
      return new Leaf(name, value -> ((Class<?>) value).getName());
    }
    if (type == Serial.class) {
      return new Leaf("identity", value -> ((Serial) value).words());
    }
    if (type == Digest.class) {
      return new Leaf("digest", value -> ((Digest) value).words());
    }
    if (!Classes.isJdk(type) || Classes.isProxy(type)) {
      return null;
    }
    if (Date.class.isAssignableFrom(type)) {
      return new Leaf(name, value -> instant((Date) value));
    }
    if (Shapes.isAny(AS_TEXT, type)) {
      return new Leaf(name, Object::toString);
    }
    return FAMILIES.stream()
        .filter(family -> family.type.isAssignableFrom(type))
        .findFirst()
        .map(Family::shape)
        .orElse(null);
  }

  /** 10.0 and 10.00 are the same amount. */
  private static BigDecimal normalise(BigDecimal number) {
    return number.unscaledValue().bitLength() > MAX_NORMALISED_BITS
        ? number
        : number.stripTrailingZeros();
  }

  /** A SQL timestamp has nanoseconds; a SQL date or time refuses to give an instant. */
  @SuppressWarnings("JavaUtilDate")
  private static Object instant(Date date) {
    boolean hasNanos = date.getClass().getName().equals("java.sql.Timestamp");
    return hasNanos ? date.toInstant().toString() : date.getTime();
  }

  /** Through a copy, because asking for the time makes a calendar recompute its fields. */
  private static String instantAndZone(Calendar calendar) {
    Calendar copy = (Calendar) calendar.clone();
    return copy.getTimeInMillis() + " " + copy.getTimeZone().getID();
  }

  /** A type whose implementations all compare alike. */
  private record Family<T>(Class<T> type, Function<T, Object> content) {
    Shape shape() {
      return new Leaf(type.getName(), value -> content.apply(type.cast(value)));
    }
  }
}
