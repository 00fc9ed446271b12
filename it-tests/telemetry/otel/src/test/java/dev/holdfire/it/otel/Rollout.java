package dev.holdfire.it.otel;

import dev.holdfire.Mutating;
import dev.holdfire.NotAppliedException;
import dev.holdfire.ReadOnly;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.retry.support.RetryTemplate;

/** An application with duplicates of each kind, and repeats that are none. Prints what ran. */
final class Rollout {
  private static final RetryTemplate RETRY =
      RetryTemplate.builder().maxAttempts(4).noBackoff().build();
  private static final Map<String, Integer> RUNS = new TreeMap<>();

  private Rollout() {}

  public static void main(String[] arguments) {
    retry(Rollout::createTicket);
    attempt(Rollout::createTicket);
    retry(
        () -> {
          sendEmail();
          charge(System.nanoTime());
          run("later step", 1);
          ship();
        });
    retry(Rollout::reserve);
    retry(Rollout::lookUp);
    ship();
    Runtime.getRuntime().addShutdownHook(new Thread(Rollout::signOff));
  }

  @Mutating
  static void createTicket() {
    run("createTicket", 2);
  }

  @Mutating
  static void sendEmail() {
    run("sendEmail", 0);
  }

  @Mutating
  static void charge(long time) {
    run("charge", 0);
  }

  @Mutating
  static void ship() {
    run("ship", 0);
  }

  @Mutating
  static void reserve() {
    if (RUNS.merge("reserve", 1, Integer::sum) == 1) {
      throw new NotAppliedException("busy");
    }
  }

  @ReadOnly
  static void lookUp() {
    run("lookUp", 4);
  }

  @Mutating
  static void signOff() {
    System.out.print(RUNS);
  }

  private static void run(String name, int failures) {
    if (RUNS.merge(name, 1, Integer::sum) <= failures) {
      throw new IllegalStateException();
    }
  }

  private static void retry(Runnable work) {
    attempt(
        () ->
            RETRY.execute(
                context -> {
                  work.run();
                  return null;
                }));
  }

  private static void attempt(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException expected) {
      // The table tells what happened.
    }
  }
}
