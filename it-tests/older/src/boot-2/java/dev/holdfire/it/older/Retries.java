package dev.holdfire.it.older;

import static dev.holdfire.it.older.Use.retry;

import io.github.resilience4j.reactor.retry.RetryOperator;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.rxjava3.retry.transformer.RetryTransformer;
import io.micronaut.context.ApplicationContext;
import io.micronaut.retry.annotation.Retryable;
import io.reactivex.rxjava3.core.Single;
import io.smallrye.faulttolerance.api.FaultTolerance;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Supplier;
import net.jodah.failsafe.Failsafe;
import net.jodah.failsafe.RetryPolicy;
import org.springframework.retry.support.RetryTemplate;
import reactor.core.publisher.Mono;

final class Retries {
  private Retries() {}

  static List<Use> uses() {
    return List.of(
        retry("Spring Retry", attempt -> new RetryTemplate().execute(context -> attempt.get())),
        retry("Resilience4j Retry", attempt -> resilience4j().executeSupplier(attempt)),
        retry(
                "Resilience4j's Reactor operator",
                attempt ->
                    Mono.fromSupplier(attempt)
                        .transformDeferred(RetryOperator.of(resilience4j()))
                        .block())
            .logging("Reactor is not protected"),
        retry(
            "Resilience4j's RxJava operator",
            attempt ->
                Single.fromCallable(attempt::get)
                    .compose(RetryTransformer.of(resilience4j()))
                    .blockingGet()),
        retry("Failsafe 2", attempt -> Failsafe.with(new RetryPolicy<>()).get(attempt::get))
            .notProtected(),
        retry(
                "SmallRye Fault Tolerance",
                attempt ->
                    FaultTolerance.createSupplier(attempt)
                        .withRetry()
                        .maxRetries(2)
                        .jitter(0, ChronoUnit.MILLIS)
                        .done()
                        .build()
                        .get())
            .notProtected(),
        retry("Micronaut Retry", Retries::micronaut),
        retry("Reactor", attempt -> Mono.fromSupplier(attempt).retry(2).block()).notProtected(),
        retry("RxJava", attempt -> Single.fromCallable(attempt::get).retry(2).blockingGet()),
        retry(
                "Mutiny",
                attempt ->
                    Uni.createFrom()
                        .item(attempt)
                        .onFailure()
                        .retry()
                        .atMost(2)
                        .await()
                        .indefinitely())
            .notProtected());
  }

  private static Retry resilience4j() {
    return Retry.of("older", RetryConfig.custom().waitDuration(Duration.ofMillis(1)).build());
  }

  private static Object micronaut(Supplier<Object> attempt) {
    try (ApplicationContext beans = ApplicationContext.builder().deduceEnvironment(false).start()) {
      return beans.getBean(Retrying.class).call(attempt);
    }
  }

  @Singleton
  static class Retrying {
    @Retryable(attempts = "2", delay = "1ms")
    Object call(Supplier<Object> attempt) {
      return attempt.get();
    }
  }
}
