package dev.holdfire.it.retry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/** Runs one body for several cases, each with its own {@link Shop}, and names all that fail. */
public final class Cases {
  private Cases() {}

  /** A test's body. */
  public interface Body<T> {
    void run(T value, Shop shop) throws Exception;
  }

  /** The body of a test of one retry inside another. */
  interface NestedBody {
    void run(Library outer, Library inner, Shop shop) throws Exception;
  }

  public static <T> void each(List<T> values, Body<T> body) {
    assertThat(values).isNotEmpty();
    Map<T, Throwable> failures = new LinkedHashMap<>();
    for (T value : values) {
      try {
        body.run(value, new Shop());
      } catch (Exception | AssertionError e) {
        failures.put(value, e);
      }
    }
    if (!failures.isEmpty()) {
      throw new AssertionError(
          "Failed for " + failures.keySet(), failures.values().iterator().next());
    }
  }

  public static void eachLibrary(Body<Library> body) {
    each(List.of(Library.values()), body);
  }

  /** Each way to retry around itself, and both around and inside two others. */
  static void eachNesting(NestedBody body) {
    int half = Library.values().length / 2;
    nestings(distance -> distance <= 1 || distance == half, body);
  }

  static void everyPair(NestedBody body) {
    nestings(distance -> true, body);
  }

  private static void nestings(IntPredicate byDistance, NestedBody body) {
    List<Library> all = List.of(Library.values());
    List<Nesting> nestings = new ArrayList<>();
    for (Library outer : all) {
      for (Library inner : all) {
        if (byDistance.test(Math.floorMod(all.indexOf(inner) - all.indexOf(outer), all.size()))) {
          nestings.add(new Nesting(outer, inner));
        }
      }
    }
    each(nestings, (nesting, shop) -> body.run(nesting.outer(), nesting.inner(), shop));
  }

  private record Nesting(Library outer, Library inner) {}
}
