package dev.holdfire.it.retry;

import dev.holdfire.Incidental;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.FarSide;
import io.micronaut.context.ApplicationContext;
import io.micronaut.context.annotation.Prototype;
import io.micronaut.retry.annotation.CircuitBreaker;
import io.micronaut.retry.annotation.Retryable;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;

/** A bean with a method for each form that Micronaut retries. */
@Prototype
public class MicronautDesk {
  private static final Map<Integer, MicronautDesk> BY_ATTEMPTS = new ConcurrentHashMap<>();

  static MicronautDesk retrying(int attempts) {
    return BY_ATTEMPTS.computeIfAbsent(
        attempts, unused -> start(attempts, "1ms").getBean(MicronautDesk.class));
  }

  static ApplicationContext start(int attempts, String delay) {
    return ApplicationContext.builder()
        .deduceEnvironment(false)
        .banner(false)
        .properties(Map.of("desk.retries", attempts - 1, "desk.delay", delay))
        .start();
  }

  @Retryable(attempts = "${desk.retries}", delay = "${desk.delay}")
  public <T> T call(Supplier<T> work) {
    return work.get();
  }

  @Retryable(attempts = "${desk.retries}", delay = "${desk.delay}")
  public <T> CompletionStage<T> stage(Supplier<CompletionStage<T>> work) {
    return work.get();
  }

  @Retryable(attempts = "${desk.retries}", delay = "${desk.delay}")
  public <T> Publisher<T> publisher(Publisher<T> work) {
    return work;
  }

  @Mutating
  @Retryable(attempts = "${desk.retries}", delay = "${desk.delay}")
  public String open(String title, @Incidental FarSide tickets) {
    return tickets.send(title);
  }

  @CircuitBreaker(attempts = "${desk.retries}", delay = "${desk.delay}", reset = "1h")
  public <T> T callInBreaker(Supplier<T> work) {
    return work.get();
  }

  @CircuitBreaker(attempts = "${desk.retries}", delay = "${desk.delay}", reset = "1h")
  public <T> CompletionStage<T> stageInBreaker(Supplier<CompletionStage<T>> work) {
    return work.get();
  }

  @CircuitBreaker(attempts = "${desk.retries}", delay = "${desk.delay}", reset = "1h")
  public <T> Publisher<T> publisherInBreaker(Publisher<T> work) {
    return work;
  }

  @CircuitBreaker(
      attempts = "${desk.retries}",
      delay = "1ms",
      multiplier = "1",
      maxDelay = "3ms",
      reset = "1h")
  public <T> T callInTimedBreaker(Supplier<T> work) {
    return work.get();
  }
}
