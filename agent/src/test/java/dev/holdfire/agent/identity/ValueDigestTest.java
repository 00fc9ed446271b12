package dev.holdfire.agent.identity;

import static dev.holdfire.agent.identity.DigestAssertions.assertAllDiffer;
import static dev.holdfire.agent.identity.DigestAssertions.assertSame;
import static dev.holdfire.agent.identity.DigestAssertions.digest;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Incidental;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@SuppressWarnings({
  "UnusedVariable",
  "JavaUtilDate",
  "UnnecessaryStringBuilder"
}) // Fields are read by the digest alone.
class ValueDigestTest {
  record Order(String item, @Incidental long sentAt) {}

  record Refund(String item) {}

  static class Hostile {
    private final String secret;
    private transient String note;
    private int hashCodeCache;

    Hostile(String secret, String note) {
      this.secret = secret;
      this.note = note;
    }

    public String getSecret() {
      throw new AssertionError();
    }

    @Override
    public String toString() {
      throw new AssertionError();
    }
  }

  @Test
  void jdkValuesCompareByValue() {
    List<IntFunction<Object>> makers =
        List.of(
            n -> BigInteger.valueOf(n).shiftLeft(200),
            n -> new UUID(0, n),
            n -> URI.create("urn:n:" + n),
            n -> Path.of("dir", "f" + n),
            n -> new File("f" + n),
            n -> Instant.ofEpochSecond(0, n),
            n -> LocalDate.ofEpochDay(n).atStartOfDay(ZoneId.of("Europe/Paris")),
            n -> Duration.ofSeconds(n),
            n -> new Date(n),
            n -> new java.sql.Date(n),
            n -> Timestamp.from(Instant.ofEpochSecond(0, n)),
            n -> new GregorianCalendar(2000, 1, n),
            n -> Locale.forLanguageTag(n == 1 ? "de" : "fr"),
            n -> Pattern.compile("a", n),
            n -> InetSocketAddress.createUnresolved("host", n),
            n -> new StringBuilder("n" + n),
            n -> new AtomicLong(n),
            n -> Optional.of(n),
            n -> n == 1 ? TimeUnit.DAYS : TimeUnit.HOURS,
            n -> new IllegalStateException("error " + n),
            n -> ByteBuffer.wrap(new byte[] {(byte) n}),
            n -> new double[] {n},
            n -> new short[] {(short) n},
            n -> new boolean[] {n == 1});
    for (IntFunction<Object> maker : makers) {
      assertSame(maker.apply(1), maker.apply(1));
    }
    assertAllDiffer(makers.stream().flatMap(m -> Stream.of(m.apply(1), m.apply(2))).toArray());
  }

  @Test
  void typesAndBoundariesCount() {
    assertAllDiffer(1, 1L, (short) 1, 1.0, 1f, "1", '1', true, null, "null", "", new int[] {1});
    assertAllDiffer(List.of("ab", "c"), List.of("a", "bc"), List.of(List.of("ab"), "c"));
    assertAllDiffer("\ud800", "\ud801", "?", "\u0080", "\u8000", "\0");
    assertAllDiffer(new Order("a", 0), new Refund("a"));
  }

  @Test
  void anAmountIsTheSameAtAnyScale() {
    assertSame(new BigDecimal("10.0"), new BigDecimal("10.00"), BigDecimal.TEN);
    assertAllDiffer(new BigDecimal("10"), new BigDecimal("1"), new BigDecimal("1e999999999"));
  }

  @Test
  void objectsCompareByFieldsWithoutRunningTheirCode() {
    assertSame(new Hostile("a", "x"), new Hostile("a", "x"));
    assertAllDiffer(new Hostile("a", "x"), new Hostile("b", "x"), new Hostile("a", "y"));
  }

  @Test
  void incidentalFieldsAndCachedHashCodesAreLeftOut() {
    Hostile hashed = new Hostile("a", "x");
    hashed.hashCodeCache = 7;

    assertSame(hashed, new Hostile("a", "x"));
    assertSame(new Order("a", 1), new Order("a", 2));
  }

  @Test
  void handlesCountByIdentityAndAreNotConsumed() {
    Iterator<String> iterator = List.of("a").iterator();
    Stream<String> stream = Stream.of("a");
    ByteArrayInputStream input = new ByteArrayInputStream(new byte[] {7});
    ByteBuffer buffer = ByteBuffer.wrap(new byte[] {7});
    List<Object> handles =
        List.of(iterator, stream, input, lambda("a"), proxy(), new Thread(() -> {}));

    assertThat(digest(List.of(handles, buffer))).isEqualTo(digest(List.of(handles, buffer)));
    assertAllDiffer(iterator, List.of("a").iterator(), lambda("a"), lambda("a"), proxy(), proxy());
    assertThat(List.of(iterator.next(), stream.count(), input.read(), buffer.remaining()))
        .containsExactly("a", 1L, 7, 1);
  }

  @Test
  void identitiesNeverCollide() {
    // Among this many objects, identity hashes do.
    Object[] handles = Stream.generate(() -> lambda("a")).limit(200_000).toArray();

    assertThat(Stream.of(handles).map(DigestAssertions::digest).distinct().count())
        .isEqualTo(200_000);
  }

  private static Supplier<String> lambda(String captured) {
    return () -> captured;
  }

  private static Object proxy() {
    return Proxy.newProxyInstance(
        null,
        new Class<?>[] {List.class},
        (self, method, arguments) -> {
          throw new AssertionError();
        });
  }
}
