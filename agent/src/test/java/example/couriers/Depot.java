package example.couriers;

import java.util.function.Supplier;

/** The entry to a small library, which the tests of weaving hook. */
public final class Depot {
  private Depot() {}

  public static String send(Supplier<String> application) {
    return application == null ? "nothing" : new Van().drive(application);
  }

  public static boolean retries(boolean wish) {
    return decide(wish);
  }

  private static boolean decide(boolean wish) {
    return wish;
  }
}
