package dev.holdfire.it.retry;

import static java.time.temporal.ChronoUnit.MILLIS;

import io.smallrye.faulttolerance.api.Guard;
import io.smallrye.faulttolerance.api.Spi;
import jakarta.enterprise.util.TypeLiteral;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** SmallRye's {@code Guard}, outside any container. */
final class Guards {
  static {
    System.setProperty("org.jboss.logging.provider", "slf4j");
  }

  /** With CDI on the class path, {@code Guard.create()} would ask for a running container. */
  private static final Spi STANDALONE =
      ServiceLoader.load(Spi.class).stream()
          .filter(provider -> provider.type().getName().contains("standalone"))
          .findFirst()
          .orElseThrow()
          .get();

  private static final TypeLiteral<CompletionStage<Object>> STAGE = new TypeLiteral<>() {};

  private Guards() {}

  static Guard.Builder.RetryBuilder policy(int attempts) {
    return STANDALONE.newGuardBuilder().withRetry().maxRetries(attempts - 1).jitter(0, MILLIS);
  }

  static Guard.Builder retrying(int attempts) {
    return policy(attempts).done();
  }

  @SuppressWarnings("unchecked")
  static <T> T call(Guard guard, Supplier<T> work) {
    return (T) guard.get(work::get, Object.class);
  }

  static <T> CompletionStage<T> offload(Guard.Builder guard, Supplier<T> work) {
    return stage(offloading(guard), work);
  }

  static Guard offloading(Guard.Builder guard) {
    return guard
        .withThreadOffload(true)
        .withThreadOffloadExecutor(UnfollowedExecutor.INSTANCE)
        .build();
  }

  @SuppressWarnings("unchecked")
  static <T> CompletionStage<T> stage(Guard guard, Supplier<T> work) {
    return (CompletionStage<T>)
        guard.get(() -> CompletableFuture.completedFuture(work.get()), STAGE);
  }
}
