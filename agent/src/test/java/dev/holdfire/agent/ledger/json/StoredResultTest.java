package dev.holdfire.agent.ledger.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.heap.Held;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Currency;
import java.util.Date;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StoredResultTest {
  enum Status {
    OPEN {},
    CLOSED
  }

  sealed interface Payment {}

  record Card(String number) implements Payment {}

  record Cash(long cents) implements Payment {}

  record Page<T>(List<T> items, Optional<Long> next) {}

  record Ticket(String text, Instant at, BigDecimal price, Status status) {}

  static class Bean {
    private final long id;
    private final List<String> tags = new ArrayList<>(List.of("new"));

    Bean(long id) {
      this.id = id;
    }

    long getId() {
      throw new AssertionError("A getter was called for " + id + tags);
    }
  }

  /** The type argument of its subclass stands for a tool's declared return type. */
  abstract static class Result<T> {
    final T value;

    Result(T value) {
      this.value = value;
    }

    Type declared() {
      return Result.class.getTypeParameters()[0];
    }

    Held.Box replayed() {
      StoredResult stored = StoredResult.of(value);
      return stored == null ? null : stored.rebuild(declared(), this);
    }

    @Override
    public String toString() {
      return getClass().getGenericSuperclass().getTypeName().replaceAll("[a-z.]+\\.|\\w+\\$", "");
    }
  }

  @ParameterizedTest
  @MethodSource
  void comesBackEqual(Result<?> result) {
    assertThat(result.replayed()).isNotNull();
    assertThat(result.replayed().value()).usingRecursiveComparison().isEqualTo(result.value);
  }

  static Stream<Result<?>> comesBackEqual() {
    Ticket ticket =
        new Ticket("a", Instant.ofEpochSecond(1, 2), new BigDecimal("10.50"), Status.OPEN);
    return Stream.of(
        new Result<String>("\0\n\"\\ \u00e9\uD83D\uDE00\uD800") {},
        new Result<String>("") {},
        new Result<Character>('c') {},
        new Result<Boolean>(false) {},
        new Result<Byte>((byte) -1) {},
        new Result<Short>((short) -1) {},
        new Result<Long>(Long.MIN_VALUE) {},
        new Result<Float>(0.1f) {},
        new Result<Double>(Double.NEGATIVE_INFINITY) {},
        new Result<Double>(-0.0) {},
        new Result<BigInteger>(BigInteger.TEN.pow(30)) {},
        new Result<BigDecimal>(new BigDecimal("1E+3")) {},
        new Result<byte[]>(new byte[] {1, -2}) {},
        new Result<long[][]>(new long[][] {{1}, {}}) {},
        new Result<char[]>(new char[] {'a'}) {},
        new Result<UUID>(new UUID(1, 2)) {},
        new Result<URI>(URI.create("urn:order:17")) {},
        new Result<Path>(Path.of("orders", "17.pdf")) {},
        new Result<Locale>(Locale.CANADA_FRENCH) {},
        new Result<Currency>(Currency.getInstance("EUR")) {},
        new Result<LocalDate>(LocalDate.of(2026, 1, 2)) {},
        new Result<LocalDateTime>(LocalDateTime.of(2026, 1, 2, 3, 4)) {},
        new Result<OffsetDateTime>(OffsetDateTime.parse("2026-01-02T03:04+05:30")) {},
        new Result<ZonedDateTime>(Instant.EPOCH.atZone(ZoneId.of("Europe/Paris"))) {},
        new Result<ZoneId>(ZoneId.of("Europe/Paris")) {},
        new Result<YearMonth>(YearMonth.of(2026, 1)) {},
        new Result<Duration>(Duration.ofNanos(-1)) {},
        new Result<Period>(Period.ofMonths(14)) {},
        new Result<Date>(Date.from(Instant.ofEpochMilli(1_001))) {},
        new Result<Timestamp>(Timestamp.from(Instant.ofEpochSecond(1, 2_000))) {},
        new Result<java.sql.Date>(java.sql.Date.valueOf("2026-01-02")) {},
        new Result<DayOfWeek>(DayOfWeek.MONDAY) {},
        new Result<java.time.Month>(java.time.Month.MAY) {},
        new Result<Optional<Ticket>>(Optional.of(ticket)) {},
        new Result<Optional<String>>(Optional.empty()) {},
        new Result<OptionalLong>(OptionalLong.of(1)) {},
        new Result<Ticket[]>(new Ticket[] {ticket, null}) {},
        new Result<Set<Status>>(EnumSet.allOf(Status.class)) {},
        new Result<SortedSet<String>>(new TreeSet<>(Set.of("b", "a"))) {},
        new Result<Deque<Long>>(new ArrayDeque<>(List.of(1L))) {},
        new Result<Map<String, List<Ticket>>>(Map.of("open", List.of(ticket))) {},
        new Result<Map<Status, Long>>(new EnumMap<>(Map.of(Status.OPEN, 1L))) {},
        new Result<Map<UUID, Map<Long, LocalDate>>>(
            Map.of(new UUID(1, 2), Map.of(3L, LocalDate.EPOCH))) {},
        new Result<Map<String, Object>>(Map.of("id", 1, "tags", List.of("a", true, 0.5))) {},
        new Result<Map<String, Object>>(Map.of("id", 1L, "price", new BigDecimal("10.50"))) {},
        new Result<Object>("text") {},
        new Result<List<? extends Payment>>(List.of(new Card("4"), new Cash(5))) {},
        new Result<Page<Ticket>>(new Page<>(List.of(ticket), Optional.of(7L))) {},
        new Result<Bean>(new Bean(7)) {});
  }

  @ParameterizedTest
  @MethodSource
  void givesNoResultRatherThanAnotherOne(Result<?> result) {
    assertThat(result.replayed()).isNull();
  }

  static Stream<Result<?>> givesNoResultRatherThanAnotherOne() {
    List<Object> cycle = new ArrayList<>();
    cycle.add(List.of(cycle));
    return Stream.of(
        new Result<Object>(new Card("4")) {},
        new Result<Bean>(new Bean(7) {}) {},
        new Result<Map<String, Object>>(Map.of("int", 1, "long", 1L)) {},
        new Result<Map<Card, Long>>(Map.of(new Card("4"), 1L)) {},
        new Result<SortedSet<String>>(new TreeSet<>(Comparator.reverseOrder())) {},
        new Result<Class<?>>(String.class) {},
        new Result<Supplier<String>>(() -> "text") {},
        new Result<List<Object>>(cycle) {},
        new Result<String>("x".repeat(ResultWriter.MAX_LENGTH)) {});
  }

  @Test
  void damagedTextOrAChangedClassGivesNoResult() {
    StoredResult stored = StoredResult.of(new Cash(5));
    assertThat(stored.json()).isEqualTo("{\"cents\":5}");
    assertThat(stored.rebuild(Card.class, null)).isNull();
    for (String text : List.of("{\"cents\":6}", "{\"cents\":5", "null", "")) {
      assertThat(new StoredResult(text, stored.digest()).rebuild(Cash.class, null)).isNull();
    }
  }
}
