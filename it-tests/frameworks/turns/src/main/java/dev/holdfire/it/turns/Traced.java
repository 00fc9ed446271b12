package dev.holdfire.it.turns;

import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Exported;
import dev.holdfire.it.harness.Jdk;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.util.List;

/** Plays the {@link Turns#tracedStory} of a test class in a JVM that exports its spans. */
public final class Traced {
  private Traced() {}

  static List<Exported> spansOf(Turns test) throws IOException, InterruptedException {
    try (Collector collector = new Collector()) {
      collector
          .exporting(Jdk.current())
          .withAgent()
          .run(Traced.class, test.getClass().getName())
          .succeeded();
      return collector.spans();
    }
  }

  public static void main(String[] arguments) throws ReflectiveOperationException {
    Constructor<?> constructor = Class.forName(arguments[0]).getDeclaredConstructor();
    constructor.setAccessible(true);
    ((Turns) constructor.newInstance()).tracedStory();
    System.exit(0);
  }
}
