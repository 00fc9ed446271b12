package dev.holdfire.agent.heap;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HeldTest {
  private static final int SMALL = 1_000;

  /** Each product leads back to its category, and that to the whole catalogue. */
  private record Category(List<Category> catalogue, List<Product> products) {}

  private record Product(Category category, String name) {}

  private record Line(Object product) {}

  @Test
  void resultsThatEnterOneGraphAtDifferentObjectsShareIt() {
    List<Category> catalogue = catalogue();
    long whole = Held.of(new Line(catalogue.get(0).products.get(0))).bytes();

    List<Held> later =
        catalogue.stream().map(category -> Held.of(new Line(category.products.get(1)))).toList();

    assertThat(later).allMatch(held -> held.bytes() < SMALL && held.open() != null);
    assertThat(later.stream().flatMap(held -> held.shared().stream()).distinct())
        .singleElement()
        .matches(graph -> graph.bytes() > whole - SMALL);
  }

  @Test
  void equalGraphsThatAreNotSharedAreEachChargedInFull() {
    long whole = Held.of(new Line(catalogue())).bytes();

    Held second = Held.of(new Line(catalogue()));

    assertThat(second.bytes()).isEqualTo(whole).isGreaterThan(100 * SMALL);
    assertThat(second.shared()).isEmpty();
  }

  @Test
  void aSharedGraphThatGrowsIsMeasuredAgain() {
    List<byte[]> history = new ArrayList<>();
    Held last = Held.NOTHING;

    for (int call = 0; call < 200; call++) {
      history.add(new byte[SMALL]);
      last = Held.of(new Line(history));
    }

    assertThat(last.shared().stream().mapToLong(SharedGraph::bytes).sum() + last.bytes())
        .isGreaterThan(100 * SMALL);
  }

  @Test
  void whatIsPastALimitIsNotChargedAndSoNotKeptAlive() {
    int limit = (int) Math.min(7_500_000, Runtime.getRuntime().maxMemory() / 100);

    assertThat(Held.of(new byte[limit - SMALL]).bytes()).isGreaterThan(limit - SMALL);
    assertThat(Held.of(new byte[limit]).bytes()).isLessThan(SMALL);
    assertThat(Held.ifSmall(arrayOfObjects(4_999)).bytes()).isGreaterThan(SMALL);
    assertThat(Held.ifSmall(arrayOfObjects(5_000)).bytes()).isLessThan(SMALL);
  }

  @Test
  void aQuoteIsChargedToTheBudgetForTenMinutes() {
    AtomicLong now = new AtomicLong();
    Budget budget = new Budget(1_000_000);
    RecentObjects quotes = new RecentObjects(budget, now::get);
    Held quote = quotes.keep("an argument");

    now.set(Duration.ofMinutes(10).toNanos());
    quotes.prune();
    assertThat(budget.used()).isEqualTo(quote.bytes()).isPositive();

    now.incrementAndGet();
    quotes.prune();
    assertThat(quote.open()).isNull();
    assertThat(budget.used()).isZero();
  }

  private static Object[] arrayOfObjects(int count) {
    return Stream.generate(Object::new).limit(count).toArray();
  }

  private static List<Category> catalogue() {
    List<Category> catalogue = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      Category category = new Category(catalogue, new ArrayList<>());
      IntStream.range(0, 100).forEach(n -> category.products.add(new Product(category, "#" + n)));
      catalogue.add(category);
    }
    return catalogue;
  }
}
